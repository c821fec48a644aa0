"""Text as lines, read a block at a time, and how a message points at a place in it."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from puyodice._base.errors import InputError, brief

Text = str | bytes | BinaryIO

_BLOCK = 1 << 16
_MOST_BLANKS = 1 << 20


class Line(NamedTuple):
    """A line, or of a very long one some whole words, which begin at `start`."""

    number: int
    text: str
    start: int = 0

    def error(self, offset: int, problem: str) -> InputError:
        """An error at that offset in `text`."""
        if "\0" in self.text or "\ufffd" in self.text:
            problem += " (is the file saved as UTF-8?)"
        return InputError(f"line {self.number}, column {self.start + offset + 1}: {problem}")


def _checked(text: object, limit: int) -> str | bytes:
    if not isinstance(text, str | bytes):
        raise InputError(f"the input must be text, not {brief(text)}")
    if len(text) > limit:
        raise _too_long(limit)
    return text


def filled_lines(text: Text, limit: int, width: int | None = None) -> Iterator[Line]:
    """The lines that hold more than blanks, or just `width` of them. They are read when needed."""
    number, start, rest, blanks = 1, 0, "", 0
    for block in _blocks(text, limit):
        blanks = blanks + len(block) if block.isspace() else 0
        if blanks > _MOST_BLANKS:
            raise InputError(f"line {number}: more than {_MOST_BLANKS:,} blanks in a row")
        lines = (rest + block).splitlines(keepends=True)
        # The last line may go on, if only with the LF of a CRLF.
        rest = lines.pop() if block and not block.endswith("\n") else ""
        for line in lines:
            if not line.isspace() or (len(line.rstrip("\r\n")) == width and not start):
                yield Line(number, line, start)
            number, start = number + 1, 0
        if len(rest) > _BLOCK:
            cut = len(rest) - (1 if rest[-1].isspace() else len(rest.rsplit(None, 1)[-1]))
            if not cut:
                raise Line(number, rest, start).error(0, f"{brief(rest)} is far too long a word")
            if not rest[:cut].isspace():
                yield Line(number, rest[:cut], start)
            start, rest = start + cut, rest[cut:]


def _blocks(text: Text, limit: int) -> Iterator[str]:
    """Ends with an empty block."""
    parts: Iterator[str | bytes]
    if isinstance(text, io.BufferedIOBase):
        parts = iter(lambda: text.read1(_BLOCK), b"")
    else:
        whole = _checked(text, limit)
        parts = (whole[at : at + _BLOCK] for at in range(0, len(whole), _BLOCK))
    decoder, length, begun = codecs.getincrementaldecoder("utf-8")(errors="replace"), 0, False
    for part in parts:
        block = part if isinstance(part, str) else decoder.decode(part)
        if block and not begun:
            block, begun = block.removeprefix("\ufeff"), True
        if block:
            yield block
        if (length := length + len(part)) > limit:
            raise _too_long(limit)
    if last := decoder.decode(b"", final=True):
        yield last
    yield ""


def _too_long(limit: int) -> InputError:
    return InputError(f"the input is longer than the limit of {limit:,} characters")


def printable(text: str, keep: str = "") -> str:
    """Escape codes and invisible characters are shown, not obeyed, but for those in `keep`."""
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
