"""The one rule for what stands round an input that was pasted from a post.

A line that could be mistyped data is never skipped. Headings, fences, labels and the answer that
follows a label are. Each format says which lines could be its data.
"""

import re
from collections.abc import Callable, Iterator

from puyodice._base.errors import InputError
from puyodice._base.text import Line, Text, filled_lines

MOST_LINES_AROUND = 100

_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})\s*(?:[A-Za-z][\w+#-]*)?\s*")
_NUMBERS = re.compile(r"[\s0-9]+")


class Pasted:
    """The lines of an input, with one to look ahead at, and a record of those left out."""

    def __init__(self, text: Text, limit: int) -> None:
        self._lines = filled_lines(text, limit)
        self._left_out: list[list[int]] = []
        self._is_leaving_out = False
        self.ahead = next(self._lines, None)

    def take(self) -> Line:
        line, self.ahead = self.ahead, next(self._lines, None)
        assert line
        self._is_leaving_out = False
        return line

    def rest_of(self, line: Line) -> Iterator[Line]:
        """The further parts of a very long line."""
        while self.ahead and self.ahead.number == line.number:
            yield self.take()

    def skip_heading(self, could_be_data: Callable[[str], bool], expected: str) -> None:
        """Afterwards the first line of data is ahead."""
        if not (first := self.ahead):
            raise InputError(f"the input is empty: expected {expected}")
        for _ in range(MOST_LINES_AROUND + 1):
            if not self.ahead:
                raise first.error(0, f"expected {expected}")
            if not stands_around(self.ahead, could_be_data):
                return
            heading = self._leave_out()
            if self.ahead and self.ahead.number == heading.number:
                raise heading.error(0, f"expected {expected}; this is too long for a heading")
        raise first.error(
            0, f"expected {expected}; at most {MOST_LINES_AROUND} lines may come before the data"
        )

    def skip_answer(
        self, could_be_data: Callable[[str], bool], is_case: Callable[[str], bool], longest: int
    ) -> Line | None:
        """Skips what follows the data, and returns the first line that may not be skipped.

        An answer is numbers below a label, unless they begin another case, on `longest` lines.
        """
        labelled = False
        for _ in range(MOST_LINES_AROUND + longest):
            if not (line := self.ahead):
                return None
            is_answer = labelled and _NUMBERS.fullmatch(line.text) and not is_case(line.text)
            if not is_answer and not stands_around(line, could_be_data):
                return line
            labelled = True
            self._leave_out()
        if self.ahead:
            raise self.ahead.error(0, "too many lines come after the data")
        return None

    def _leave_out(self) -> Line:
        goes_on = self._is_leaving_out
        line = self.take()
        self._is_leaving_out = True
        if goes_on:
            self._left_out[-1][1] = line.number
        else:
            self._left_out.append([line.number, line.number])
        return line

    @property
    def notes(self) -> list[str]:
        ranges = [f"{low}-{high}" if high > low else f"{low}" for low, high in self._left_out]
        several = len(ranges) > 1 or any(high > low for low, high in self._left_out)
        return [f"left out line{'s' * several} {', '.join(ranges)}"] if ranges else []


def stands_around(line: Line, could_be_data: Callable[[str], bool]) -> bool:
    # A NUL is a sign of UTF-16, in which no line looks like what it is.
    return "\0" not in line.text and bool(
        _FENCE.fullmatch(line.text) or not could_be_data(line.text)
    )
