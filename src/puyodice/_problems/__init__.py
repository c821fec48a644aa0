"""The judge's problems, one in each folder. The layers above ask this table, and never branch."""

from collections.abc import Mapping

from puyodice._base.errors import InputError, brief
from puyodice._problems.problem import Problem

PROBLEMS = (
    Problem("puyo", 11559),
    Problem("dice", 14499),
)

BY_NAME = {name: problem for problem in PROBLEMS for name in (problem.name, str(problem.number))}


def problem_named(name: object) -> Problem:
    """From its name or the judge's number."""
    is_number = name in tuple(problem.number for problem in PROBLEMS)
    if found := BY_NAME.get(str(name).lower() if isinstance(name, str) or is_number else ""):
        return found
    *others, last = sorted(BY_NAME, key=str.isdigit)
    raise InputError(f"the problem must be {', '.join(others)} or {last}, not {brief(name)}")


def own_options(
    problem: Problem, part: str, options: Mapping[str, object], defaults: Mapping[str, object] = {}
) -> dict[str, object]:
    """The options that were chosen, which must all be those of the problem's `part`."""
    chosen = {
        name: value
        for name, value in options.items()
        if not (isinstance(value, type(default := defaults.get(name))) and value == default)
    }
    if foreign := [name for name in chosen if name not in problem.options(part)]:
        owner = next(other for other in PROBLEMS if foreign[0] in other.options(part))
        names = " and ".join(", ".join(owner.options(part)).rsplit(", ", 1))
        raise InputError(f"{names} apply to {owner.name}, not to {problem.name}")
    return chosen
