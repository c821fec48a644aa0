"""A warm start saves processes, and changes no verdict."""

import ast
import subprocess

import pytest
from judge.living import posix_only
from judge.running import first_cases, needs, program_of, runner_of
from judge.wrong_programs import RIGHT, compiled_source

from puyodice.judge._languages import jvm
from puyodice.judge._languages.classfile import ClassFile
from puyodice.judge._languages.python import way_to_start
from puyodice.judge._process import process, warm

pytestmark = posix_only


def trials(folder, problem, source, count, *, name="a.py", **options):
    with runner_of(problem, program_of(folder, name, source)) as runner:
        return list(runner.trials(first_cases(problem, count), **options))


def verdicts(*arguments, **options):
    return {trial.verdict for trial in trials(*arguments, **options)}


@pytest.mark.parametrize(
    ("way", "before", "after"),
    [
        ("reset", "assert 'chains' not in dir() and __name__ == '__main__'", "exit()"),
        (
            "reset",
            "import sys; input = lambda: sys.stdin.readline().strip()\n"
            "assert sys.getrecursionlimit() == 1000; sys.setrecursionlimit(9999)",
            "sys.stdin.close(); sys.stdout.close()",
        ),
        (
            "fork",
            "import math; assert not hasattr(math, 'used'); math.used = True",
            "import os, sys; sys.stdout.flush(); os._exit(0)",
        ),
        ("fork", "import sys; sys.stdin = open(0); sys.stdout = open('dev/stdout', 'w')", ""),
    ],
)
def test_python_has_fresh_state_for_each_case(tmp_path, fresh, way, before, after):
    source = f"{before}\n{RIGHT['puyo']}\n{after}"
    assert way_to_start(ast.parse(source)) == way
    assert verdicts(tmp_path, "puyo", source, 20) == {"AC"}
    assert len(fresh) == 1


def test_every_hundredth_case_is_fresh(tmp_path, fresh):
    assert verdicts(tmp_path, "puyo", RIGHT["puyo"], 120) == {"AC"}
    assert len(fresh) == 2


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ("print(1)", "WA"),
        ("exit(3)", "RE"),
        ("exit('')", "RE"),
        ("1 / 0", "RE"),
        ("late = open(1, 'w', closefd=False); late.write('1')", "WA"),
        ("def late():\n  try: yield\n  finally: print(1)\n next(kept := late())", "WA"),
        ("import atexit; atexit.register(print, 1)", "WA"),
        ("import threading; threading.Timer(0.01, print, [1]).start()", "WA"),
    ],
)
def test_a_fault_after_the_right_answer_is_seen_and_confirmed(tmp_path, fresh, fault, verdict):
    source = f"{RIGHT['puyo']}\nif chains:\n {fault}\n"
    with runner_of("puyo", program_of(tmp_path, "a.py", source)) as runner:
        failure = next(t for t in runner.trials(first_cases("puyo", 30)) if t.expected != [0])
    assert failure.verdict == verdict
    assert f"{failure.case}\n" in fresh[1:]


def test_a_program_that_fails_only_when_warm_passes_and_is_run_plainly(tmp_path, fresh):
    # The server's own calls leave less room than a fresh interpreter has.
    source = "def down(n): n and down(n - 1)\ndown(997)\n" + RIGHT["puyo"]
    assert verdicts(tmp_path, "puyo", source, 5) == {"AC"}
    assert len(set(fresh)) == 5


def test_a_program_that_passes_only_when_warm_never_does(tmp_path, fresh):
    source = f"def down(n): n and down(n - 1)\n{RIGHT['puyo']}\ntry: down(997)\nexcept: exit()\n1/0"
    assert verdicts(tmp_path, "puyo", source, 3) == {"RE"}


@pytest.mark.parametrize(
    ("start_up", "warm_seconds", "verdict"), [(0, 1, "AC"), (0, 30, "TLE"), (29, 1, "TLE")]
)
def test_a_warm_pass_counts_only_if_a_fresh_process_would_surely_be_in_time(
    tmp_path, fresh, monkeypatch, start_up, warm_seconds, verdict
):
    """The limit is 60 s. After the first case, every fresh process runs past it."""
    real, real_warm = process.run, warm._Server.run

    def run(command, text, **options):
        outcome = real(command, text, **options)._replace(seconds=start_up)
        return outcome._replace(exceeded="time") if len(fresh) > 1 else outcome

    monkeypatch.setattr(process, "run", run)
    monkeypatch.setattr(
        warm._Server, "run", lambda *case: [real_warm(*case)[0]._replace(seconds=warm_seconds)]
    )
    assert [trial.verdict for trial in trials(tmp_path, "puyo", RIGHT["puyo"], 2)] == [
        "AC",
        verdict,
    ]


