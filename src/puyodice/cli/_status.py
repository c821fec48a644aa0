"""Exit statuses, and messages on standard error."""

import os
import sys

BAD_INPUT = 2
INTERRUPTED = 130
_BROKEN_PIPE = 141


def note(message: str) -> None:
    """One line, in which a file's name or content cannot act on the terminal."""
    line = "".join(c if c.isprintable() else repr(c)[1:-1] for c in " ".join(message.split()))
    print(f"puyodice: {line}", file=sys.stderr)


def broken_pipe() -> int:
    """The reader has left, so what is still buffered must go nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return _BROKEN_PIPE
