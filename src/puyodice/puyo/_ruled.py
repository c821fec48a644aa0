"""Arrays that carry their rules.

A plain array is run under `BOJ`, and refused if its shape does not fit. So only boards of the
judge's size under other rules could be mistaken, and only their arrays carry anything.
"""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyodice._base.errors import InputError
from puyodice._base.stored import public_in
from puyodice.puyo._rules import BOJ, Rules

_KEY = "puyodice.rules"
_SHAPE = (BOJ.height, BOJ.width)


@public_in("puyodice.puyo")
class RuledArray(np.ndarray[Any, Any]):
    """The rules are in its dtype's metadata, which outlasts `np.asarray` and pickling.

    NumPy drops metadata when it joins or converts arrays. The subclass puts the rules back, or
    else shows that they were lost.
    """

    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
        result = super().__array_function__(func, types, args, kwargs)
        return _derived(result, [*args, *kwargs.values()])

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if array is self:
            return self
        array = np.asarray(array)  # NumPy 1 has made it this class already.
        return _derived(array, context[1] if context else [self]) if array.ndim else array[()]


def needs_carrying(rules: Rules) -> bool:
    return rules is not BOJ and (rules.height, rules.width) == _SHAPE and rules != BOJ


def carrying(rules: Rules, cells: NDArray[Any]) -> NDArray[Any]:
    """`cells`, as they are handed to a caller."""
    if needs_carrying(rules) and cells.dtype.kind in "iu":
        return cells.view(_dtype(cells.dtype.str, rules), RuledArray)
    return cells


def labelled(rules: Rules, cells: NDArray[Any]) -> NDArray[Any]:
    """As `carrying`, but of any size, for a function that cannot be told the rules."""
    if (rules.height, rules.width) == _SHAPE:
        return carrying(rules, cells)
    return cells.view(_dtype(cells.dtype.str, rules))


def rules_of(cells: object, default: Rules = BOJ) -> Rules:
    """Those to use for an array, or a list of them, if the caller names none."""
    for item in cells if isinstance(cells, list) else [cells]:
        if type(item) is not np.ndarray or item.dtype.metadata:
            break
    else:
        return default  # Nearly always, and much sooner.
    found = _carried([cells]) or {default}
    if len(found) > 1 or (rules := found.pop()) is None:
        raise InputError("these boards have mixed rules, or have lost theirs: pass rules=")
    return rules


@functools.lru_cache(maxsize=256)
def _dtype(code: str, rules: Rules) -> np.dtype[Any]:
    """`np.array` of a list keeps the metadata only if all have the very same dtype."""
    return np.dtype(code, metadata={_KEY: rules})


def _carried(values: Iterable[object]) -> set[Rules | None]:
    """The rules of the arrays among these values, or in lists among them. None is for lost ones."""
    found: set[Rules | None] = set()
    for value in values:
        for item in value if isinstance(value, list | tuple) else [value]:
            if not isinstance(item, np.ndarray):
                continue
            if rules := (item.dtype.metadata or {}).get(_KEY):
                found.add(rules)
            elif _are_boards(item):
                found.add(None if isinstance(item, RuledArray) else BOJ)
    return found


def _are_boards(array: NDArray[Any]) -> bool:
    return array.shape[-2:] == _SHAPE and array.dtype.kind in "iu"


def _derived(result: Any, inputs: Iterable[object]) -> Any:
    if not (isinstance(result, np.ndarray) and _are_boards(result)):
        return result
    found = _carried(inputs)
    if len(found) == 1 and (rules := found.pop()):
        return carrying(rules, result)
    return result.view(result.dtype.str, RuledArray)
