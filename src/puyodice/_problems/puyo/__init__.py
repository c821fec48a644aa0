"""Puyo Puyo chains."""

from collections.abc import Iterator

from puyodice.puyo import Board
from puyodice.puyo.internal import read_board

read = read_board


def output(board: Board) -> Iterator[bytes]:
    yield b"%d\n" % board.chains()
