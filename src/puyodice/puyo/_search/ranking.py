"""Choosing a move when only the next few pairs are known. docs/chains.md explains the method."""

import itertools
import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from puyodice._base.errors import whole_number
from puyodice._base.parallel import for_each_slice
from puyodice._base.seeds import checked_seed
from puyodice.puyo._board import Board, checked_board
from puyodice.puyo._pairs import Placement, Queue, checked_queue, pair_codes
from puyodice.puyo._search.beam import checked_placements
from puyodice.puyo._search.layers import ArrayBeam, Codes, KernelBeam, Layer, fits_kernel
from puyodice.puyo._search.weights import FOR_SCORE

_FUTURES, _WIDTH, _DEPTH = 16, 64, 8
_ARRAY_FUTURES, _ARRAY_WIDTH = 4, 4
_MOST_KNOWN = 40
_FAIRNESS = 128
_DISCOUNT = 0.985  # For each move of waiting. A search that knows its future is too bold.
_LARGEST_LAG = 1000
# The points that a unit of lag costs on a full board and on an open one, and the cells between.
_LAG_WHEN_FULL, _LAG_WHEN_OPEN, _OPEN_CELLS = 2, 25, 20
_LAG_AT_THE_END = 1 / 32  # Only to break ties.


def rank_moves(
    board: Board,
    known: Queue,
    *,
    seed: int = 0,
    threads: int | None = None,
    colors: int = 4,
    moves_left: int | None = None,
) -> list[tuple[Placement, float]]:
    """Every placement of the first of the `known` pairs with its value, best first.

    It plays for one chain of the highest score, and fires when waiting is worth less, or else
    within `moves_left` moves. A value is roughly in points; one that ends the game is the lowest.

    The pairs after `known` are sampled from `seed`, in the colours seen on the board and in
    `known`, and in further ones of the rules if those are fewer than `colors`.
    """
    rules = checked_board(board).rules
    pairs = checked_queue(known, rules)
    placements = checked_placements(board, pairs[0])
    codes = [pair_codes(pair, rules) for pair in pairs]
    palette = _palette(board, codes, whole_number("colors", colors, 1))
    depth, ends = max(_DEPTH, min(len(codes), _MOST_KNOWN)), False
    if moves_left is not None and whole_number("moves_left", moves_left, 1) <= depth:
        depth, ends = int(moves_left), True
    codes = codes[:depth]

    in_kernel = fits_kernel(rules)
    count = _FUTURES if in_kernel else _ARRAY_FUTURES
    futures = _futures(palette, count, depth - len(codes), checked_seed(seed))
    trunk = (
        KernelBeam(board, _WIDTH, FOR_SCORE, fairness=_FAIRNESS)
        if in_kernel
        else ArrayBeam(board, _ARRAY_WIDTH)
    )
    known_layers = [trunk.advance(pair) for pair in codes]
    cost = _LAG_AT_THE_END if ends else _cost_of_lag(board, depth)
    values = np.zeros((len(futures), 4 * rules.width), np.int64)

    def play_out(part: slice) -> None:
        beam = trunk.copy()
        layers = known_layers + [beam.advance(pair) for pair in futures[part.start]]
        values[part.start] = _values(layers, cost)[: 4 * rules.width]

    for_each_slice(play_out, len(futures), 1, threads)
    means = values.mean(axis=0).tolist()
    ranked = [(move, means[4 * move.column + move.rotation]) for move in placements]
    fatal = {move for move in placements if board.place(pairs[0], move).simulate().board.dead}
    ranked = [(move, min(means) - 1 if move in fatal else value) for move, value in ranked]
    return sorted(ranked, key=lambda entry: -entry[1])


def _palette(board: Board, known: Sequence[Codes], colors: int) -> list[int]:
    every = range(1, len(board.rules.colors) + 1)
    seen = {*np.asarray(board).tobytes(), *itertools.chain(*known)}.intersection(every)
    return sorted(every, key=lambda color: color not in seen)[: max(colors, len(seen))]


def _futures(palette: list[int], count: int, length: int, seed: int) -> list[tuple[Codes, ...]]:
    """Each turn deals the kinds of pair evenly among the futures, so that few of them suffice."""
    draw = random.Random(seed).random  # The one method that is the same in every Python.
    kinds = [(pivot, child) for pivot in palette for child in palette]

    def shuffled(pairs: list[Codes]) -> list[Codes]:
        return sorted(pairs, key=lambda _: draw())

    decks, extra = divmod(count, len(kinds))
    turns = [shuffled(decks * kinds + shuffled(kinds)[:extra]) for _ in range(length)]
    return list(zip(*turns, strict=True)) or [()]


def _cost_of_lag(board: Board, depth: int) -> int:
    """While the end is out of sight, a good board says more than the chains on the way to it."""
    room = np.count_nonzero(np.asarray(board) == 0) - 2 * depth
    return _LAG_WHEN_FULL + _LAG_WHEN_OPEN * min(max(int(room), 0), _OPEN_CELLS) // _OPEN_CELLS


def _values(layers: list[Layer], cost_of_lag: float) -> NDArray[np.int64]:
    """For each first action: the best chain that it leads to, less its lag behind the best board.

    Whole numbers keep the answer the same on every CPU.
    """
    scores = np.array([layer.scores for layer in layers], np.int64)
    kept = np.array([round(1024 * _DISCOUNT**wait) for wait in range(len(layers))])
    worth = np.array([layer.values for layer in layers], np.int64)
    lag = np.where(worth, worth.max(axis=1, keepdims=True) - worth, _LARGEST_LAG)
    lag = np.minimum(lag, _LARGEST_LAG)
    blended = (2 * lag[-1] + lag.sum(axis=0) // len(layers)) // 3
    return np.asarray((scores * kept[:, np.newaxis]).max(axis=0) // 1024 - cost_of_lag * blended, np.int64)
