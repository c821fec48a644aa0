"""Chains on many boards at once."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from puyodice._base.arrays import Bytes, allocate
from puyodice._base.errors import InputError
from puyodice._base.parallel import for_each_slice
from puyodice._base.stored import public_in
from puyodice._core.puyo import batch as native
from puyodice.puyo._board import POINTS_PER_GARBAGE
from puyodice.puyo._packed import Index, Packed
from puyodice.puyo._rules import Rules
from puyodice.puyo._source import Boards, Source


@dataclass(frozen=True, eq=False)
class Entries:
    """Arrays with one entry each for the same things. Indexing this indexes them all."""

    chains: NDArray[np.uint16]

    def __len__(self) -> int:
        return len(self.chains)

    def __bool__(self) -> bool:
        return True  # Even with no entry, or a single one that has no length.

    def __getitem__(self, index: Index) -> Self:
        return type(self)(*(getattr(self, field.name)[index] for field in fields(self)))


@dataclass(frozen=True, eq=False)
class Scored(Entries):
    score: NDArray[np.int64]
    boards: Any

    @property
    def garbage_sent(self) -> NDArray[np.int64]:
        """One for each 70 points, with nothing left over from earlier chains."""
        return self.score // POINTS_PER_GARBAGE

    @property
    def all_clear(self) -> NDArray[np.bool_]:
        """Whether the chain emptied the board."""
        return np.asarray((self.chains > 0) & ~self._floors().any(axis=-1))

    def _floors(self) -> NDArray[Any]:
        """For each column of each board, 0 if it is empty."""
        return np.asarray(self.boards)[..., -1, :]


@public_in("puyodice.puyo")
@dataclass(frozen=True, eq=False)
class Outcomes(Scored):
    """The whole chain of each board. `boards` holds the final boards."""

    boards: Bytes


def chains(
    boards: Boards,
    *,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
    out: NDArray[np.uint16] | None = None,
) -> NDArray[np.uint16]:
    """The number of chain steps on each board, as uint16.

    `boards` is a `Packed`, a list of `Board`, or an integer array of shape (N, height, width).
    """
    source = Source(boards, rules, settle, backend)
    counts = np.empty(source.count, np.uint16) if out is None else _checked_out(out, source)
    direct = out is None or (out.flags.c_contiguous and out.flags.aligned)

    def work(part: slice) -> None:
        target = counts[part] if direct else np.empty(part.stop - part.start, np.uint16)
        data, packed = source.raw(part)
        if not native.resolve(
            source.engine, data, packed, len(target), source.settle, target, None, None
        ):
            source.refuse(part)
        if not direct:
            counts[part] = target

    for_each_slice(work, source.count, source.slice_size(), threads)
    return counts


def _checked_out(out: NDArray[np.uint16], source: Source) -> NDArray[np.uint16]:
    if not (
        isinstance(out, np.ndarray)
        and out.dtype == np.uint16
        and out.shape == (source.count,)
        and out.flags.writeable
    ):
        raise InputError(f"out must be a writable uint16 array of shape ({source.count},)")
    if isinstance(source.boards, np.ndarray) and np.may_share_memory(out, source.boards):
        raise InputError("out must not overlap the boards")
    return out


def simulate(
    boards: Boards,
    *,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
) -> Outcomes:
    """The chain count, score and final board of each board."""
    source = Source(boards, rules, settle, backend)
    shape = (source.count, source.rules.height, source.rules.width)
    arrays = allocate((shape[:1], np.uint16), (shape[:1], np.int64), (shape, np.uint8))

    def work(part: slice) -> None:
        data, packed = source.raw(part)
        counts, scores, finals = (array[part] for array in arrays)
        if not native.resolve(
            source.engine, data, packed, len(counts), source.settle, counts, scores, finals
        ):
            source.refuse(part)

    for_each_slice(work, source.count, source.slice_size(work=4), threads)
    return Outcomes(*arrays)


def pack(
    boards: Boards, *, rules: Rules | None = None, settle: bool = False, threads: int | None = None
) -> Packed:
    """Check boards once and put them in the kernel's layout, where batches run fastest."""
    source = Source(boards, rules, settle)
    if isinstance(source.boards, Packed):
        return source.boards
    packed = Packed._blank(source.count, source.rules)

    def work(part: slice) -> None:
        cells, _ = source.raw(part)
        if not native.pack(packed._engine, cells, len(cells), source.settle, packed._part(part)):
            source.refuse(part)

    for_each_slice(work, source.count, source.slice_size(), threads)
    return packed
