"""Boards in the kernel's own layout."""

from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from puyodice._base.arrays import Bytes, allocate
from puyodice._base.errors import InputError, counted
from puyodice._base.parallel import for_each_slice
from puyodice._base.stored import PICKLE_VERSION, check_pickle_version, public_in
from puyodice._core.backend import FLOOD
from puyodice._core.dispatch import BACKENDS
from puyodice._core.puyo import batch as native
from puyodice._core.puyo.engine import Engine
from puyodice.puyo._rules import Rules, engine_for, name_of

_UNPACKED_AT_ONCE = 1 << 17


@public_in("puyodice.puyo")
class Packed:
    """Checked boards in the kernel's own layout, made by `pack`. Opaque and immutable."""

    __slots__ = ("_count", "_data", "_engine", "_rules")
    _count: int
    _data: Bytes
    _engine: Engine
    _rules: Rules

    def __init__(self) -> None:
        raise TypeError("use puyo.pack(boards) to make a Packed")

    @classmethod
    def _blank(cls, count: int, rules: Rules) -> Self:
        packed = cls.__new__(cls)
        packed._count, packed._rules = count, rules
        # The layout follows from the rules alone, so any back end can take the batch later.
        packed._engine = engine_for(rules)
        if packed._engine.backend == FLOOD:
            packed._engine = engine_for(rules, BACKENDS[0])
        shape = (count, rules.height * rules.width)
        if packed._engine.fits_kernel:
            shape = (-(-count // native.BLOCK_BOARDS), native.BLOCK_BYTES)
        (packed._data,) = allocate((shape, np.uint8))
        return packed

    def _part(self, part: slice) -> Bytes:
        """The data from `part.start` on, which must be the start of a block."""
        return self._data[part.start // (native.BLOCK_BOARDS if self._engine.fits_kernel else 1) :]

    def _unpacked(self, part: slice) -> Bytes:
        cells = np.empty((part.stop - part.start, self._rules.height, self._rules.width), np.uint8)
        native.unpack(self._engine, self._part(part), len(cells), cells)
        return cells

    @property
    def rules(self) -> Rules:
        return self._rules

    def unpack(self) -> Bytes:
        """The boards, as a new uint8 array of shape (N, height, width)."""
        cells = np.empty((self._count, self._rules.height, self._rules.width), np.uint8)

        def work(part: slice) -> None:
            native.unpack(self._engine, self._part(part), part.stop - part.start, cells[part])

        for_each_slice(work, self._count, _UNPACKED_AT_ONCE, 1)
        return cells

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("packed boards cannot be seen as an array without a copy")
        return np.asarray(self.unpack(), dtype)

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<Packed: {counted(self._count, 'board')}, rules={name_of(self._rules)}>"

    def __reduce__(self) -> tuple[object, ...]:
        # Plain cells are stored, so that the layout is free to change.
        return self._unpickle, (PICKLE_VERSION, self._rules, self.unpack().tobytes())

    @classmethod
    def _unpickle(cls, version: int, rules: Rules, cells: bytes) -> Self:
        check_pickle_version(version)
        count, extra = divmod(len(cells), rules.height * rules.width)
        packed = cls._blank(count, rules)
        if extra or not native.pack(packed._engine, cells, count, False, packed._data):
            raise InputError("this pickle of packed boards is damaged")
        return packed