def test_a_server_that_dies_is_no_failure(tmp_path, fresh, monkeypatch):
    run = warm._Server.run

    def dying(server, text, seconds):
        if server.cases == 2:
            server._tree.process.kill()
            server._tree.process.wait()
        return run(server, text, seconds)

    monkeypatch.setattr(warm._Server, "run", dying)
    assert verdicts(tmp_path, "puyo", RIGHT["puyo"], 6) == {"AC"}
    assert len(fresh) == 2


def test_failures_for_hints_need_no_fresh_process_and_decide_no_verdict(tmp_path, fresh):
    with runner_of("puyo", program_of(tmp_path, "a.py", "\n[][0]")) as runner:
        failures = runner.experiment(first_cases("puyo", 5))
        assert (fresh, runner.confirmed()) == ([], [])
        (again,) = runner.trials([failures[0].case])
        assert (fresh, again.run.stderr) == ([f"{again.case}\n"], failures[0].run.stderr)


@pytest.mark.parametrize(
    ("source", "way"),
    [
        ("from sys import stdin\nclass A:\n def __init__(self): self.x = 1", "reset"),
        ("import sys; s = sys; s.path.clear()", "fork"),
        ("import sys as s", "fork"),
        ("from sys import path", "fork"),
        ("from collections import Counter; Counter.x = 1", "fork"),
        ("__builtins__.__dict__.clear()", "fork"),
        ("import random", "fork"),
        ("import numpy", None),
        ("from . import sibling", None),
        ("def f():\n import multiprocessing", None),
        ("from os import fork as f", None),
        ("class A:\n def __del__(self): pass", None),
    ],
)
def test_the_way_to_start_python(source, way):
    assert way_to_start(ast.parse(source)) == way


@needs("javac")
def test_java_has_fresh_statics_and_may_exit_or_close_its_streams(tmp_path, fresh):
    ending = """
        final long unused = 1L << 40;
        Runnable printing = () -> System.out.println(out + " ");
        printing.run();
        in.close();
        System.out.write('7');
        if (n == 1) System.exit(4);
        if (m % 2 == 0) try { System.exit(0); } finally { System.out.println(9); }"""
    source = compiled_source("Dice.java").replace("System.out.println(out);", ending)
    cases = sorted(first_cases("dice", 40), key=lambda game: len(game.grid) == 1)
    passing = sum(len(game.grid) > 1 for game in cases)
    with runner_of("dice", program_of(tmp_path, "Dice.java", source)) as runner:
        found = [trial.verdict for trial in runner.trials(cases[: passing + 1])]
    assert found == ["AC"] * passing + ["RE"]
    assert len(set(fresh)) == 2


@needs("javac")
def test_java_that_reaches_past_its_own_classes_starts_plainly(tmp_path):
    disturbed = [
        "new Thread().start();",
        "Runtime.getRuntime().halt(0);",
        'System.setProperty("a", "b");',
        "java.util.Locale.setDefault(null);",
        "new java.io.FileInputStream(java.io.FileDescriptor.in);",
        'Class.forName("A");',
        "java.util.concurrent.Executors.newCachedThreadPool();",
    ]
    quiet = "assert new java.awt.Point().x == 0; new int[0].clone(); throw new RuntimeException();"
    (tmp_path / "A.java").write_text(
        "".join(
            f"class C{index} {{ void f() throws Exception {{ {code} }} }}"
            for index, code in enumerate([*disturbed, quiet])
        )
    )
    subprocess.run(["javac", *jvm.JAVAC_OPTIONS, "A.java"], cwd=tmp_path, check=True)
    classes = [ClassFile(path.read_bytes()) for path in sorted(tmp_path.glob("*.class"))]
    assert [jvm.are_disturbed([one]) for one in classes] == [True] * len(disturbed) + [False]
