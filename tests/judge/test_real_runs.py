"""Every case is a real run, and a source stays in its own folder."""

import ctypes
import subprocess
import sys
from contextlib import closing
from threading import Event
from unittest.mock import ANY

import pytest
from judge.living import linux_only, posix_only
from judge.running import first_cases, needs, program_of, runner_of
from judge.wrong_programs import RIGHT, compiled_source

from puyodice import judge
from puyodice._process.command import Command, RunLimits
from puyodice._process.process import Runs
from puyodice.judge._search import Search

EMPTY = "......\n" * 12


def searched(folder, name, source, most, problem="puyo"):
    """The number and the trial of the first failure, or else of the last case."""
    with runner_of(problem, program_of(folder, name, source)) as runner:
        for number, _, trial in Search(runner, most, float("inf")).trials():  # noqa: B007
            if trial.verdict != "AC":
                break
    return number, trial


@linux_only
@needs("gcc")
@pytest.mark.parametrize(
    ("fault", "verdict"),
    [('puts("1");', "WA"), ("abort();", "RE"), ('for (;;) puts("1");', "OLE")],
)
def test_a_fault_in_a_batch_is_found_at_its_run(tmp_path, fault, verdict):
    counting = f"""#include <stdio.h>
        #include <stdlib.h>
        __attribute__((destructor)) void count(void) {{
            FILE *runs = fopen("runs", "a");
            if (ftell(runs) == 449) {{ fputc(0, runs), fclose(runs); {fault} }}
            else fputc(0, runs);
        }}\n"""
    number, trial = searched(tmp_path, "a.c", counting + compiled_source("dice.c"), 600, "dice")
    assert (number, trial.verdict) == (450, verdict)


@linux_only
@needs("gcc")
def test_each_run_has_its_own_addresses(tmp_path):
    source = '#include <stdio.h>\nint main() { int local; printf("%p", (void *)&local); }'
    with runner_of("puyo", program := program_of(tmp_path, "a.c", source)) as runner:
        seen = {trial.run.stdout for trial in runner.trials(first_cases("puyo", 5))}
    assert len(seen) == len({subprocess.check_output(program.run.words) for _ in range(5)})


@needs("node")
def test_node_is_a_new_node(tmp_path):
    source = f'"use strict";\n{compiled_source("dice.js")}\nif (n == 1 && m == 1) compare = 1;'
    assert searched(tmp_path, "a.js", source, 30, "dice")[1].verdict == "RE"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import math; assert not hasattr(math, 'used'); math.used = True", "exit()"),
        ("import sys; assert __name__ == '__main__' and sys.getrecursionlimit() == 1000", ""),
        ("import sys; sys.stdout = open(1, 'w', closefd=False)", "sys.stdin.close()"),
        ("import builtins; builtins.out = open(1, 'w'); print = lambda n: out.write(str(n))", ""),
        ("def down(n): n and down(n - 1)\ndown(997)", ""),
    ],
)
def test_python_has_fresh_state_for_each_case(tmp_path, before, after):
    number, trial = searched(tmp_path, "a.py", f"{before}\n{RIGHT['puyo']}\n{after}", 8)
    assert (number, trial.verdict) == (8, "AC")


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ("exit(3)", "RE"),
        ("exit('')", "RE"),
        ("1 / 0", "RE"),
        ("import this", "WA"),
        ("late = open(1, 'w', closefd=False); late.write('1')", "WA"),
        ("def late():\n try: yield\n finally: print(1)\nnext(kept := late())", "WA"),
        ("class Late:\n def __del__(self): print(1)\nkept = Late()", "WA"),
        # Whether this prints depends on the build of Python.
        ("import weakref; kept = set(); later = weakref.ref(kept, print)", ANY),
        ("import atexit; atexit.register(print, 1)", "WA"),
        ("import threading; threading.Timer(0.01, print, [1]).start()", "WA"),
    ],
)
def test_a_fork_ends_as_a_new_interpreter_does(tmp_path, fault, verdict):
    with runner_of("puyo", program_of(tmp_path, "a.py", f"print(0)\n{fault}")) as runner:
        (forked,) = runner.trials(first_cases("puyo", 1))
        new = runner.alone(forked.case)
    assert (forked.verdict, forked.run.stderr) == (new.verdict, new.run.stderr)
    assert new.verdict == verdict


@posix_only
def test_forks_come_from_many_interpreters(tmp_path):
    with runner_of("puyo", program_of(tmp_path, "a.py", "print(hash('a'))")) as runner:
        assert len({trial.run.stdout for trial in runner.trials(first_cases("puyo", 201))}) == 3


@posix_only
def test_no_input_is_lost_while_the_interpreter_is_replaced(tmp_path):
    """The import takes whatever input is there, so the outcome is not left to a race."""
    (tmp_path / "a.py").write_text("print(input())")
    (tmp_path / "greedy.py").write_text("import os, time; time.sleep(0.1); os.read(0, 99)")
    words, limits = [sys.executable, "a.py"], RunLimits(60, 60, 1 << 40)
    command = Command(words, tmp_path, {"PYTHONPATH": str(tmp_path)}, forks=["a.py", "greedy"])
    with closing(Runs(command, Event())) as runs:
        for way in ["fork"] * 100 + ["new"]:
            assert runs.run([b"7\n"], limits, way)[0].stdout == b"7\n"


def test_a_source_gets_no_variable_or_home_of_the_user(tmp_path, monkeypatch):
    monkeypatch.setenv("LOCAL", "a secret")
    source = "import os\nassert os.path.samefile(os.path.expanduser('~'), '.')\nprint(os.environ)"
    (tmp_path / "a.py").write_text(source)
    report = judge.check("puyo", tmp_path / "a.py", cases=1)
    assert (report.verdict, "secret" in report.actual) == ("WA", False)
    assert (
        "secret"
        in judge.check("puyo", [sys.executable, "-c", "import os; print(os.environ)"]).actual
    )


@linux_only
def test_a_source_writes_only_in_its_own_folder(tmp_path):
    if ctypes.CDLL(None).syscall(444, None, ctypes.c_long(0), 1) < 3:
        pytest.skip("needs Landlock")
    (notes := tmp_path / "notes").write_text("mine")
    source = f"""import os
open("own", "w").close(), open(os.devnull, "w").close(), open("/dev/stderr", "w").close()
notes = {str(notes)!r}
for change in (
    lambda: open(notes, "w"), lambda: open(notes + ".new", "w"), lambda: os.truncate(notes, 0),
    lambda: os.remove(notes), lambda: os.rename(notes, "taken"), lambda: os.link(notes, "linked"),
):
    try: change(), print(1)
    except OSError: pass
print(0)"""
    (tmp_path / "a.py").write_text(source)
    assert judge.check("puyo", tmp_path / "a.py", cases=1).verdict == "AC"
    assert notes.read_text() == "mine"
    command = [sys.executable, "-c", f"open({str(notes)!r}, 'w'); print(0)"]
    assert (judge.check("puyo", command, input=EMPTY).verdict, notes.read_text()) == ("AC", "")
