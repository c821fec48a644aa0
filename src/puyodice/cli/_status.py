"""Exit statuses, the standard streams, and messages on standard error."""

import io
import os
import sys

from puyodice._base.errors import InputError
from puyodice._base.text import printable

BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141


def prepare_streams() -> None:
    """Afterwards every write either is whole or raises, and notes never join the results."""
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    if sys.stdout is None:
        raise InputError("standard output is closed")
    if isinstance(out := sys.stdout, io.TextIOWrapper):
        out.reconfigure(errors="backslashreplace")
        if isinstance(out.buffer, io.RawIOBase):  # Unbuffered, it would not notice a short write.
            whole = io.BufferedWriter(out.buffer)
            sys.stdout = io.TextIOWrapper(whole, out.encoding, out.errors, line_buffering=True)


def close_streams() -> None:
    """What cannot be written must go nowhere, or Python would try again and exit with 120."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def note(message: str) -> None:
    """One line, in which a file's name or content cannot act on the terminal."""
    print("puyodice:", printable(" ".join(message.split())), file=sys.stderr)
