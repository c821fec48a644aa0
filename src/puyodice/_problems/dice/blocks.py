"""Many games at once, as the judge's text."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from puyodice import dice
from puyodice._base.language import Message
from puyodice._core import judge_text
from puyodice._core.dice import random_games
from puyodice._problems.case import Case
from puyodice._problems.dice.limits import COMMANDS, SIDE
from puyodice._problems.judging import Block, InputSpace
from puyodice.dice.internal import game_of

# Rows, columns and moves. A number needs three rolls to come from the map to the top.
_SPACES = (
    *((1, 1, 3), (1, 2, 3), (2, 2, 3), (1, 4, 4), (4, 1, 4), (2, 2, 5), (2, 3, 4), (3, 2, 4)),
    *((2, 2, 6), (3, 3, 4), (2, 3, 6), (3, 2, 6), (2, 2, 8), (3, 3, 6), (2, 2, 10), (3, 3, 8)),
    *((3, 3, 10), (3, 3, 12), (3, 3, 14)),
)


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


def spaces() -> Iterator[InputSpace]:
    return (_space(*size) for size in _SPACES)


def _space(rows: int, columns: int, moves: int) -> InputSpace:
    """No two cells have the same number, so the output tells where each number came from."""
    grids = map(bytes, product(*((0, cell + 1) for cell in range(rows * columns))))
    maps = [
        (grid, divmod(at, columns)) for grid in grids for at, cell in enumerate(grid) if not cell
    ]
    walks = dice.all_walks(moves)

    def block(part: range) -> Block:
        first = part.start // len(maps)
        padded = walks[first : part[-1] // len(maps) + 1]
        played = [walk.tobytes().strip(b"\0") for walk in padded]
        games = [(*maps[index % len(maps)], played[index // len(maps) - first]) for index in part]
        texts = [
            judge_text.of_game(rows, columns, row, column, len(walk), grid, walk)
            for grid, (row, column), walk in games
        ]

        def named(at: int) -> tuple[str, Case]:
            grid, start, walk = games[at]
            return f"all-{rows}x{columns}-{part[at]}", game_of(
                grid, columns, start, walk, dice.Die()
            )

        return Block([text for text, _ in texts], [answer for _, answer in texts], named)

    description = Message(
        "every game of up to {moves} commands on a {rows}x{columns} map whose nth cell is 0 or n",
        rows=rows,
        columns=columns,
        moves=moves,
    )
    size = {"rows": rows, "columns": columns, "moves": moves}
    return InputSpace(size, len(maps) * walks.size, description, block, exact=("rows", "columns"))
