"""A beam search, one pair at a time: in the kernel where the rules fit it, and else in NumPy."""

import copy
import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puyodice._base.arrays import Bytes
from puyodice._base.errors import InputError
from puyodice._base.parallel import for_each_slice
from puyodice._core.puyo import beam as native
from puyodice._core.puyo.beam import ORIGIN_RADIX
from puyodice.puyo._board import Board
from puyodice.puyo._moves import expand, hashes
from puyodice.puyo._rules import Rules, engine_for
from puyodice.puyo._search.weights import Weights
from puyodice.puyo._triggers import potential

Evaluate = Callable[[Bytes], ArrayLike]
Codes = tuple[int, int]

_MOST_KEYS = 3
_ANY_KEYS, _ANY_ROOM = bytes([_MOST_KEYS] * 5), 255
_SHORTLISTED = 5  # For each board that is kept.
_BLOCKS_TO_EXPAND, _BLOCKS_TO_APPRAISE = 32, 128  # On one thread at a time.


class Fired(NamedTuple):
    """A chain that the player survives. An origin is `parent * ORIGIN_RADIX + action`."""

    chains: int
    score: int
    origin: int


class Layer(NamedTuple):
    """What one pair led to. `scores` and `values` are the best for each first action, or 0."""

    fired: Fired
    scores: Sequence[int]
    values: Sequence[int]
    origins: Sequence[int]  # Of the boards that were kept.
    leader: int  # The best of them.


def fits_kernel(rules: Rules) -> bool:
    return engine_for(rules).fits_kernel


def room_on(board: Board) -> int:
    return int(np.count_nonzero(np.asarray(board) == 0))


class KernelBeam:
    """If `queue` is all that will come, a trigger counts only while its puyos are to come.

    `fairness`, in 256ths, keeps the lines of weaker first moves in the beam.
    """

    def __init__(
        self,
        board: Board,
        width: int,
        weights: Weights,
        *,
        queue: Sequence[Codes] | None = None,
        fairness: int = 0,
        threads: int | None = 1,
    ) -> None:
        engine = engine_for(board.rules)
        if engine.backend == "flood":  # The answer must not depend on the back end.
            engine = engine_for(board.rules, "portable")
        shortlist = _SHORTLISTED * width + 32
        self._beam = native.Beam(engine, np.asarray(board), width, shortlist, weights, fairness)
        self._colors = range(1, len(board.rules.colors) + 1)
        self._to_come = None if queue is None else Counter(itertools.chain(*queue))
        self._threads, self._longest = threads, 0

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._beam, twin._to_come = self._beam.copy(), copy.copy(self._to_come)
        return twin

    def advance(self, pair: Codes) -> Layer:
        beam = self._beam
        keys, room, shortest_scored = _ANY_KEYS, _ANY_ROOM, self._longest * 2 // 3
        if self._to_come is not None:
            self._to_come.subtract(pair)
            shortest_scored = self._longest
            if puyos := self._to_come.total():  # The last boards are for whatever follows.
                keys = bytes(min(self._to_come[color], _MOST_KEYS) for color in self._colors)
                room = min(puyos, _ANY_ROOM)
        beam.aim(*pair, keys, room, shortest_scored)

        parts = [] if beam.blocks else [beam.expand(0, 0)]
        for_each_slice(
            lambda part: parts.append(beam.expand(part.start, part.stop)),
            beam.blocks,
            _BLOCKS_TO_EXPAND,
            self._threads,
        )
        for_each_slice(
            lambda part: beam.appraise(part.start, part.stop),
            beam.shortlist(),
            _BLOCKS_TO_APPRAISE,
            self._threads,
        )
        origins, leader, values = beam.select()
        fired = Fired(*max((best for best, _ in parts), key=lambda f: (f[0], f[1], -f[2])))
        scores = parts[0][1] if len(parts) == 1 else np.max([p[1] for p in parts], 0).tolist()
        self._longest = max(self._longest, fired.chains)
        return Layer(fired, scores, values, memoryview(origins).cast("I"), leader)


class ArrayBeam:
    """For any rules and any evaluation. Only the plain evaluation gives a layer its `values`."""

    def __init__(
        self,
        board: Board,
        width: int,
        evaluate: Evaluate | None = None,
        *,
        threads: int | None = 1,
    ) -> None:
        self._rules, self._boards = board.rules, np.asarray(board)[np.newaxis]
        self._width, self._evaluate, self._threads = width, evaluate, threads
        self._openings: NDArray[np.int64] | None = None

    def copy(self) -> Self:
        return copy.copy(self)

    def advance(self, pair: Codes) -> Layer:
        rules, threads = self._rules, self._threads
        children = expand(self._boards, pair, rules=rules, threads=threads)
        actions = children.placements @ np.array([4, 1])
        origins = children.parents * ORIGIN_RADIX + actions
        openings = actions if self._openings is None else self._openings[children.parents]
        scores, values = np.zeros((2, 4 * rules.width), np.int64)
        alive = np.flatnonzero(~children.dead)
        if not alive.size:
            return Layer(Fired(0, 0, 0), scores.tolist(), values.tolist(), [], 0)

        longest = alive[children.chains[alive] == children.chains[alive].max()]
        best = longest[children.score[longest].argmax()]
        fired = Fired(int(children.chains[best]), int(children.score[best]), int(origins[best]))
        np.maximum.at(scores, openings[alive], children.score[alive])

        keys = hashes(children.boards, rules=rules, threads=threads)
        distinct = alive[np.unique(keys[alive], return_index=True)[1]]
        if self._evaluate is None:
            worth = _plain_worth(children.boards[distinct], rules, threads)
            np.maximum.at(values, openings[distinct], (worth - worth.min() + 1).astype(np.int64))
        else:
            worth = _checked_worth(self._evaluate, children.boards[distinct])
        kept = distinct[np.argsort(-worth, kind="stable")[: self._width]]
        self._boards, self._openings = children.boards[kept], openings[kept]
        return Layer(fired, scores.tolist(), values.tolist(), origins[kept].data, 0)


def _plain_worth(boards: Bytes, rules: Rules, threads: int | None) -> NDArray[np.float64]:
    """The longest chain in sight, like neighbours, and a shallow bowl for a surface."""
    colored = (boards > 0) & (boards <= len(rules.colors))
    stacked = colored[:, 1:] & (boards[:, 1:] == boards[:, :-1])
    abreast = colored[:, :, 1:] & (boards[:, :, 1:] == boards[:, :, :-1])
    links = stacked.sum(axis=(1, 2)) + abreast.sum(axis=(1, 2))
    from_middle = np.abs(2 * np.arange(rules.width) - (rules.width - 1))
    level = np.count_nonzero(boards, axis=1) - 5 * from_middle // rules.width
    uneven = np.abs(rules.width * level - level.sum(axis=1, keepdims=True)).sum(axis=1)
    chains = potential(
        boards, max(1, min(rules.pop // 2, _MOST_KEYS)), rules=rules, threads=threads
    )
    return np.asarray(400.0 * chains + 80 * links - 40 * uneven // rules.width)


def _checked_worth(evaluate: Evaluate, boards: Bytes) -> NDArray[np.float64]:
    values = np.asarray(evaluate(boards))
    if values.shape != (len(boards),) or values.dtype.kind not in "biuf" or np.isnan(values).any():
        raise InputError(
            f"evaluate must return {len(boards)} numbers, none of them NaN; "
            f"it returned {values.dtype.name} of shape {values.shape}"
        )
    return values.astype(np.float64)
