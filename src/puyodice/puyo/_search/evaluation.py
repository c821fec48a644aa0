"""The values of boards in arrays: by a user's function, or by plain features under any rules."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puyodice._base.arrays import Bytes
from puyodice._base.errors import InputError
from puyodice.puyo._batch.features import potential
from puyodice.puyo._rules import Rules

Evaluate = Callable[[Bytes], ArrayLike]

MOST_KEYS = 3


def count_links(boards: Bytes, rules: Rules) -> NDArray[Any]:
    """Neighbours of one colour."""
    colored = (boards > 0) & (boards <= len(rules.colors))
    stacked = colored[:, 1:] & (boards[:, 1:] == boards[:, :-1])
    abreast = colored[:, :, 1:] & (boards[:, :, 1:] == boards[:, :, :-1])
    return np.asarray(stacked.sum(axis=(1, 2)) + abreast.sum(axis=(1, 2)))


def plain_values(boards: Bytes, rules: Rules, threads: int | None) -> NDArray[np.float64]:
    """The longest chain in sight, links, and a shallow bowl for a surface."""
    from_middle = np.abs(2 * np.arange(rules.width) - (rules.width - 1))
    level = np.count_nonzero(boards, axis=1) - 5 * from_middle // rules.width
    uneven = np.abs(rules.width * level - level.sum(axis=1, keepdims=True)).sum(axis=1)
    chains = potential(boards, max(1, min(rules.pop // 2, MOST_KEYS)), rules=rules, threads=threads)
    return np.asarray(400.0 * chains + 80 * count_links(boards, rules) - 40 * uneven // rules.width)


def checked_values(evaluate: Evaluate, boards: Bytes) -> NDArray[np.float64]:
    values = np.asarray(evaluate(boards))
    if values.shape != (len(boards),) or values.dtype.kind not in "biuf" or np.isnan(values).any():
        raise InputError(
            f"evaluate must return {len(boards)} numbers, none of them NaN; "
            f"it returned {values.dtype.name} of shape {values.shape}"
        )
    return values.astype(np.float64)
