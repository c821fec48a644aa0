"""How long `puyodice check` takes: with default options, and for each further case.

Times are CPU seconds of the command and of all that it starts, with one job. A further case costs
the difference between a long check and a short one, each the best of its rounds.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from judge.wrong_programs import COMPILED_EDITS, RIGHT, WRONG, compiled_source

from puyodice._problems.judging import DEFAULT_CASES

LANGUAGES = {".py": "Python", ".c": "C", ".cpp": "C++", ".java": "Java", ".js": "JavaScript"}
SHORT = 20
SECONDS_OF_FURTHER_CASES = 5
# Most real C++ solutions start so, and it is the slowest thing in them to compile.
ALL_HEADERS = "#if __has_include(<bits/stdc++.h>)\n#include <bits/stdc++.h>\n#endif\n"


def right_programs():
    """The problem, the suffix and the source."""
    for problem, source in RIGHT.items():
        yield problem, ".py", source
    for file in COMPILED_EDITS:
        yield Path(file).stem.lower(), Path(file).suffix, compiled_source(file)
    yield "dice", ".js", compiled_source("dice.js")


def wrong_programs():
    for wrong in WRONG:
        yield wrong.problem, ".py", wrong.source
    for file, edits in COMPILED_EDITS.items():
        for name in edits:
            yield Path(file).stem.lower(), Path(file).suffix, compiled_source(file, wrong=name)


def timed_check(python, problem, suffix, source, *options):
    environment = dict(os.environ)
    if python != sys.executable:
        environment.pop("PYTHONPATH", None)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"solution{suffix}")
        path.write_text(ALL_HEADERS * (suffix == ".cpp") + source, encoding="utf-8")
        # A long limit, so that other work on the machine changes no verdict.
        words = [python, "-m", "puyodice", "check", problem, path, "--json", "-t", "20"]
        words += ["--jobs=1", *options]
        before = os.times()
        done = subprocess.run(words, stdout=subprocess.PIPE, env=environment, check=False)
        after = os.times()
    seconds = after.children_user + after.children_system
    return seconds - before.children_user - before.children_system, json.loads(done.stdout)


def timed_pass(python, program, cases):
    seconds, report = timed_check(python, *program, f"--cases={cases}")
    if report["verdict"] != "AC":
        sys.exit(f"a right program did not pass: {report}")
    return seconds


def long_check(python, program):
    """A number of cases that takes some seconds more than `SHORT`."""
    short, cases = timed_pass(python, program, SHORT), 5 * SHORT
    while (more := timed_pass(python, program, cases) - short) < SECONDS_OF_FURTHER_CASES:
        cases *= 10 if more < SECONDS_OF_FURTHER_CASES / 10 else 3
    return cases


def further_case(pythons, program, rounds):
    """Seconds for each Python, in turns."""
    long = {python: long_check(python, program) for python in pythons}
    best = defaultdict(lambda: math.inf)
    for _ in range(rounds):
        for python in pythons:
            for cases in SHORT, long[python]:
                best[python, cases] = min(best[python, cases], timed_pass(python, program, cases))
    return [(best[one, long[one]] - best[one, SHORT]) / (long[one] - SHORT) for one in pythons]


def time_right(programs, other, rounds):
    pythons = [sys.executable, *([other] if other else [])]
    heads = ["language", "problem", "default check, s", "further case, µs"]
    heads += ["other's, µs", "times as fast"] * bool(other)
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for program in programs:
        default = min(timed_pass(sys.executable, program, DEFAULT_CASES) for _ in range(rounds))
        each = further_case(pythons, program, rounds)
        cells = [LANGUAGES[program[1]], program[0], f"{default:.1f}"]
        cells += [f"{seconds * 1e6:,.0f}" for seconds in each]
        cells += [f"{each[-1] / each[0]:.1f}"] * bool(other)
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
    parser.add_argument("--rounds", type=int, default=3)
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
        time_right(programs, options.against, options.rounds)


if __name__ == "__main__":
    main()
