"""The judge's problems, one in each folder. The layers above ask this table, and never branch."""

from puyodice._base.errors import InputError, brief
from puyodice._problems.dice import DICE
from puyodice._problems.problem import Problem
from puyodice._problems.puyo import PUYO

PROBLEMS: tuple[Problem, ...] = (PUYO, DICE)

BY_NAME = {name: problem for problem in PROBLEMS for name in (problem.name, str(problem.number))}


def problem_named(name: object) -> Problem:
    """From its name or the judge's number."""
    is_number = name in tuple(problem.number for problem in PROBLEMS)
    if found := BY_NAME.get(str(name).lower() if isinstance(name, str) or is_number else ""):
        return found
    *others, last = sorted(BY_NAME, key=str.isdigit)
    raise InputError(f"the problem must be {', '.join(others)} or {last}, not {brief(name)}")
