"""What both text formats share: lines, and how a message points at a place."""

from collections.abc import Iterator
from typing import NamedTuple

from puyodice._base.errors import InputError, brief


class Line(NamedTuple):
    number: int
    text: str

    def error(self, offset: int, problem: str) -> InputError:
        """An error at that offset from the start of the line."""
        if "\0" in self.text or "\ufffd" in self.text:
            problem += " (is the file saved as UTF-8?)"
        return InputError(f"line {self.number}, column {offset + 1}: {problem}")


def filled_lines(text: str | bytes, limit: int) -> Iterator[Line]:
    """The lines that hold more than blanks."""
    if not isinstance(text, str | bytes):
        raise InputError(f"the input must be text, not {brief(text)}")
    if len(text) > limit:
        raise InputError(f"the input is longer than the limit of {limit:,} characters")
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        if line and not line.isspace():
            yield Line(number, line)


def printable(text: str, keep: str = "") -> str:
    """Escape codes and invisible characters are shown, not obeyed, but for those in `keep`."""
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
