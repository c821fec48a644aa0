"""Building and running a program, without the search and the hints of a whole check."""

import shutil
import subprocess
from contextlib import contextmanager
from itertools import islice

import pytest

from puyodice import puyo
from puyodice._problems import problem_named
from puyodice.judge._examiner import Examiner
from puyodice.judge._languages.build import prepare


def needs(tool, version="--version"):
    # macOS has stand-ins for compilers that are not installed.
    works = (
        shutil.which(tool) and not subprocess.run([tool, version], capture_output=True).returncode
    )
    return pytest.mark.skipif(not works, reason=f"needs {tool}")


def first_cases(problem, count):
    return [case for _, case in islice(problem_named(problem).judging().directed(), count)]


def program_of(folder, name, source, flags=()):
    (folder / name).write_bytes(source.encode() if isinstance(source, str) else source)
    return prepare(folder / name, flags, folder)


@contextmanager
def examining(problem, program, *, time_limit=60):
    judging = problem_named(problem).judging()
    with Examiner(judging, program, jobs=1, time_limit=time_limit) as examiner:
        if program.build:
            build = examiner.build(program.build)
            assert build.status == 0, build.stdout + build.stderr
        yield examiner


def trial_of(program, **options):
    """A fresh run on the empty board, whose answer is 0."""
    with examining("puyo", program, **options) as examiner:
        return examiner.alone(puyo.Board.parse("......\n" * 12))
