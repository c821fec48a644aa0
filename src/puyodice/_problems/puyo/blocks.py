"""Many boards at once, as the judge's text."""

from collections.abc import Callable, Iterator

import numpy as np

from puyodice import puyo
from puyodice._base.arrays import Bytes
from puyodice._base.language import Message
from puyodice._problems.judging import Block, InputSpace

_LETTERS = np.frombuffer(f".{puyo.BOJ.colors}".encode(), np.uint8)
_ANSWERS = [b"%d\n" % chains for chains in range(256)]
# Width, height and colours. Tall, wide and colourful ones take turns, since faults differ so.
_SPACES = (
    *((2, 2, 2), (6, 1, 2), (4, 4, 1), (1, 8, 2), (2, 4, 2), (3, 3, 2), (6, 1, 5), (1, 12, 2)),
    *((2, 4, 3), (6, 2, 2), (3, 4, 2), (3, 3, 3), (3, 5, 2), (2, 8, 2), (4, 4, 2), (3, 4, 3)),
    *((6, 3, 2), (4, 5, 2), (3, 5, 3), (4, 4, 3), (6, 4, 2), (4, 5, 3), (5, 5, 3)),
)


def random(seed: int, indices: range) -> Block:
    boards = puyo.random_boards(len(indices), seed=seed, start=indices.start, threads=1)
    return _block(boards, lambda place: f"random-{seed}-{indices[place]}")


def deep(seed: int, indices: range) -> Block:
    """Boards with chains of every length, which random ones almost never have."""
    start = indices.start
    boards = puyo.random_boards(len(indices), seed=seed, start=start, kind="deep", threads=1)
    return _block(boards, lambda place: f"deep-{seed}-{indices[place]}")


def spaces() -> Iterator[InputSpace]:
    return (_space(*size) for size in _SPACES)


def _space(width: int, height: int, colors: int) -> InputSpace:
    size = {"width": width, "height": height, "colors": colors}
    windows = [
        puyo.all_boards(width=width, height=height, colors=colors, rules=puyo.BOJ, column=column)
        for column in range(puyo.BOJ.width - width + 1)
    ]
    each = windows[0].size

    def block(part: range) -> Block:
        boards = [
            windows[column][max(part.start - column * each, 0) : part.stop - column * each]
            for column in range(part.start // each, part[-1] // each + 1)
        ]
        return _block(
            np.concatenate(boards), lambda at: f"all-{width}x{height}-{colors}-{part[at]}"
        )

    description = Message(
        "every board within {width}x{height} of {count} colour ({letters}), at each column",
        "every board within {width}x{height} of {count} colours ({letters}), at each column",
        width=width,
        height=height,
        count=colors,
        letters=", ".join(puyo.BOJ.colors[:colors]),
    )
    return InputSpace(size, each * len(windows), description, block)


def _block(boards: Bytes, name: Callable[[int], str]) -> Block:
    count, height, width = boards.shape
    lines = np.full((count, height, width + 1), ord("\n"), np.uint8)
    lines[:, :, :width] = _LETTERS[boards]
    return Block(
        lines.reshape(count, -1).view(f"S{lines[0].size}").ravel().tolist(),
        [_ANSWERS[chains] for chains in puyo.chains(boards, threads=1).tolist()],
        lambda place: (name(place), puyo.Board(boards[place])),
    )
