"""A problem is one folder and one row: a copy of the package gets those, and nothing else."""

import functools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import puyodice


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("extended")
    problems = shutil.copytree(Path(puyodice.__file__).parent, home / "puyodice") / "_problems"
    shutil.copytree(Path(__file__).with_name("total"), problems / "total")
    table, last = problems / "__init__.py", 'Problem("dice", 14499),'
    table.write_text(table.read_text().replace(last, f'{last} Problem("total", 1000),'))
    return home


@pytest.fixture
def run(cli, home):
    return functools.partial(cli, PYTHONPATH=str(home), LANGUAGE="en")


def test_it_is_answered_by_name_and_by_number(run, tmp_path):
    (tmp_path / "input").write_text("3  4\n")
    assert run("total", "input").stdout == run("1000", stdin="5 2").stdout == b"7\n"


def test_gen(run, tmp_path):
    assert run("gen", "total", "--seed=42").stdout.strip() == b"4 2"
    assert run("gen", "total", "--out=pack", "--cases=3").returncode == 0
    assert (tmp_path / "pack" / "total-most.out").read_text() == "18\n"


def test_check(run, tmp_path):
    (tmp_path / "right.py").write_text("print(sum(map(int, input().split())))")
    (tmp_path / "wrong.py").write_text("a, b = map(int, input().split())\nprint(min(a, 6) + b)")
    assert run("check", "total", "-t60", "right.py", "--cases=20").returncode == 0
    done = run("check", "total", "-t60", "wrong.py")
    assert (done.returncode, done.stderr) == (1, b"")
    assert "Input (shrunk from case 2, most)|7 0|" in "|".join(done.stdout.decode().splitlines())
    assert b"total has no replay" in run("check", "total", "right.py", "--html=page").stderr


def test_fuzz(run):
    report = json.loads(run("fuzz", "total", "--cases=500", "--json").stdout)
    assert (report["ok"], report["extra"]) == (True, {"directed": 2})
    assert report["engines"] == {"numpy": 500, "python": 500}
    assert b"apply to puyo, not to total" in run("fuzz", "total", "--colors=3").stderr


def test_a_users_function_is_fuzzed_and_shrunk(home):
    script = (
        "from puyodice import fuzz\n"
        "print(fuzz.run('total', engine=lambda a, b: a.clip(0, 6) + b, batch=True).counterexample)"
    )
    variables = os.environ | {"PYTHONPATH": str(home)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=variables, text=True)
    assert printed.startswith("your function differs from numpy on:\n7 0\n")


def test_exhaust(run):
    census = json.loads(run("exhaust", "total", "--json", "--checkpoint=run.json").stdout)
    assert census["histogram"] == [*range(1, 11), *range(9, 0, -1)]
    assert (census["pairs"], census["witnesses"][18]) == (100, "9 9")
    assert b"apply to dice, not to total" in run("exhaust", "total", "--moves=3").stderr
