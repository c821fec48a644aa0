"""The simulator of ishikawapuyo.net and ips.karou.jp: `/simu/PAGE?FIELD_STEPS__GOAL`."""

import re
from urllib.parse import SplitResult

from puyodice._base.errors import InputError, brief
from puyodice.puyo._formats.link import (
    CELLS,
    COLORS,
    DIGITS,
    MEASURES,
    Aim,
    CannotHoldError,
    Link,
    Steps,
    Turn,
    bare_query,
    cell_numbers,
    placed,
    short_form,
    step_codes,
    unknown_cell,
    unknown_goal,
    unknown_step,
    unsupported_cell,
)
from puyodice.puyo._pairs import Garbage, Placement
from puyodice.puyo._rules import HARD, TSU, Rules

_ALPHABET = DIGITS + ".-"
_CELLS = dict(zip("01234569", CELLS + HARD, strict=True))
_NUMBERS = {cell: number for number, cell in _CELLS.items()}
_OTHERS = {"7": "a wall", "8": "iron puyos"}

_PAIRS = {
    DIGITS[2 * first + 12 * second]: pivot + child
    for first, pivot in enumerate(COLORS)
    for second, child in enumerate(COLORS)
}
_PLACEMENTS: dict[str, Placement | None] = {"1": None} | {
    DIGITS[2 * column + 12 * rotation]: Placement(column, rotation)
    for column in range(TSU.width)
    for rotation in range(4)
}
_PAIR_CODES = {pair: code for code, pair in _PAIRS.items()}
_PLACEMENT_CODES = {placement: code for code, placement in _PLACEMENTS.items()}
_WHOLE_ROWS = "amyKW"
"""Garbage of 0 to 4 whole rows. A mask of the columns that get one more follows."""

_GOAL_COLORS = ("all", *CELLS[1:], "colors")
_CLEAR, _CHAIN_AND_CLEAR = "2", "wx"


def read(url: SplitResult) -> Link:
    if not re.fullmatch(r"/simu/p[esvn]\.html", url.path):
        raise InputError(
            f"expected a page such as {url.hostname}/simu/pe.html, not {brief(url.path)}"
        )
    found = re.fullmatch(r"([^_]*)(?:_([^_]*))?(?:__?([^_]*))?", bare_query(url))
    if not found:
        raise InputError("expected FIELD_STEPS__GOAL after the ? of the URL")
    field, steps, goal = found.groups("")
    numbers = _from_long_form(field[1:]) if field[:1] == "~" else cell_numbers(field, _ALPHABET)
    for number in numbers:
        if number not in _CELLS:
            raise unsupported_cell(_OTHERS[number]) if number in _OTHERS else unknown_cell(number)
    return Link(TSU, "".join(_CELLS[number] for number in numbers), steps, goal)


def _from_long_form(field: str) -> str:
    """A dot ends a row. What stands between two dots fills whole rows, and at least one."""
    parts = field.split(".")
    return "".join(part.ljust(-(-len(part) // 6) * 6 or 6, "0") for part in parts)


def read_steps(steps: str) -> Steps:
    return [_read_step(number, code) for number, code in enumerate(step_codes(steps), 1)]


def _read_step(number: int, code: str) -> Turn | Garbage:
    first, second = code[0], code[1]
    if first in _WHOLE_ROWS and second in _ALPHABET:
        mask = f"{_ALPHABET.index(second):06b}"
        return Garbage(tuple(_WHOLE_ROWS.index(first) + int(bit) for bit in mask))
    if first in _PAIRS and second in _PLACEMENTS:
        return Turn(_PAIRS[first], _PLACEMENTS[second])
    raise unknown_step(number, code)


def read_goal(goal: str) -> Aim:
    # Some published puzzles have a stray fourth character, which other programs ignore too.
    if not re.fullmatch(r".[0-7][0-9a-zA-Z.-]{1,2}", goal):
        raise unknown_goal(goal)
    kind, color, count = goal[0], _GOAL_COLORS[int(goal[1])], _ALPHABET.index(goal[2])
    if kind == _CLEAR:
        return Aim(clear=color)
    if kind in _CHAIN_AND_CLEAR:
        return Aim("chain_length", count, exact=kind == "w", clear=color)
    for name, measure in MEASURES.items():
        if kind in measure.ishikawa:
            return Aim(name, count, exact=kind == measure.ishikawa[1], of=color)
    raise unknown_goal(goal)


def write(cells: str, rules: Rules, steps: Steps, aim: Aim | None) -> str:
    field = _long_form(cells) if HARD in cells else short_form(cells)
    queue = "".join(map(_write_step, steps))
    if aim:
        return f"/simu/pn.html?{field}_{queue}__{_write_goal(aim)}"
    if steps:
        return f"/simu/{'pv' if placed(steps) else 'ps'}.html?{field}_{queue}"
    return f"/simu/pe.html?{field}"


def _long_form(cells: str) -> str:
    numbers = "".join(_NUMBERS[cell] for cell in cells)
    rows = [numbers[start : start + 6].rstrip("0") for start in range(0, len(numbers), 6)]
    return "~" + "".join(row if len(row) == 6 else f"{row}." for row in rows).strip(".")


def _write_step(step: Turn | Garbage) -> str:
    if isinstance(step, Turn):
        return _PAIR_CODES[step.pair] + _PLACEMENT_CODES[step.placement]
    rows = max(*step.counts, 1) - 1
    if rows >= len(_WHOLE_ROWS):
        raise CannotHoldError(f"the garbage {step}, with more than {len(_WHOLE_ROWS)} in a column")
    if min(step.counts) < rows:
        raise CannotHoldError(f"the garbage {step}, whose columns differ by more than 1")
    mask = "".join(str(count - rows) for count in step.counts)
    return _WHOLE_ROWS[rows] + _ALPHABET[int(mask, 2)]


def _write_goal(aim: Aim) -> str:
    if aim.number >= len(_ALPHABET):
        raise CannotHoldError(f"a goal's number above {len(_ALPHABET) - 1}")
    if aim.measure is None:
        kind = _CLEAR
    elif aim.clear is None:
        kind = MEASURES[aim.measure].ishikawa[aim.exact]
    elif aim.measure == "chain_length":
        kind = _CHAIN_AND_CLEAR[not aim.exact]
    else:
        raise CannotHoldError(f"a goal of both {aim.measure} and a clear")
    return f"{kind}{_GOAL_COLORS.index(aim.clear or aim.of)}{_ALPHABET[aim.number]}"
