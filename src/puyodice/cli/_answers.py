"""The judge's output, as bytes, so that lines end alike on every platform."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puyodice.dice import Game
    from puyodice.puyo import Board

_LINES_AT_ONCE = 1 << 16


def print_chains(board: "Board") -> None:
    sys.stdout.buffer.write(b"%d\n" % board.chains())


def print_tops(game: "Game") -> None:
    tops, lines = game.run().tops, [b"%d\n" % face for face in range(256)]
    for start in range(0, len(tops), _LINES_AT_ONCE):
        sys.stdout.buffer.write(
            b"".join(map(lines.__getitem__, tops[start : start + _LINES_AT_ONCE]))
        )
