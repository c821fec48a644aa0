"""How long `puyodice check` takes, from the command's start to its report.

Runs every wrong program of the tests, and a right one in each language, once each.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from judge.wrong_programs import COMPILED_EDITS, RIGHT, WRONG, compiled_source

LANGUAGES = {".py": "Python", ".c": "C", ".cpp": "C++", ".java": "Java"}
# Most real C++ solutions start so, and it is the slowest thing in them to compile.
ALL_HEADERS = "#if __has_include(<bits/stdc++.h>)\n#include <bits/stdc++.h>\n#endif\n"


def programs():
    """The problem, a name, the suffix, the source and the verdict that it deserves."""
    for wrong in WRONG:
        yield wrong.problem, wrong.name, ".py", wrong.source, wrong.verdict
    for problem, source in RIGHT.items():
        yield problem, "right", ".py", source, "AC"
    yield "puyo", "loops", ".py", RIGHT["puyo"].replace("in group: board", "in []: board"), "TLE"
    for file, edits in COMPILED_EDITS.items():
        problem, suffix = Path(file).stem.lower(), Path(file).suffix
        for name in edits:
            yield problem, name, suffix, compiled_source(file, wrong=name), "WA"
        yield problem, "right", suffix, compiled_source(file), "AC"


def timed_check(problem, path):
    started = time.perf_counter()
    words = [sys.executable, "-m", "puyodice", "check", problem, path, "--json"]
    done = subprocess.run(words, stdout=subprocess.PIPE, check=False)
    return time.perf_counter() - started, json.loads(done.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=LANGUAGES.values(), help="only this one")
    only = parser.parse_args().language
    times = defaultdict(list)
    with TemporaryDirectory() as folder:
        for problem, name, suffix, source, verdict in programs():
            if only not in (None, LANGUAGES[suffix]):
                continue
            path = Path(folder, f"solution{suffix}")
            if suffix == ".cpp":
                source = ALL_HEADERS + source
            path.write_text(source, encoding="utf-8")
            seconds, report = timed_check(problem, path)
            if report["verdict"] != verdict or report["minimal"] == (verdict == "AC"):
                sys.exit(f"{problem} {name}{suffix} should be {verdict}: {report}")
            print(f"{seconds:5.1f} s  {problem} {name}{suffix}", file=sys.stderr)
            times[LANGUAGES[suffix], verdict].append(seconds)
    print("| language | verdict | programs | median, s | slowest, s |\n|---|---|---|---|---|")
    for (language, verdict), seconds in times.items():
        median, slowest = statistics.median(seconds), max(seconds)
        print(f"| {language} | {verdict} | {len(seconds)} | {median:.1f} | {slowest:.1f} |")


if __name__ == "__main__":
    main()
