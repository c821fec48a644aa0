"""Many boards at once, as the judge's text."""

from collections.abc import Callable

import numpy as np

from puyodice import puyo
from puyodice._base.arrays import Bytes
from puyodice._problems.judging import Block

_LETTERS = np.frombuffer(f".{puyo.BOJ.colors}".encode(), np.uint8)
_ANSWERS = [b"%d\n" % chains for chains in range(256)]


def random(seed: int, indices: range) -> Block:
    boards = puyo.random_boards(len(indices), seed=seed, start=indices.start, threads=1)
    return _block(boards, lambda place: f"random-{seed}-{indices[place]}")


def deep(seed: int, indices: range) -> Block:
    """Boards with chains of every length, which random ones almost never have."""
    start = indices.start
    boards = puyo.random_boards(len(indices), seed=seed, start=start, kind="deep", threads=1)
    return _block(boards, lambda place: f"deep-{seed}-{indices[place]}")


def _block(boards: Bytes, name: Callable[[int], str]) -> Block:
    count, height, width = boards.shape
    lines = np.full((count, height, width + 1), ord("\n"), np.uint8)
    lines[:, :, :width] = _LETTERS[boards]
    return Block(
        lines.reshape(count, -1).view(f"S{lines[0].size}").ravel().tolist(),
        [_ANSWERS[chains] for chains in puyo.chains(boards, threads=1).tolist()],
        lambda place: (name(place), puyo.Board(boards[place])),
    )
