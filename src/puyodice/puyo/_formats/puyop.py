"""The simulator of puyop.com: `/s/FIELD_STEPS`."""

from urllib.parse import SplitResult, unquote

from puyodice._base.errors import InputError, brief
from puyodice.puyo._formats.link import (
    CELLS,
    COLORS,
    DIGITS,
    Aim,
    CannotHoldError,
    Link,
    Steps,
    Turn,
    cell_numbers,
    short_form,
    step_codes,
    unknown_cell,
    unknown_step,
)
from puyodice.puyo._pairs import Garbage, Placement
from puyodice.puyo._rules import HARD, TSU, Rules

_ALPHABET = DIGITS + "[]"
_PAIRS = dict(zip(DIGITS, (pivot + child for pivot in COLORS for child in COLORS), strict=False))
_PLACEMENTS: dict[str, Placement | None] = {
    # The site counts columns from 1, and gives 0 to a pair that has not been played.
    DIGITS[8 * column + 2 * rotation]: Placement(column - 1, rotation) if column else None
    for column in range(TSU.width + 1)
    for rotation in range(4)
}
_PAIR_CODES = {pair: code for code, pair in _PAIRS.items()}
_PLACEMENT_CODES = {placement: code for code, placement in _PLACEMENTS.items()} | {None: "0"}
_GARBAGE = "U"
"""The second character of a garbage step. The first is a mask, with column 0 as its lowest bit."""


def read(url: SplitResult) -> Link:
    if not f"{url.path}/".startswith("/s/"):
        raise InputError(f"expected {url.hostname}/s/, not the page {brief(url.path)}")
    field, _, steps = unquote(url.path[3:]).removesuffix("/").partition("_")
    numbers = field[1:] if field[:1] == "=" else cell_numbers(field, _ALPHABET)
    for number in numbers:
        if number in "789":
            raise InputError(
                f"{unknown_cell(number)}: puyop.com's hard puyos, iron puyos and walls are not read"
            )
        if number not in DIGITS[: len(CELLS)]:
            raise unknown_cell(number)
    return Link(TSU, "".join(CELLS[int(number)] for number in numbers), steps)


def read_steps(steps: str) -> Steps:
    return [_read_step(number, code) for number, code in enumerate(step_codes(steps), 1)]


def _read_step(number: int, code: str) -> Turn | Garbage:
    first, second = code[0], code[1]
    if second == _GARBAGE and first in _ALPHABET:
        return Garbage(tuple(_ALPHABET.index(first) >> column & 1 for column in range(TSU.width)))
    if first in _PAIRS and second in _PLACEMENTS:
        return Turn(_PAIRS[first], _PLACEMENTS[second])
    raise unknown_step(number, code)


def write(cells: str, rules: Rules, steps: Steps, aim: Aim | None) -> str:
    if aim or HARD in cells:
        raise CannotHoldError("a goal" if aim else "hard puyos")
    queue = "".join(map(_write_step, steps))
    return f"/s/{short_form(cells)}{queue and '_'}{queue}"


def _write_step(step: Turn | Garbage) -> str:
    if isinstance(step, Turn):
        return _PAIR_CODES[step.pair] + _PLACEMENT_CODES[step.placement]
    if max(step.counts) > 1:
        raise CannotHoldError(f"the garbage {step}, with more than 1 in a column")
    return _ALPHABET[sum(count << column for column, count in enumerate(step.counts))] + _GARBAGE
