"""Reading the FILE argument."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, BinaryIO, TypeVar

from puyodice._base.errors import InputError
from puyodice.cli._status import note

if TYPE_CHECKING:
    from puyodice.dice import Game
    from puyodice.puyo import Board, Rules

T = TypeVar("T")


def named_rules(name: str) -> "Rules":
    from puyodice.puyo import BOJ, TSU

    return {"boj": BOJ, "tsu": TSU}[name]


def is_url(file: str) -> bool:
    return file.lower().startswith(("http://", "https://"))


def read_file(file: str, read: Callable[[BinaryIO], tuple[T, Sequence[str]]]) -> T:
    """What `read` makes of a file or of "-". Its notes go to standard error."""
    if file == "-" and sys.stdin is None:
        raise InputError("standard input is closed: name a file")
    # Not pathlib, which is slow to import.
    with open(sys.stdin.fileno() if file == "-" else file, "rb", closefd=file != "-") as stream:
        value, notes = read(stream)
    for line in notes:
        note(line)
    return value


def read_board(file: str, rules: str | None, settle: bool, default: str = "boj") -> "Board":
    from puyodice.puyo import Board, internal

    if is_url(file):
        return Board.from_url(file, rules=named_rules(rules) if rules else None, settle=settle)
    chosen = named_rules(rules or default)
    return read_file(file, lambda stream: internal.read_board(stream, chosen, settle))


def read_game(file: str) -> "Game":
    from puyodice.dice import internal

    return read_file(file, internal.read_game)
