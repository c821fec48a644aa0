"""Taking integer arrays from callers, and making arrays for results."""

import contextlib
import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from puyodice._base.errors import InputError

Integers = NDArray[np.integer[Any]]
Bytes = NDArray[np.uint8]

CACHE_LINE = 64


def integers(name: str, value: ArrayLike, *, what: str = "") -> Integers:
    """`value` as an array of any integer type, without a copy if it is one."""
    if _is_masked(value):
        raise InputError(f"{name} must not be masked: say what is there with .filled(0)")
    try:
        array = np.asarray(value)
    except (ValueError, TypeError):
        problem = f"must be an array of {what or 'integers'}, with rows of one length"
        raise InputError(f"{name} {problem}") from None
    if array.dtype.kind in "iu":
        return array
    if array.size == 0:  # NumPy calls an empty list float.
        return np.empty(array.shape, np.uint8)
    wanted = what or "integers of at most 64 bits"
    raise InputError(f"{name} must hold {wanted}, not {array.dtype.name}")


def flags(name: str, value: ArrayLike) -> Integers:
    """As `integers`, but booleans are taken too, as bytes."""
    with contextlib.suppress(ValueError, TypeError):
        if not _is_masked(value) and (array := np.asarray(value)).dtype.kind == "b":
            return array.view(np.uint8)
    return integers(name, value, what="booleans")


def _is_masked(value: object, depth: int = 3) -> bool:
    """NumPy drops masks in silence, also within lists. It imports `numpy.ma` only on first use."""
    masked = sys.modules.get("numpy.ma")
    if not masked or isinstance(value, np.ndarray):
        return bool(masked and masked.is_masked(value))
    if not (depth and isinstance(value, Sequence)) or isinstance(value, memoryview | str):
        return False
    if not value or isinstance(value[0], int):
        return False
    return any(_is_masked(item, depth - 1) for item in value)


def first_outside(array: Integers, low: int, high: int) -> tuple[int, ...] | None:
    """The index of the first value that is not from `low` to `high`."""
    if array.size == 0 or (low <= int(array.min()) and int(array.max()) <= high):
        return None
    outside = (array < low) | (array > high)
    return tuple(map(int, np.unravel_index(outside.argmax(), array.shape)))


def allocate(*layouts: tuple[tuple[int, ...], DTypeLike]) -> list[NDArray[Any]]:
    """Uninitialised arrays, each starting on a cache line of one shared block.

    Mapping fresh pages can cost more than filling them. One large block gets huge pages, and is
    more readily reused by the allocator than several small ones.
    """
    sizes = [math.prod(shape) * np.dtype(dtype).itemsize for shape, dtype in layouts]
    block = np.empty(sum(sizes) + CACHE_LINE * len(sizes), np.uint8)
    address = block.__array_interface__["data"][0]
    arrays, offset = [], 0
    for (shape, dtype), size in zip(layouts, sizes, strict=True):
        offset += -(address + offset) % CACHE_LINE
        arrays.append(block[offset : offset + size].view(dtype).reshape(shape))
        offset += size
    return arrays
