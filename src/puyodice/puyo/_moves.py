"""Moves and measures on a batch of boards, for searches."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyodice._base.arrays import Bytes, allocate
from puyodice._base.errors import InputError
from puyodice._base.parallel import for_each_slice, thread_count
from puyodice._base.stored import public_in
from puyodice._core.puyo import expansion, features
from puyodice.puyo._batch import Outcomes
from puyodice.puyo._board import Board
from puyodice.puyo._per_board import Pairs, PairsLike, pair_bytes
from puyodice.puyo._rules import BOJ, Rules, checked_rules, engine_for
from puyodice.puyo._source import CHANGED, Boards, Source

_CHILDREN_TYPES = tuple(map(np.dtype, ["u2", "i8", "u1", "i8", "u1", "?"]))


@public_in("puyodice.puyo")
@dataclass(frozen=True, eq=False)
class Children(Outcomes):
    """One entry for each reachable placement on each board, in order of both.

    `parents` indexes the boards that were expanded, and `placements` holds (column, rotation).
    """

    parents: NDArray[np.int64]
    placements: Bytes
    dead: NDArray[np.bool_]


_MAKERS = (np.empty, *_CHILDREN_TYPES)


def expand(
    boards: Boards,
    pair: PairsLike,
    *,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
) -> Children:
    """Drop `pair` in every way that `Board.placements` lists, on every board, and resolve each.

    `pair` is one for all the boards, or one for each.
    """
    if threads is not None:
        thread_count(threads)
    if (alone := _expand_alone(boards, pair, rules, backend)) is not None:
        return alone
    source = Source(boards, rules, settle, backend)
    pairs = Pairs(pair, source.rules, source.count)
    size = source.slice_size(work=8 * source.rules.width)
    counts = [0] * -(-source.count // size)

    def count(part: slice) -> None:
        counts[part.start // size] = expansion.count_children(
            source.engine, source.checked(part), part.stop - part.start, pairs.part(part)
        )

    for_each_slice(count, source.count, size, 1)
    *offsets, total = accumulate(counts, initial=0)
    entries = (), (), (source.rules.height, source.rules.width), (), (2,), ()
    shapes = [(total, *entry) for entry in entries]
    arrays = allocate(*zip(shapes, _CHILDREN_TYPES, strict=True))

    def fill(part: slice) -> None:
        offset, room = offsets[part.start // size], counts[part.start // size]
        parents, outs = source.checked(part), tuple(array[offset:] for array in arrays)
        made = expansion.expand(
            source.engine, parents, part.stop - part.start, pairs.part(part), part.start, room, outs
        )
        if made != room:
            raise InputError(CHANGED)

    def finish(part: slice) -> None:
        outs = tuple(array[part] for array in arrays)
        expansion.finish(source.engine, part.stop - part.start, outs)

    for_each_slice(fill, source.count, size, threads)
    if not source.on_kernel:
        for_each_slice(finish, total, source.slice_size(), threads)
    return Children(*arrays)


def _expand_alone(
    boards: Any, pair: PairsLike, rules: Rules | None, backend: str | None
) -> Children | None:
    """A short cut for one board, where checking and slicing would cost most. None declines."""
    if type(boards) is list and len(boards) == 1 and isinstance(board := boards[0], Board):
        if rules is not None and rules is not board._rules:
            return None
        rules, cells = board._rules, board._cells
        engine = board._engine if backend is None else engine_for(rules, backend)
    elif type(boards) is np.ndarray and boards.dtype is _CHILDREN_TYPES[2]:
        rules = BOJ if rules is None else checked_rules(rules)
        if boards.shape != (1, rules.height, rules.width):
            return None
        cells, engine = boards.tobytes(), engine_for(rules, backend)
    else:
        return None
    if isinstance(pair, str):
        codes = pair_bytes(pair, rules.colors)
    else:
        codes = bytes(Pairs(pair, rules, 1).part(slice(1)))
    return expansion.expand_alone(engine, cells, codes, Children, _MAKERS)


def _measure(
    source: Source, native: Callable[..., None], out: NDArray[Any], threads: int | None
) -> NDArray[Any]:
    def measure(part: slice) -> None:
        native(source.engine, source.checked(part), part.stop - part.start, out[part])

    for_each_slice(measure, source.count, source.slice_size(work=4), threads)
    return out


def heights(
    boards: Boards, *, rules: Rules | None = None, settle: bool = False, threads: int | None = None
) -> NDArray[np.int32]:
    """The number of puyos in each column of each board, of shape (N, width)."""
    source = Source(boards, rules, settle)
    out = np.empty((source.count, source.rules.width), np.int32)
    return _measure(source, features.heights, out, threads)


def hashes(
    boards: Boards, *, rules: Rules | None = None, settle: bool = False, threads: int | None = None
) -> NDArray[np.uint64]:
    """`Board.hash64` of each board."""
    source = Source(boards, rules, settle)
    return _measure(source, features.hashes, np.empty(source.count, np.uint64), threads)
