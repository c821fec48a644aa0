"""Reading a game from the judge's text."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from puyodice._base.errors import InputError, brief, counted
from puyodice._base.text import Line, filled_lines
from puyodice.dice._limits import CELL_LIMIT, MOVE_LIMIT, SIDE_LIMIT, TEXT_LIMIT

_HEADER = "N M x y K"
_WORD = re.compile(r"\S+")
_NUMBER = re.compile(r"([+-]?)0*([0-9]{1,18})")
_BYTE_VALUES = {str(value): value for value in range(CELL_LIMIT + 1)}


class Parsed(NamedTuple):
    cells: bytes
    columns: int
    position: tuple[int, int]
    moves: bytes


class _Record(NamedTuple):
    """Some words of a line, after the first `skipped`."""

    line: Line
    words: list[str]
    skipped: int = 0

    def error(self, word: int, problem: str) -> InputError:
        words = itertools.islice(_WORD.finditer(self.line.text), self.skipped + word, None)
        found = next(words, None)
        return self.line.error(found.start() if found else len(self.line.text.rstrip()), problem)

    def number(self, word: int, name: str, low: int, high: int, note: str = "") -> int:
        found = _NUMBER.fullmatch(self.words[word])
        if not found or not low <= (value := int(found[1] + found[2])) <= high:
            written = brief(self.words[word])
            raise self.error(word, f"{name} must be from {low} to {high:,}, not {written}{note}")
        return value

    def numbers(self, name: str, low: int, high: int) -> bytes:
        try:
            values = bytes(map(_BYTE_VALUES.__getitem__, self.words))
            if not values.translate(None, bytes(range(low, high + 1))):
                return values
        except KeyError:
            pass  # Either an error, or a form such as 07.
        return bytes(self.number(word, name, low, high) for word in range(len(self.words)))

    def expect(self, count: int, what: str) -> None:
        if len(self.words) != count:
            amount = "many" if len(self.words) > count else "few"
            raise self.error(
                min(count, len(self.words)),
                f"too {amount} numbers: {what} needs {count}, not {len(self.words):,}",
            )


def parse_game(text: str | bytes) -> Parsed:
    records: Iterator[_Record] = (
        _Record(line, line.text.split()) for line in filled_lines(text, TEXT_LIMIT)
    )
    header = _skip_heading(records)
    whole = None
    if len(header.words) > 5 and next(records, None) is None:
        whole, header = header, header._replace(words=header.words[:5])
    header.expect(5, f"the first line ({_HEADER})")

    rows = header.number(0, "N, the number of rows,", 1, SIDE_LIMIT)
    columns = header.number(1, "M, the number of columns,", 1, SIDE_LIMIT)
    off_map = ": the start is off the map"
    position = (
        header.number(2, "x, the row,", 0, rows - 1, off_map),
        header.number(3, "y, the column,", 0, columns - 1, off_map),
    )
    count = header.number(4, "K, the number of commands,", 0, MOVE_LIMIT)
    if whole:
        records = _split_into_rows(whole, rows, columns)

    last, cells, moves = header, bytearray(), bytearray()
    for row in range(rows):
        if (record := next(records, None)) is None:
            raise last.error(
                len(last.words), f"too few numbers: the map ends after {row} of {rows} rows"
            )
        record.expect(columns, f"row {row + 1} of the map")
        cells += record.numbers("a cell", 0, CELL_LIMIT)
        last = record
    for last in records:
        if len(moves) + len(last.words) > count:
            raise last.error(count - len(moves), f"too many numbers: K is {count:,}")
        moves += last.numbers("a command", 1, 4)
    if len(moves) < count:
        raise last.error(
            len(last.words),
            f"too few numbers: K is {count:,}, but the input ends after "
            + counted(len(moves), "command"),
        )
    return Parsed(bytes(cells), columns, position, bytes(moves))


def _skip_heading(records: Iterator[_Record]) -> _Record:
    """The first line that is mostly numbers, or that has no letter and so cannot be a heading."""
    first = None
    for record in records:
        first = first or record
        words = record.words[:16]
        numbers = sum(bool(_NUMBER.fullmatch(word)) for word in words)
        if words[0][0].isdigit() and not any(map(str.isalpha, "".join(words))):
            return record
        if numbers >= 4 and 2 * numbers > len(words):
            return record
    if first:
        raise first.error(0, f"expected five numbers, {_HEADER}")
    raise InputError(f"the input is empty: expected {_HEADER}, the map and the commands")


def _split_into_rows(whole: _Record, rows: int, columns: int) -> Iterator[_Record]:
    """A game that was typed on a single line."""
    edges = [*range(5, 5 + rows * columns + 1, columns), len(whole.words)]
    for start, stop in itertools.pairwise(edges):
        if words := whole.words[start:stop]:
            yield _Record(whole.line, words, start)
