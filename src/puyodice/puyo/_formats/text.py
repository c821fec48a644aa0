"""Reading a board from text."""

from itertools import groupby, islice, pairwise
from operator import attrgetter
from typing import NamedTuple

from puyodice._base.errors import InputError, counted
from puyodice._base.pasted import MOST_LINES_AROUND, left_out, no_data
from puyodice._base.text import Line, Text, filled_lines
from puyodice.puyo._notation import EMOJI_STYLE, OTHER_SYMBOLS, notation_notes, written_codes
from puyodice.puyo._rules import GARBAGE, HARD, Rules, codes, engine_for, symbols

TEXT_LIMIT = 1 << 20
FLOATING_ADVICE = "--settle or settle=True drops it first"

_SECOND_BOARD = "a second board begins here: give one at a time"
_ADVICE = {
    GARBAGE + OTHER_SYMBOLS[GARBAGE]: "; garbage needs rules that have it, such as tsu",
    HARD: "; hard puyos need rules that have them",
    "&": "; no rules here have iron puyos",
    "123456789": "; engines number the colours differently",
}


class Parsed(NamedTuple):
    cells: bytes
    notes: list[str]
    """What was assumed, left out, or read as another symbol."""


class _Row(NamedTuple):
    """A line with the symbols that would be its cells, and their codes if it is a row."""

    line: Line
    written: str
    cells: bytes

    def error(self, cell: int, problem: str) -> InputError:
        offsets = [at for at, symbol in enumerate(self.line.text) if symbol in self.written]
        return self.line.error(offsets[cell] if cell < len(offsets) else offsets[-1] + 1, problem)


def parse_cells(text: Text, rules: Rules, settle: bool) -> Parsed:
    most = rules.height + 2 * MOST_LINES_AROUND
    by_number = groupby(filled_lines(text, TEXT_LIMIT, rules.width), attrgetter("number"))
    read = [_read(list(parts), rules) for _, parts in islice(by_number, most + 1)]
    written = "".join([row.written for row in read if row.cells])
    is_plain = codes(rules).keys() >= set(written)
    lines = read if is_plain else _with_notation_decided(read, rules)
    rows = [row for row in lines if row.cells]
    if len(rows) < len(lines):
        _refuse_unread_rows(lines, rules, is_complete=len(rows) >= rules.height)
    if not rows:
        raise no_data(lines[0].line if lines else None, _shape(rules))
    first = lines.index(rows[0])
    _check_rows(rows, lines[first:], rules)
    if len(read) > most:
        raise read[-1].line.error(0, f"too many lines: at most {most} are read")

    missing = rules.height - len(rows)
    cells = bytes(missing * rules.width) + b"".join([row.cells for row in rows])
    if fault := engine_for(rules).first_fault(cells, 1, settle):
        row, column = divmod(fault[1], rules.width)
        raise rows[row - missing].error(column, f"this puyo floats; {FLOATING_ADVICE}")
    around = [row.line for row in lines if not row.cells]
    notes = left_out(around[:first], around[first:])
    notes += [] if is_plain else notation_notes("".join(row.written for row in rows), rules)
    notes += [f"assumed {counted(missing, 'empty row')} above the board"] if missing else []
    return Parsed(cells, notes)


def _read(parts: list[Line], rules: Rules) -> _Row:
    line = parts[0]
    if len(parts) > 1:
        line = line._replace(text="".join(part.text for part in parts))
    text = line.text.replace(EMOJI_STYLE, "")
    written = "".join(text.split())
    for cells in (written, *text.splitlines()):  # The second keeps its spaces, as empty cells.
        if len(cells) == rules.width and written_codes(rules).keys() >= set(cells):
            return _Row(line, cells, bytes(map(written_codes(rules).__getitem__, cells)))
    return _Row(line, written, b"")


