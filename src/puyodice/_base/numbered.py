"""A space of cases that are made from their numbers, and never stored."""

import math
import operator
from abc import ABC, abstractmethod
from typing import Generic, SupportsIndex, TypeVar, overload

import numpy as np

from puyodice._base.arrays import Bytes
from puyodice._base.errors import InputError, brief
from puyodice._base.parallel import for_each_slice
from puyodice._base.seeds import MEMORY_LIMIT

T = TypeVar("T")

_SLICE_BYTES = 1 << 22


class Numbered(ABC, Generic[T]):
    """It has no `len`, so that NumPy does not take it for a list and try to store it."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many cases there are."""

    @property
    @abstractmethod
    def _shape(self) -> tuple[int, ...]:
        """Of one case in a batch."""

    @abstractmethod
    def _write(self, numbers: range, out: Bytes) -> None: ...

    @abstractmethod
    def _case(self, entry: bytes) -> T: ...

    @overload
    def __getitem__(self, index: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Bytes: ...
    def __getitem__(self, index: SupportsIndex | slice) -> T | Bytes:
        try:
            if isinstance(index, slice):
                numbers = range(self.size)[index]
            else:
                number = range(self.size)[operator.index(index)]
        except IndexError:
            raise IndexError(f"there is no case {brief(index)} among {self.size:,}") from None
        except (TypeError, ValueError):
            raise InputError(f"expected a whole number or a slice, not {brief(index)}") from None
        if isinstance(index, slice):
            return self._batch(numbers if len(numbers) != 1 else range(numbers[0], numbers[0] + 1))
        return self._case(self._batch(range(number, number + 1)).tobytes())

    def _batch(self, numbers: range) -> Bytes:
        count, each = len(numbers), math.prod(self._shape)
        if count * each > MEMORY_LIMIT:
            raise InputError(
                f"{count:,} cases pass the limit of {MEMORY_LIMIT >> 30} GiB at once: "
                "take shorter slices"
            )
        out = np.empty((count, *self._shape), np.uint8)
        for_each_slice(
            lambda part: self._write(numbers[part], out[part]), count, _SLICE_BYTES // each, 1
        )
        return out
