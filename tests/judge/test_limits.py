"""The judge's limits and refusals, and failures that do not repeat: no AC is lost, or silent."""

import os
import subprocess
import sys

import pytest
from judge.imitated import check, finished
from judge.judge_format import answer
from judge.living import linux_only
from judge.running import needs

from puyodice import judge
from puyodice.judge._languages.build import Program, prepare
from puyodice.judge._languages.table import BY_SUFFIX
from puyodice.judge._problems import problem_named
from puyodice.judge._problems.problem import Limits

EMPTY = "......\n" * 12


@pytest.mark.parametrize(
    ("suffix", "puyo", "dice"),
    [
        (".cpp", (1, 256), (2, 512)),
        (".java", (3, 528), (5, 1040)),
        (".kt", (3, 528), (5, 1040)),
        (".py", (5, 544), (8, 1056)),
        (".js", (5, 512), (8, 1024)),
    ],
)
def test_the_judges_limits(suffix, puyo, dice):
    stated = [problem_named(name).limits for name in ("puyo", "dice")]
    assert list(map(BY_SUFFIX[suffix].allowance.of, stated)) == [puyo, dice]


def checked(folder, name, source, **options):
    (folder / name).write_text(source)
    return judge.check("puyo", folder / name, **{"input": EMPTY} | options)


@pytest.fixture
def no_hints(monkeypatch):
    monkeypatch.setattr("puyodice.judge._stages.investigate", lambda *_: ())


@pytest.mark.usefixtures("no_hints")
@pytest.mark.parametrize(
    ("work", "limit", "message"),
    [
        ("while time.process_time() < 0.8: pass", None, "it used more than 0.4 s of CPU time"),
        ("while time.process_time() < 0.8: pass", 60, "it passed the given input"),
        ("time.sleep(0.5)", None, "it passed the given input"),
        ("time.sleep(60)", None, "it was still running after 1.8 s"),
        ("time.sleep(60)", 0.2, "it was still running after 0.2 s"),
        ("block = b'x' * (90 << 20)", 60, "it used more than 64 MB of memory"),
    ],
)
def test_the_judges_limits_decide(tmp_path, monkeypatch, work, limit, message):
    monkeypatch.setattr(Program, "limits", Limits(0.4, 64))
    source = f"import time\n{work}\nprint(0)"
    assert checked(tmp_path, "a.py", source, time_limit=limit).message == message


@pytest.mark.usefixtures("no_hints")
@pytest.mark.parametrize(
    ("source", "is_said"),
    [
        ("[][0]", False),
        ("print(1)", False),
        ("import os; os._exit(139)", True),  # As a shell reports a segmentation fault.
        ("raise SystemExit('Maximum call stack size exceeded')", True),
    ],
)
def test_a_small_stack_is_mentioned_only_if_it_may_be_the_cause(
    tmp_path, monkeypatch, source, is_said
):
    monkeypatch.setattr(Program, "lacks_stack", True)
    warnings = checked(tmp_path, "a.py", source).warnings
    assert any("smaller stack" in warning for warning in warnings) == is_said


def test_the_checkers_own_memory_is_not_the_programs(tmp_path, monkeypatch):
    monkeypatch.setattr(Program, "limits", Limits(60, 64))
    held = b"x" * (100 << 20)
    assert (checked(tmp_path, "a.py", "print(0)").verdict, len(held)) == ("AC", 100 << 20)


def test_a_command_gets_the_longest_limits(tmp_path):
    assert prepare([sys.executable], [], tmp_path, Limits(1, 256)).limits[0] >= 5


def test_a_module_that_the_judge_lacks_is_not_there(tmp_path):
    report = checked(tmp_path, "a.py", "if __name__ == '__main__':\n import numpy\nprint(0)")
    assert (report.verdict, report.hints[0].name) == ("RE", "imports-module")
    assert checked(tmp_path, "a.py", "print(0); exit(); print(1)")


@linux_only
@needs("gcc")
@pytest.mark.usefixtures("no_hints")
def test_no_verdict_rests_on_a_small_stack(tmp_path):
    source = """#include <stdio.h>
        int main() { volatile char large[32 << 20]; large[0] = large[1 << 24] = 1;
        for (int c; (c = getchar()) != EOF;) while (c == 'R' && large[0]); puts("0"); }"""
    report = checked(tmp_path, "a.c", source, input=None, time_limit=0.4)
    assert (report.verdict, report.input.count("R")) == ("TLE", 1)


@linux_only
@needs("node")
@pytest.mark.parametrize(
    ("limit", "source", "said"),
    [
        ("-v 2000000", "console.log(0)", "AC ("),
        ("-s 8192", "const down = () => down() + 1; down()", "Maximum call stack"),
    ],
)
def test_node_runs_within_the_users_own_limits(tmp_path, limit, source, said):
    (tmp_path / "a.js").write_text(source)
    command = [sys.executable, "-m", "puyodice", "check", "puyo", "a.js", "--cases=1", "-j1"]
    limited = ["sh", "-c", f'ulimit {limit}; exec "$@"', "sh", *command]
    environment = {"PATH": os.environ["PATH"], "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(limited, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert said in done.stdout


@pytest.mark.parametrize("fluke", [finished("99"), finished("", exceeded="time")])
def test_one_wrong_run_fails_a_program_that_then_passes(fluke):
    def program(text, seconds):
        runs.append(text)
        return fluke._replace(cpu_seconds=9) if len(runs) == 500 else finished(answer("dice", text))

    runs = []
    report = check("dice", program)
    assert (report.ok, report.cases, report.input) == (False, 500, runs[499])
    assert "not deterministic" in report.warnings[0]


MAIN = "{ public static void main(String[] a) {} }"


@pytest.mark.parametrize(
    ("suffix", "source", "causes"),
    [
        (".java", f"package week.one;\npublic class Main {MAIN}", ["package week.one;"]),
        (".java", f"package a; class Puyo {MAIN}", ["package a;", "Puyo"]),
        (".java", f"public class Cell {{}} class Main {MAIN}", ["Cell"]),
        (".java", f"// package a;\nclass Cell {{}} class Main {MAIN}", []),
        (".cpp", '#if A\n#endif\r\n # include "mine.h"\n#include "stdio.h"', ["mine.h"]),
        (".c", '#ifdef LOCAL\n#include "mine.h"\n#endif\n/*\n#include "mine.h"\n*/', []),
    ],
)
def test_what_the_judge_would_refuse(tmp_path, suffix, source, causes):
    (tmp_path / "mine.h").touch()
    refusals = list(BY_SUFFIX[suffix].refusals(source, tmp_path))
    assert len(refusals) == len(causes)
    assert all(cause in refusal for cause, refusal in zip(causes, refusals, strict=True))