def _with_notation_decided(lines: list[_Row], rules: Rules) -> list[_Row]:
    """Spaces, `_` and `0` mean other things too, so the other rows say whether they are cells."""
    rows, table = [row for row in lines if row.cells], written_codes(rules)
    used = {s for row in rows if row.written.strip().strip("_") for s in row.written}
    # Beside another symbol for empty, a space is more likely a slip than a cell.
    reads_spaces = all(table[s] or s.isspace() for s in used) and all(
        row.line.text.replace(EMOJI_STYLE, "").splitlines()[0] == row.written for row in rows
    )
    rivals = [s for s in used if s in "Oo" or (s != "0" and not table[s])]
    if "0" in used and "0" not in rules.colors and rivals:
        row = next(row for row in rows if "0" in row.written)
        problem = f"unknown colour '0': it is not read as empty on a board that has {min(rivals)!r}"
        raise row.error(row.written.index("0"), problem)

    decided = []
    for row in lines:
        packed = "".join(row.written.split())
        if used >= set(row.written) and (reads_spaces or packed == row.written):
            decided.append(row)
        elif packed:
            decided.append(_Row(row.line, packed, b""))
    return [row for row in decided if row.written]


def _refuse_unread_rows(lines: list[_Row], rules: Rules, *, is_complete: bool) -> None:
    """Text can do no harm to a board that has all its rows. Any other may have lost one to it."""
    from puyodice.puyo._formats.prose import holds_no_row, is_mistyped_row

    spaced = any(row.cells and any(map(str.isspace, row.written)) for row in lines)
    for above, row in pairwise([None, *lines]):
        if row is None or row.cells:
            continue
        text = row.line.text
        is_suspect = not is_complete or is_mistyped_row(text, rules)
        # A NUL is a sign of UTF-16, in which no line looks like what it is.
        if "\0" in text or (is_suspect and not holds_no_row(text, rules, spaces_are_cells=spaced)):
            raise _why_no_row(row, rules)
        follows_row = above and above.cells and above.line.number + 1 == row.line.number
        if follows_row and not is_complete and text.strip().isdecimal():
            raise row.error(0, "this is no row; if it is the answer, give it a label such as =>")


def _why_no_row(row: _Row, rules: Rules) -> InputError:
    length = len(row.written)
    for cell, symbol in enumerate(row.written):
        if symbol not in written_codes(rules):
            advice = "".join(text for some, text in _ADVICE.items() if symbol in some)
            if length > rules.width + 1:
                advice = "; put a row on a line of its own, and remove other text"
            allowed = " ".join(symbols(rules).values())
            return row.error(cell, f"unknown colour {symbol!r}: expected one of {allowed}{advice}")
    problem = f"this row has {counted(length, 'cell')}, but the width is {rules.width}"
    if length < rules.width <= len(row.line.text.rstrip("\r\n")):
        problem += "; spaces are cells only if every row is that wide, and has no other empty cell"
    return row.error(min(length, rules.width), problem)


def _check_rows(rows: list[_Row], from_first: list[_Row], rules: Rules) -> None:
    """Text parts two boards. So do empty lines, but not in a complete one, or between all rows."""
    height, is_short = rules.height, len(rows) < rules.height
    for row, line in zip(rows[: height + 1], from_first, strict=False):
        if row is not line:
            joined = f", or remove line {line.line.number} if it is the same board"
            raise row.error(0, _SECOND_BOARD + joined * (len(rows) <= height))
    parted = [row for above, row in pairwise(rows) if row.line.number > above.line.number + 1]
    if len(rows) > height and rows[height] in parted:
        raise rows[height].error(0, _SECOND_BOARD)
    if len(rows) != height and 0 < len(parted) < len(rows) - 1:
        joined = ", or remove the empty line if it is the same board"
        raise parted[0].error(0, _SECOND_BOARD + joined * is_short)
    if len(rows) > height:
        raise rows[height].error(0, f"too many rows: expected {_shape(rules)}")
    if is_short and not any(rows[0].cells):
        raise rows[-1].error(
            rules.width,
            f"the board ends after {len(rows)} of {height} rows, and its first row is empty: "
            "the bottom seems cut off (give every row, or leave out all the empty ones)",
        )


def _shape(rules: Rules) -> str:
    return f"{counted(rules.height, 'row')} of {counted(rules.width, 'cell')}"
