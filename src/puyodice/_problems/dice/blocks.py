"""Many games at once, as the judge's text."""

import numpy as np

from puyodice import dice
from puyodice._core import judge_text
from puyodice._core.dice import random_games
from puyodice._problems.case import Case
from puyodice._problems.dice.limits import COMMANDS, SIDE
from puyodice._problems.judging import Block


def random(seed: int, indices: range) -> Block:
    """One game at a time, since few have the same size."""
    sizes = np.empty((len(indices), 3), np.int64)
    random_games.game_sizes(seed, indices.start, len(indices), sizes)
    index, most, start = bytearray(8), np.int64(COMMANDS).tobytes(), bytearray(16)
    number, place = memoryview(index).cast("Q"), memoryview(start).cast("q")
    grid, moves = bytearray(SIDE * SIDE), bytearray(COMMANDS)
    inputs, answers = [], []
    for number[0], rows, columns, length in zip(indices, *sizes.T.tolist(), strict=True):
        random_games.games(seed, 1, rows, columns, length, index, most, grid, start, moves)
        text, answer = judge_text.of_game(rows, columns, place[0], place[1], length, grid, moves)
        inputs.append(text)
        answers.append(answer)

    def named(at: int) -> tuple[str, Case]:
        return f"random-{seed}-{indices[at]}", dice.random_game(seed=seed, index=indices[at])

    return Block(inputs, answers, named)
