"""Reading a game from the judge's text."""

import itertools
import re
from typing import NamedTuple

from puyodice._base.errors import InputError, brief, counted
from puyodice._base.pasted import Pasted, stands_around
from puyodice._base.text import Line, Text
from puyodice.dice._limits import CELL_LIMIT, MOVE_LIMIT, SIDE_LIMIT, TEXT_LIMIT

_HEADER = "N M x y K"
_NUMBER = re.compile(r"([+-]?)0*([0-9]{1,18})")
_BYTE_VALUES = {str(value): value for value in range(CELL_LIMIT + 1)}
_LOOK_LIKE_DIGITS = "OoQDIliZzSsBg"


class Parsed(NamedTuple):
    cells: bytes
    columns: int
    position: tuple[int, int]
    moves: bytes


class _Words:
    """The words of one line after another."""

    def __init__(self, lines: Pasted) -> None:
        self._lines = lines
        self._load()

    def _load(self) -> None:
        self.line = self._lines.take()
        self._words, self._at = self.line.text.split(), 0

    def goes_on(self) -> bool:
        """Whether the line has another word."""
        ahead = self._lines.ahead
        if self._at == len(self._words) and ahead and ahead.number == self.line.number:
            self._load()
        return self._at < len(self._words)

    def next_line(self) -> bool:
        """Whether the data goes on."""
        ahead = self._lines.ahead
        if not ahead or (not ahead.text[0].isdigit() and stands_around(ahead, _could_be_numbers)):
            return False
        self._load()
        return True

    def error(self, problem: str) -> InputError:
        """At the next word, or else at the end of the line."""
        found = next(itertools.islice(re.finditer(r"\S+", self.line.text), self._at, None), None)
        return self.line.error(found.start() if found else len(self.line.text.rstrip()), problem)

    def number(self, name: str, low: int, high: int, note: str = "") -> int:
        found = _NUMBER.fullmatch(word := self._words[self._at])
        if not found or not low <= (value := int(found[1] + found[2])) <= high:
            why = note if found else ""
            raise self.error(f"{name} must be from {low} to {high:,}, not {brief(word)}{why}")
        self._at += 1
        return value

    def numbers(self, most: int, name: str, low: int, high: int) -> bytearray:
        """As many as the line has, up to `most`."""
        values, allowed = bytearray(), bytes(range(low, high + 1))
        while len(values) < most and self.goes_on():
            words = self._words[self._at : self._at + most - len(values)]
            try:
                plain = bytes(map(_BYTE_VALUES.__getitem__, words))
            except KeyError:  # Either an error, or a form such as 07.
                plain = b""
            if plain and not plain.translate(None, allowed):
                values += plain
                self._at += len(words)
            else:
                values.extend([self.number(name, low, high) for _ in words])
        return values


def parse_game(text: Text) -> tuple[Parsed, list[str]]:
    """The game, and notes on what was left out."""
    lines = Pasted(text, TEXT_LIMIT)
    lines.skip_heading(_could_be_header, f"five numbers, {_HEADER}, the map and the commands")
    words = _Words(lines)

    def header(name: str, low: int, high: int, note: str = "") -> int:
        if not words.goes_on():
            raise words.error(f"too few numbers: the first line ({_HEADER}) needs 5")
        return words.number(name, low, high, note)

    rows = header("N, the number of rows,", 1, SIDE_LIMIT)
    columns = header("M, the number of columns,", 1, SIDE_LIMIT)
    off_map = ": the start is off the map"
    position = (
        header("x, the row,", 0, rows - 1, off_map),
        header("y, the column,", 0, columns - 1, off_map),
    )
    count = header("K, the number of commands,", 0, MOVE_LIMIT)

    # A game may be typed on a single line, but only a whole one.
    overlong = None
    if words.goes_on():
        overlong = words.error(f"too many numbers: the first line ({_HEADER}) needs 5")
    cells = _read_map(words, rows, columns, overlong)
    moves = words.numbers(count, "a command", 1, 4)
    while len(moves) < count and words.next_line():
        if overlong:
            raise overlong
        moves += words.numbers(count - len(moves), "a command", 1, 4)
    if len(moves) < count:
        raise words.error(
            f"too few numbers: K is {count:,}, but the input ends after "
            + counted(len(moves), "command")
        )
    too_many = f"too many numbers: K is {count:,}"
    if words.goes_on():
        raise words.error(too_many)
    if extra := lines.skip_answer(_could_be_numbers, _begins_a_game, count):
        if _begins_a_game(extra.text) and not _continues_commands(extra, words.line):
            raise extra.error(0, "a second game begins here: give one at a time")
        raise extra.error(0, f"{too_many} (an answer needs a label, such as =>)")
    return Parsed(bytes(cells), columns, position, bytes(moves)), lines.notes


def _read_map(words: _Words, rows: int, columns: int, overlong: InputError | None) -> bytearray:
    cells = bytearray()
    for row in range(rows):
        if not (words.goes_on() if overlong else words.next_line()):
            short = words.error(f"too few numbers: the map ends after {row} of {rows} rows")
            raise overlong if overlong and words.next_line() else short
        cells += (values := words.numbers(columns, "a cell", 0, CELL_LIMIT))
        needs = f"numbers: row {row + 1} of the map needs {columns}"
        if len(values) < columns:
            short = words.error(f"too few {needs}, not {len(values):,}")
            raise overlong if overlong and words.next_line() else short
        if not overlong and words.goes_on():
            raise words.error(f"too many {needs}")
    return cells


def _begins_a_game(text: str) -> bool:
    """No answer begins like a header, since the first top face is always 0."""
    first = text.split(None, 5)[:5]
    return len(first) == 5 and all(map(str.isdecimal, first)) and bool(first[0].strip("0"))


def _continues_commands(line: Line, last: Line) -> bool:
    return line.number == last.number + 1 and set(line.text.split()) <= set("1234")


def _words_in(text: str) -> list[str]:
    """Runs of letters that cannot be slips for digits."""
    runs = re.findall(r"[^\W\d_]{2,}", text)
    return [run for run in runs if run.strip(_LOOK_LIKE_DIGITS)]


def _could_be_header(text: str) -> bool:
    """It is a number and no letter, or has several numbers and few words."""
    first = text.split(None, 16)[:16]
    text, numbers = " ".join(first), sum(bool(_NUMBER.fullmatch(word)) for word in first)
    if text[0].isdigit() and not any(map(str.isalpha, text)):
        return True
    if numbers >= 3 and 2 * numbers > len(first):
        return True
    # A date is one number, and a letter alone may be a slip for one.
    items = len(re.findall(r"\d+(?:[-/:.]\d+)*|\b[^\W\d]\b", text))
    return items >= 3 and items > 2 * len(_words_in(text)) and _has_a_digit(text)


def _could_be_numbers(text: str) -> bool:
    """It has digits, and no label stands before them."""
    label = re.split(r"\d", text, maxsplit=1)[0]
    is_label = re.search(r"[=-]+>|[→⇒]|\w\s*:|[^\0-\x7f]{2}|답", label) or _words_in(label)
    return not is_label and _has_a_digit(text)


def _has_a_digit(text: str) -> bool:
    return any(map(str.isdigit, text)) or all(
        len(w) == 1 and w in _LOOK_LIKE_DIGITS for w in text.split()
    )
