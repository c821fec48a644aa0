"""What is asked of a process, and what came of it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

Limit = Literal["time", "output", "error output", "memory"]


class Command(NamedTuple):
    words: Sequence[str]
    folder: Path | None = None
    environment: Mapping[str, str] = {}
    """What to add to the checker's own."""
    stack: int | None = None
    """In bytes, instead of what the checker has."""
    memory: int | None = None
    """In bytes, instead of `MAX_MEMORY`."""
    probe: Sequence[str] = ()
    """Of a build: words that fail only if the compiler itself does not work."""
    shallow: "Command | None" = None
    """The same with a small stack, which a recursion without end fills at once."""
    warm: "Callable[[Callable[[Command], Run]], WarmStart | None] | None" = None
    """Given a way to run a compiler, makes a server for the built program, if one suits it."""


class WarmStart(NamedTuple):
    server: Command
    cases: int
    """How many cases one server may run."""
    in_batches: bool = False
    fails_alike: bool = True
    """Whether a hint may rest on a failure. Not where a fault reads whatever lies in memory."""


class Run(NamedTuple):
    status: int
    exceeded: Limit | None
    stdout: bytes
    stderr: bytes
    seconds: float
    read_input: bool
    left_children: bool
    peak_memory: int = 0
    """The most bytes that a fresh run was seen to hold."""
