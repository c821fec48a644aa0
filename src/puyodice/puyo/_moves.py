"""Moves and measures on a batch of boards, for searches."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyodice._base.arrays import Bytes, allocate
from puyodice._base.errors import InputError, whole_number
from puyodice._base.parallel import for_each_slice
from puyodice._base.stored import public_in
from puyodice._core.puyo import expansion, features
from puyodice.puyo._batch import Outcomes
from puyodice.puyo._pairs import pair_codes
from puyodice.puyo._rules import Rules
from puyodice.puyo._source import Boards, Source


@public_in("puyodice.puyo")
@dataclass(frozen=True, eq=False)
class Children(Outcomes):
    """One entry for each reachable placement on each board, in order of both.

    `parents` indexes the boards that were expanded, and `placements` holds (column, rotation).
    """

    parents: NDArray[np.int64]
    placements: Bytes
    dead: NDArray[np.bool_]


def expand(
    boards: Boards,
    pair: str,
    *,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
) -> Children:
    """Drop `pair` in every way that `Board.placements` lists, on every board, and resolve each."""
    source = Source(boards, rules, settle, backend)
    pivot, child = pair_codes(pair, source.rules)
    size = source.slice_size(work=8 * source.rules.width)
    counts = [0] * -(-source.count // size)

    def count(part: slice) -> None:
        counts[part.start // size] = expansion.count_children(
            source.engine, source.checked(part), part.stop - part.start, pivot, child
        )

    for_each_slice(count, source.count, size, 1)
    *offsets, total = accumulate(counts, initial=0)
    arrays = allocate(
        ((total,), np.uint16),
        ((total,), np.int64),
        ((total, source.rules.height, source.rules.width), np.uint8),
        ((total,), np.int64),
        ((total, 2), np.uint8),
        ((total,), np.bool_),
    )

    def fill(part: slice) -> None:
        offset, room = offsets[part.start // size], counts[part.start // size]
        parents, outs = source.checked(part), [array[offset:] for array in arrays]
        made = expansion.expand(
            source.engine, parents, part.stop - part.start, pivot, child, part.start, room, *outs
        )
        if made != room:
            raise InputError("the boards were changed while they were being read")

    for_each_slice(fill, source.count, size, threads)
    return Children(*arrays)


def _measure(
    source: Source,
    native: Callable[..., None],
    out: NDArray[Any],
    threads: int | None,
    *arguments: int,
    work: int = 4,
) -> NDArray[Any]:
    def measure(part: slice) -> None:
        native(source.engine, source.checked(part), part.stop - part.start, *arguments, out[part])

    for_each_slice(measure, source.count, source.slice_size(work), threads)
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


def potential(
    boards: Boards,
    k: int,
    *,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
) -> NDArray[np.uint16]:
    """For each board, the longest chain set off by up to `k` puyos of one colour in one column."""
    source = Source(boards, rules, settle, backend)
    k = min(whole_number("k", k, 0), source.rules.height)
    trials = 1 + source.rules.width * len(source.rules.colors) * k
    out = np.empty(source.count, np.uint16)
    return _measure(source, features.potential, out, threads, k, work=trials)


def default_evaluation(boards: Bytes, rules: Rules, threads: int | None) -> NDArray[np.int32]:
    """The default evaluation of the beam search: potential first, then like neighbours."""
    source = Source(boards, rules, False)
    values = _measure(source, features.links, np.empty(source.count, np.int32), threads)
    values += 16 * potential(boards, 2, rules=rules, threads=threads).astype(np.int32)
    return values
