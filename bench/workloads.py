"""The boards and games that are timed. They come from NumPy's generator, not from puyodice's."""

import functools
import zlib

import numpy as np
from native import plain_chains

from puyodice import puyo

BOARDS = 65_536
COLORS = 4


def full(rng: np.random.Generator, count: int = BOARDS) -> np.ndarray:
    return rng.integers(1, COLORS + 1, (count, 12, 6), np.uint8)


def ragged(rng: np.random.Generator, count: int = BOARDS) -> np.ndarray:
    heights = rng.integers(0, 13, (count, 1, 6))
    return full(rng, count) * (np.arange(12)[:, None] >= 12 - heights)


def long(rng: np.random.Generator, count: int = BOARDS) -> np.ndarray:
    """Hill-climb a sixteenth of the boards, then repeat them with colours renamed."""
    boards = full(rng, -(-count // 16))
    best, each = plain_chains(boards), np.arange(len(boards))
    for _ in range(150):
        trial = boards.copy()
        colors = rng.integers(1, COLORS + 1, len(each))
        trial.reshape(-1, 72)[each, rng.integers(0, 72, len(each))] = colors
        counts = plain_chains(trial)
        keep = counts >= best
        boards[keep], best[keep] = trial[keep], counts[keep]
    renamed = [
        np.append(0, rng.permutation(COLORS) + 1).astype(np.uint8)[boards] for _ in range(16)
    ]
    return rng.permutation(np.concatenate(renamed))[:count]


@functools.cache
def for_chains() -> list[np.ndarray]:
    return [make(np.random.default_rng(0)) for make in (ragged, full, long)]


def checksum() -> int:
    """Of the chain counts of those boards. A speed-up must not change it."""
    counts = np.concatenate([puyo.chains(boards) for boards in for_chains()])
    return zlib.crc32(counts.astype(np.uint8).tobytes())


def mid_game(rng: np.random.Generator, count: int = 4096) -> np.ndarray:
    """Stable Tsu boards of 36 puyos, from random moves that pop nothing. All 22 placements fit."""
    boards = np.zeros((1, 13, 6), np.uint8)
    for _ in range(18):
        quiet = []
        for group in np.array_split(boards, min(len(boards), 16)):
            children = puyo.expand(group, "".join(rng.choice(list("RGBP"), 2)), rules=puyo.TSU)
            quiet.append(
                children.boards[(children.chains == 0) & ~children.boards[:, 2].any(axis=1)]
            )
        boards = rng.permutation(np.concatenate(quiet))[:count]
    return boards


def in_play(
    rng: np.random.Generator, count: int = 4096
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Boards, pairs and actions, drawn from all the moves of games of random legal play."""
    boards = np.zeros((count // 8, 13, 6), np.uint8)
    queues, seen = puyo.game_pairs(rng.integers(0, 65_536, len(boards))), []
    for turn in range(128):
        masks = puyo.legal(boards, rules=puyo.TSU)
        seen.append((boards, queues[:, turn], (rng.random(masks.shape) * masks).argmax(axis=1)))
        moved = puyo.step(*seen[-1], rules=puyo.TSU)
        boards, queues = moved.boards[~moved.dead], queues[~moved.dead]
    every = [np.concatenate(arrays) for arrays in zip(*seen, strict=True)]
    chosen = rng.choice(len(every[0]), count, replace=False)
    return every[0][chosen], every[1][chosen], every[2][chosen]


def small(rng: np.random.Generator, count: int = BOARDS) -> np.ndarray:
    """A uniform sample of the settled 4 x 4 boards with 3 colours."""
    heights = rng.choice(5, (count, 1, 4), p=3.0 ** np.arange(5) / 121)
    return rng.integers(1, 4, (count, 4, 4), np.uint8) * (np.arange(4)[:, None] >= 4 - heights)


def games(rng: np.random.Generator, count: int = 4096) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """20 x 20 maps with 1,000 random moves each."""
    grids = rng.integers(0, 10, (count, 20, 20), np.uint8)
    starts = rng.integers(0, 20, (count, 2), np.int64)
    grids[np.arange(count), starts[:, 0], starts[:, 1]] = 0
    return grids, starts, rng.integers(1, 5, (count, 1000), np.uint8)


def map_to_clear(rng: np.random.Generator) -> tuple[np.ndarray, tuple[int, int]]:
    """A 4 x 4 map with 9 cells of 1 to 9, and a start on one of the others."""
    grid, (start, *cells) = np.zeros(16, np.uint8), rng.permutation(16)
    grid[cells[:9]] = rng.integers(1, 10, 9)
    return grid.reshape(4, 4), divmod(int(start), 4)
