"""Reading a board from text."""

from itertools import pairwise
from typing import NamedTuple

from puyodice._base.errors import InputError, counted
from puyodice._base.text import Line, filled_lines
from puyodice.puyo._rules import GARBAGE, Rules, codes, symbols

TEXT_LIMIT = 1 << 20
FLOATING_ADVICE = "--settle or settle=True drops it first"


class Parsed(NamedTuple):
    cells: bytes
    assumed_rows: int


class _Row(NamedTuple):
    line: Line
    cells: bytes

    def error(self, cell: int, problem: str) -> InputError:
        offsets = [i for i, symbol in enumerate(self.line.text) if not symbol.isspace()]
        return self.line.error(offsets[cell] if cell < len(offsets) else offsets[-1] + 1, problem)


def parse_cells(text: str | bytes, rules: Rules, settle: bool) -> Parsed:
    lines = list(filled_lines(text, TEXT_LIMIT))
    if not lines:
        raise InputError(f"the input is empty: expected {_shape(rules)}")

    # Above a part of a board, a heading could as well be a mistyped row: it is then read as one.
    heading = next((i for i, line in enumerate(lines) if _resembles_row(line, rules)), 0)
    if len(lines) - heading >= rules.height:
        lines = lines[heading:]
    elif heading:
        advice = f"; a heading needs all {rules.height} rows below it"
        _read_row(lines[0], rules, advice)

    rows = [_read_row(line, rules) for line in lines[: rules.height + 1]]
    missing = rules.height - len(rows)
    if missing < 0:
        raise rows[-1].error(0, f"too many rows: expected {_shape(rules)}")
    if missing and not any(rows[0].cells):
        raise rows[-1].error(
            rules.width,
            f"the board ends after {len(rows)} of {rules.height} rows, and its first row is empty: "
            "the bottom seems cut off (give every row, or leave out all the empty ones)",
        )
    if not settle:
        for row, below in pairwise(rows):
            for column, (cell, support) in enumerate(zip(row.cells, below.cells, strict=True)):
                if cell and not support:
                    raise row.error(column, f"this puyo floats; {FLOATING_ADVICE}")
    return Parsed(bytes(missing * rules.width) + b"".join(row.cells for row in rows), missing)


def _shape(rules: Rules) -> str:
    return f"{counted(rules.height, 'row')} of {counted(rules.width, 'cell')}"


def _resembles_row(line: Line, rules: Rules) -> bool:
    written, known = "".join(line.text.split()), codes(rules)
    return 2 * sum(symbol in known for symbol in written) > len(written)


def _read_row(line: Line, rules: Rules, advice: str = "") -> _Row:
    known = codes(rules)
    for offset, symbol in enumerate(line.text):
        if symbol not in known and not symbol.isspace():
            if symbol == GARBAGE and not advice:
                advice = "; garbage needs rules that have it, such as tsu"
            allowed = " ".join(symbols(rules).values())
            raise line.error(
                offset, f"unknown colour {symbol!r}: expected one of {allowed}{advice}"
            )
    row = _Row(line, bytes(known[symbol] for symbol in "".join(line.text.split())))
    if len(row.cells) != rules.width:
        raise row.error(
            min(len(row.cells), rules.width),
            f"this row has {counted(len(row.cells), 'cell')}, but the width is {rules.width}",
        )
    return row
