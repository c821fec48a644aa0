"""Reading the FILE argument."""

import sys
from typing import TYPE_CHECKING

from puyodice._errors import InputError, counted
from puyodice.cli._status import note

if TYPE_CHECKING:
    from puyodice.dice import Game
    from puyodice.puyo import Board, Rules

_BLOCK = 1 << 20


def named_rules(name: str) -> "Rules":
    from puyodice.puyo import BOJ, TSU

    return {"boj": BOJ, "tsu": TSU}[name]


def is_url(file: str) -> bool:
    return file.lower().startswith(("http://", "https://"))


def _read(file: str, limit: int) -> bytes:
    """At most a block more than `limit`, so that an endless input is refused quickly."""
    if file == "-" and sys.stdin is None:
        raise InputError("standard input is closed: name a file")
    # Not pathlib, which is slow to import.
    with open(sys.stdin.fileno() if file == "-" else file, "rb", 0, closefd=file != "-") as stream:
        content = bytearray()
        while len(content) <= limit and (block := stream.read(_BLOCK)):
            content += block
    return bytes(content)


def read_board(file: str, rules: str | None, settle: bool, default: str = "boj") -> "Board":
    from puyodice.puyo import Board
    from puyodice.puyo._parse import TEXT_LIMIT, parse_cells

    if is_url(file):
        return Board.from_url(file, rules=named_rules(rules) if rules else None, settle=settle)
    chosen = named_rules(rules or default)
    cells, assumed = parse_cells(_read(file, TEXT_LIMIT), chosen, settle)
    if assumed:
        note(f"assumed {counted(assumed, 'empty row')} above the board")
    return Board._of(cells, chosen, settle=settle)


def read_game(file: str) -> "Game":
    from puyodice.dice import Game
    from puyodice.dice._limits import TEXT_LIMIT

    return Game.parse(_read(file, TEXT_LIMIT))
