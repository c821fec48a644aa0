"""Samples of the pairs to come, spread so evenly that few of them suffice."""

import itertools
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from puyodice.puyo._board import Board
from puyodice.puyo._search.beam import Codes

T = TypeVar("T")
Rollout = Sequence[Codes]


def palette_of(board: Board, known: Sequence[Codes], colors: int) -> list[int]:
    """The colours in sight, and further ones while those are fewer than `colors`."""
    every = range(1, len(board.rules.colors) + 1)
    seen = {*np.asarray(board).tobytes(), *itertools.chain(*known)}.intersection(every)
    return sorted(every, key=lambda color: color not in seen)[: max(colors, len(seen))]


def lifelike_rollouts(palette: list[int], count: int, length: int, seed: int) -> list[Rollout]:
    """With doubles and droughts, as in a game. Each turn deals every kind of pair equally often."""
    rng = random.Random(seed)
    kinds = [(pivot, child) for pivot in palette for child in palette]
    turns = [_shuffled(_dealt(kinds, count, rng), rng) for _ in range(length)]
    return list(zip(*turns, strict=True))


def steady_rollouts(palette: list[int], count: int, length: int, seed: int) -> list[Rollout]:
    """Every colour comes once before any comes again, so that luck hides little of a board."""
    rng = random.Random(seed)
    first_pairs = list(itertools.combinations(palette, min(2, len(palette))))
    rollouts: list[Rollout] = []
    for first_pair in _dealt(first_pairs, count, rng):
        others = _shuffled((color for color in palette if color not in first_pair), rng)
        puyos = [*first_pair, *others, *_dealt(palette, 2 * length, rng)]
        rollouts.append([(puyos[2 * turn], puyos[2 * turn + 1]) for turn in range(length)])
    return rollouts


def _dealt(deck: Sequence[T], count: int, rng: random.Random) -> list[T]:
    return [card for _ in range(0, count, len(deck)) for card in _shuffled(deck, rng)][:count]


def _shuffled(items: Iterable[T], rng: random.Random) -> list[T]:
    return sorted(items, key=lambda _: rng.random())  # Only random() is the same in every Python.
