"""Dice rolling."""

from collections.abc import Iterator

from puyodice._base.parts import in_parts
from puyodice.dice import Game
from puyodice.dice.internal import read_game

read = read_game


def output(game: Game) -> Iterator[bytes]:
    lines = [b"%d\n" % face for face in range(256)]
    for tops in in_parts(game.run().tops):
        yield b"".join(map(lines.__getitem__, tops))
