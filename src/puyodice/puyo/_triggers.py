"""The chains that a few more puyos would set off."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyodice._base.arrays import Bytes, allocate
from puyodice._base.errors import whole_number
from puyodice._base.parallel import for_each_slice
from puyodice._base.stored import public_in
from puyodice._core.puyo import features
from puyodice.puyo._batch import Entries
from puyodice.puyo._rules import Rules
from puyodice.puyo._source import Boards, Source


@public_in("puyodice.puyo")
@dataclass(frozen=True, eq=False)
class Triggers(Entries):
    """For each board, the chain that `added` puyos of the code `color` fire in `column`.

    Where there is none, `column` is -1 and the rest are 0.
    """

    score: NDArray[np.int64]
    column: NDArray[np.int8]
    color: Bytes
    added: NDArray[np.uint16]


def triggers(
    boards: Boards,
    k: int,
    *,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
) -> Triggers:
    """The best chain that a pair could fire, by 1 to `k` puyos of one colour in one column.

    All of them must fit. The last two may come as one pair, so the column must be in reach before
    they do, and nothing may have popped by then. The longest chain is best; then the highest score,
    the fewest puyos, the column furthest left and the lowest colour code.
    """
    source = Source(boards, rules, settle, backend)
    kinds = (np.uint16, np.int64, np.int8, np.uint8, np.uint16)
    arrays = allocate(*(((source.count,), kind) for kind in kinds))
    # The scores hold ranks at first, which spares an array.
    _try_additions(source, k, arrays[1], threads, by_pairs=True)

    def read(part: slice) -> None:
        features.read_ranks(part.stop - part.start, *(array[part] for array in arrays))

    for_each_slice(read, source.count, 1 << 18, 1)
    return Triggers(*arrays)


def potential(
    boards: Boards,
    k: int,
    *,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
) -> NDArray[np.uint16]:
    """For each board, the longest chain set off by up to `k` puyos of one colour in one column.

    Unlike `triggers`, it counts columns that no pair can reach.
    """
    source = Source(boards, rules, settle, backend)
    chains = np.empty(source.count, np.uint16)
    _try_additions(source, k, chains, threads, by_pairs=False)
    return chains


def _try_additions(
    source: Source, k: int, out: NDArray[Any], threads: int | None, *, by_pairs: bool
) -> None:
    """Write each board's best rank if `by_pairs`, and else its longest chain."""
    rules, engine = source.rules, source.engine
    k = min(whole_number("k", k, 0), rules.height)
    trials, trials_at_once = 1 + rules.width * len(rules.colors) * k, source.slice_size()

    def try_boards(part: slice) -> None:
        native = features.triggers if by_pairs else features.potential
        native(engine, source.checked(part), part.stop - part.start, k, out[part])

    def best_rank(cells: Bytes) -> int:
        ranks = []

        def try_some(part: slice) -> None:
            ranks.append(features.best_rank(engine, cells, k, by_pairs, part.start, part.stop))

        for_each_slice(try_some, trials, trials_at_once, threads)
        return max(ranks)

    if engine.fits_kernel or trials <= trials_at_once:
        for_each_slice(try_boards, source.count, source.slice_size(trials), threads)
        return
    # One such board is too long to wait for, so its trials are sliced instead.
    for index in range(source.count):
        rank = best_rank(source.checked(slice(index, index + 1)))
        out[index] = rank if by_pairs else features.chains_of_rank(rank)
