"""The names of the two problems."""

from puyodice._errors import InputError, brief

PROBLEM_NUMBERS = {"11559": "puyo", "14499": "dice"}


def problem_named(name: object) -> str:
    """Either "puyo" or "dice", from that name or the judge's number."""
    written = str(name).lower() if isinstance(name, str) or name in (11559, 14499) else ""
    problem = PROBLEM_NUMBERS.get(written, written)
    if problem not in PROBLEM_NUMBERS.values():
        raise InputError(f"the problem must be puyo, dice, 11559 or 14499, not {brief(name)}")
    return problem
