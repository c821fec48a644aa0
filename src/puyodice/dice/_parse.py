"""Reading a game from the judge's text."""

import itertools
import re
from collections.abc import Callable
from typing import NamedTuple

from puyodice._base.errors import InputError, brief, counted
from puyodice._base.pasted import DATE, MOST_LINES_AROUND, fence_language, left_out, no_data
from puyodice._base.text import Line, Text, filled_lines
from puyodice.dice._limits import CELL_LIMIT, MOVE_LIMIT, SIDE_LIMIT, TEXT_LIMIT

_HEADER = "N M x y K"
_EXPECTED = f"five numbers, {_HEADER}, the map and the commands"
_NUMBER = re.compile(r"([+-]?)0*([0-9]{1,18})")
_BYTE_VALUES = {str(value): value for value in range(CELL_LIMIT + 1)}
_LOOK_LIKE_DIGITS = "OoQDIliZzSsBg"


class Parsed(NamedTuple):
    cells: bytes
    columns: int
    position: tuple[int, int]
    moves: bytes


class _Words:
    """The words of one line after another, with a line to look ahead at."""

    line: Line

    def __init__(self, text: Text) -> None:
        self._lines = filled_lines(text, TEXT_LIMIT)
        self.ahead = next(self._lines, None)

    def take_line(self) -> Line:
        assert self.ahead
        self.line, self.ahead = self.ahead, next(self._lines, None)
        self._words, self._at = self.line.text.split(), 0
        return self.line

    def goes_on(self) -> bool:
        """Whether the line has another word."""
        if self._at == len(self._words) and self.ahead and self.ahead.number == self.line.number:
            self.take_line()
        return self._at < len(self._words)

    def next_line(self) -> bool:
        """Whether the data goes on."""
        return bool(self.ahead and _could_be_numbers(self.ahead.text) and self.take_line())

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


def parse_game(text: Text, count_rolls: Callable[[Parsed], int]) -> tuple[Parsed, list[str]]:
    """The game, and notes on what was left out."""
    words = _Words(text)
    heading = _skip_heading(words)
    words.take_line()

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
    if words.goes_on():
        raise words.error(f"too many numbers: K is {count:,}")
    game = Parsed(bytes(cells), columns, position, bytes(moves))
    return game, left_out(heading, _skip_answer(words, game, count_rolls))


def _skip_heading(words: _Words) -> list[Line]:
    lines: list[Line] = []
    while words.ahead and not _could_hold_header(words.ahead.text):
        lines.append(line := words.take_line())
        if words.ahead and words.ahead.number == line.number:
            raise no_data(line, f"{_EXPECTED}; this is too long for a heading")
        if len(lines) > MOST_LINES_AROUND:
            raise no_data(
                lines[0], f"{_EXPECTED}; at most {MOST_LINES_AROUND} lines may come first"
            )
    if not words.ahead:
        raise no_data(lines[0] if lines else None, _EXPECTED)
    return lines


def _skip_answer(words: _Words, game: Parsed, count_rolls: Callable[[Parsed], int]) -> list[Line]:
    """The first and last line after the game. Numbers there need a label, or must fit its rolls."""
    end, first, count = words.line, words.ahead, len(game.moves)
    if not first:
        return []
    too_many = (
        f"too many numbers: K is {count:,} (an answer needs a label such as =>, "
        "or an empty line and then a line for each roll)"
    )
    if first.number > end.number + 1 and first.text.strip().isdecimal():
        rolls, bare = count_rolls(game), 0
        while bare <= rolls and words.ahead and words.ahead.text.strip().isdecimal():
            words.take_line()
            bare += 1
        if bare != rolls:
            raise first.error(0, too_many)
    is_labelled = False
    for _ in range(MOST_LINES_AROUND + count + 1):
        if not (line := words.ahead):
            return [first, words.line]
        if _begins_a_game(line.text) and not _continues_commands(line, end):
            raise line.error(0, "a second game begins here: give one at a time")
        if _could_be_numbers(line.text) and not (is_labelled and _is_numbers(line.text)):
            raise line.error(0, too_many)
        is_labelled = True
        words.take_line()
    raise words.line.error(0, "too many lines come after the data")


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


def _is_numbers(text: str) -> bool:
    return all(map(str.isdecimal, text.split()))


def _could_hold_header(text: str) -> bool:
    """Without its header, a map's first row could pass for one. So a heading must hold none."""
    text = text.strip()
    if "\0" in text or (text[0].isdigit() and not any(map(str.isalpha, text))):
        return not re.fullmatch(r"\d{1,3}[.)]", text)
    text = re.sub(DATE, "", text)
    found = [int(digits[-9:]) for digits in re.findall(r"\d+", text)]
    if any(x < n and y < m for n, m, x, y in zip(*(found[i:-1] for i in range(4)), strict=False)):
        return True
    # A mistyped one has several numbers and few words.
    first = text.split(None, 16)[:16]
    text, numbers = " ".join(first), sum(bool(_NUMBER.fullmatch(word)) for word in first)
    if numbers >= 3 and 2 * numbers > len(first):
        return True
    # A time is one number, and a letter alone may be a slip for one.
    items = len(re.findall(r"\d+(?:[-/:.]\d+)*|\b[^\W\d]\b", text))
    return items >= 3 and items > 2 * len(_words_in(text)) and _has_a_digit(text)


def _could_be_numbers(text: str) -> bool:
    """It has digits, and no label stands before them."""
    if text[0].isdigit() or "\0" in text:  # A NUL is a sign of UTF-16.
        return True
    label = re.split(r"\d", text, maxsplit=1)[0]
    is_label = re.search(r"[=-]+>|[→⇒]|\w\s*:|[^\0-\x7f]{2}|답", label) or _words_in(label)
    return not is_label and _has_a_digit(text) and fence_language(text) is None


def _has_a_digit(text: str) -> bool:
    return any(map(str.isdigit, text)) or all(
        len(w) == 1 and w in _LOOK_LIKE_DIGITS for w in text.split()
    )
