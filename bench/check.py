"""How long `puyodice check` takes with default options, from the command's start to its report.

Times are CPU seconds of the command and of all that it starts. Each program is run once.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from judge.wrong_programs import COMPILED_EDITS, RIGHT, WRONG, compiled_source

LANGUAGES = {".py": "Python", ".c": "C", ".cpp": "C++", ".java": "Java"}
# Most real C++ solutions start so, and it is the slowest thing in them to compile.
ALL_HEADERS = "#if __has_include(<bits/stdc++.h>)\n#include <bits/stdc++.h>\n#endif\n"


def right_programs():
    """The problem, the suffix and the source."""
    for problem, source in RIGHT.items():
        yield problem, ".py", source
    for file in COMPILED_EDITS:
        yield Path(file).stem.lower(), Path(file).suffix, compiled_source(file)


def wrong_programs():
    for wrong in WRONG:
        yield wrong.problem, ".py", wrong.source
    for file, edits in COMPILED_EDITS.items():
        for name in edits:
            yield Path(file).stem.lower(), Path(file).suffix, compiled_source(file, wrong=name)


def timed_check(python, problem, suffix, source):
    environment = dict(os.environ)
    if python != sys.executable:
        environment.pop("PYTHONPATH", None)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"solution{suffix}")
        path.write_text(ALL_HEADERS * (suffix == ".cpp") + source, encoding="utf-8")
        # A long limit, so that other work on the machine changes no verdict.
        words = [python, "-m", "puyodice", "check", problem, path, "--json", "-t", "20"]
        before = os.times()
        done = subprocess.run(words, stdout=subprocess.PIPE, env=environment, check=False)
        after = os.times()
    seconds = after.children_user + after.children_system
    return seconds - before.children_user - before.children_system, json.loads(done.stdout)


def time_right(programs, other):
    pythons = [sys.executable, *([other] if other else [])]
    heads = ["language", "problem", "cases", "s", *(["other's cases", "s", "ratio"] * bool(other))]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for problem, suffix, source in programs:
        runs = [timed_check(python, problem, suffix, source) for python in pythons]
        cells = [LANGUAGES[suffix], problem]
        for seconds, report in runs:
            if report["verdict"] != "AC":
                sys.exit(f"a right program did not pass: {report}")
            cells += [f"{report['cases']:,}", f"{seconds:.1f}"]
        if other:
            cells.append(f"{runs[0][0] / runs[1][0]:.2f}")
        print("|", " | ".join(cells), "|", flush=True)


def time_wrong(programs):
    times = defaultdict(list)
    for problem, suffix, source in programs:
        seconds, report = timed_check(sys.executable, problem, suffix, source)
        if not report["minimal"]:
            sys.exit(f"a wrong program was not caught and shrunk: {report}")
        times[LANGUAGES[suffix]].append(seconds)
    print("| language | programs | median, s | slowest, s |\n|---|---|---|---|")
    for language, seconds in times.items():
        median, slowest = statistics.median(seconds), max(seconds)
        print(f"| {language} | {len(seconds)} | {median:.1f} | {slowest:.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=LANGUAGES.values(), action="append")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--against", metavar="PYTHON", help="one with another puyodice installed")
    what.add_argument("--wrong", action="store_true", help="time the tests' wrong programs")
    options = parser.parse_args()
    languages = options.language or LANGUAGES.values()
    programs = wrong_programs() if options.wrong else right_programs()
    programs = [program for program in programs if LANGUAGES[program[1]] in languages]
    if options.wrong:
        time_wrong(programs)
    else:
        time_right(programs, options.against)


if __name__ == "__main__":
    main()
