"""Exit statuses, and messages on standard error."""

import os
import sys

from puyodice._base.text import printable

BAD_INPUT = 2
INTERRUPTED = 130
_BROKEN_PIPE = 141


def note(message: str) -> None:
    """One line, in which a file's name or content cannot act on the terminal."""
    print("puyodice:", printable(" ".join(message.split())), file=sys.stderr)


def broken_pipe() -> int:
    """The reader has left, so what is still buffered must go nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return _BROKEN_PIPE
