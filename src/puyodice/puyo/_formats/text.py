"""Reading a board from text."""

import functools
import re
from itertools import pairwise
from typing import NamedTuple

from puyodice._base.errors import InputError, counted
from puyodice._base.pasted import Pasted, stands_around
from puyodice._base.text import Line, Text
from puyodice.puyo._rules import EMPTY, GARBAGE, HARD, Rules, codes, engine_for, symbols

TEXT_LIMIT = 1 << 20
FLOATING_ADVICE = "--settle or settle=True drops it first"

_MARKDOWN_HEADING = re.compile(r"\s*#+(?:\s+(?=\S)|(?<=#{9}))")
_SECOND_BOARD = "a second board begins here: give one at a time"
_OTHER_RULES = {
    GARBAGE: "; garbage needs rules that have it, such as tsu",
    HARD: "; hard puyos need rules that have them",
}


class Parsed(NamedTuple):
    cells: bytes
    notes: list[str]
    """What was assumed or left out."""


class _Row(NamedTuple):
    line: Line
    cells: bytes

    def error(self, cell: int, problem: str) -> InputError:
        offsets = [i for i, symbol in enumerate(self.line.text) if not symbol.isspace()]
        return self.line.error(offsets[cell] if cell < len(offsets) else offsets[-1] + 1, problem)


def parse_cells(text: Text, rules: Rules, settle: bool) -> Parsed:
    lines, could_be_row = Pasted(text, TEXT_LIMIT), functools.partial(_could_be_row, rules=rules)
    lines.skip_heading(could_be_row, _shape(rules))
    rows: list[_Row] = []
    while (
        lines.ahead and len(rows) <= rules.height and not stands_around(lines.ahead, could_be_row)
    ):
        line = lines.take()
        line = line._replace(text=line.text + "".join(part.text for part in lines.rest_of(line)))
        rows.append(_read_row(line, rules))

    missing = rules.height - len(rows)
    _refuse_second_board(rows, rules.height)
    if missing < 0:
        raise rows[-1].error(0, f"too many rows: expected {_shape(rules)}")
    after = lines.ahead
    if after and after.text.strip().isdecimal():
        raise after.error(0, "this is no row; if it is the answer, give it a label such as =>")
    if extra := lines.skip_answer(could_be_row, lambda text: _is_row(text, rules), 0):
        assert after
        _read_row(extra, rules)
        between = f", or remove line {after.number} if it is the same board" if missing else ""
        raise extra.error(0, _SECOND_BOARD + between)
    if missing and not any(rows[0].cells):
        raise rows[-1].error(
            rules.width,
            f"the board ends after {len(rows)} of {rules.height} rows, and its first row is empty: "
            "the bottom seems cut off (give every row, or leave out all the empty ones)",
        )
    cells = bytes(missing * rules.width) + b"".join(row.cells for row in rows)
    if fault := engine_for(rules).first_fault(cells, 1, settle):
        row, column = divmod(fault[1], rules.width)
        raise rows[row - missing].error(column, f"this puyo floats; {FLOATING_ADVICE}")
    assumed = [f"assumed {counted(missing, 'empty row')} above the board"] if missing else []
    return Parsed(cells, lines.notes + assumed)


def _refuse_second_board(rows: list[_Row], height: int) -> None:
    """Empty lines part two boards, but not in a complete one, or if all rows have them."""
    parted = [row for above, row in pairwise(rows) if row.line.number > above.line.number + 1]
    if len(rows) > height and rows[height] in parted:
        raise rows[height].error(0, _SECOND_BOARD)
    if len(rows) != height and 0 < len(parted) < len(rows) - 1:
        joined = ", or remove the empty line if it is the same board" * (len(rows) < height)
        raise parted[0].error(0, _SECOND_BOARD + joined)


def _shape(rules: Rules) -> str:
    return f"{counted(rules.height, 'row')} of {counted(rules.width, 'cell')}"


def _is_row(text: str, rules: Rules) -> bool:
    written = "".join(text.split())
    return len(written) == rules.width and all(symbol in codes(rules) for symbol in written)


def _could_be_row(text: str, rules: Rules) -> bool:
    """It is mostly cells of any rules, or is about a row long and spells no word."""
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFKC", text)  # Full-width letters, and dots made an ellipsis.
    cells = {*codes(rules), GARBAGE, HARD}
    written = "".join(text.split())
    strange = [symbol for symbol in written if symbol not in cells]
    heading = _MARKDOWN_HEADING.match(text)
    if abs(len(written) - rules.width) <= 1:
        is_wordless = len(set(strange)) <= 2 and re.fullmatch(r"[A-Za-z0-9]+", "".join(strange))
        if len(strange) <= 1 or 2 * EMPTY in written or (is_wordless and not heading):
            return True
    if heading:
        written = "".join(text[heading.end() :].split())
    return len(written) > 2 * len(strange)


def _read_row(line: Line, rules: Rules) -> _Row:
    known = codes(rules)
    for offset, symbol in enumerate(line.text):
        if symbol not in known and not symbol.isspace():
            allowed = " ".join(symbols(rules).values()) + _OTHER_RULES.get(symbol, "")
            raise line.error(offset, f"unknown colour {symbol!r}: expected one of {allowed}")
    row = _Row(line, bytes(known[symbol] for symbol in "".join(line.text.split())))
    if len(row.cells) != rules.width:
        raise row.error(
            min(len(row.cells), rules.width),
            f"this row has {counted(len(row.cells), 'cell')}, but the width is {rules.width}",
        )
    return row
