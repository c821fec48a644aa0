"""Pairs of puyos, and where they go."""

from collections.abc import Iterable
from typing import NamedTuple

from puyodice._errors import InputError, brief
from puyodice.puyo._rules import GARBAGE, Rules

QUEUE_LIMIT = 10_000


class Placement(NamedTuple):
    """The pivot's column, from 0, and the child's side: 0 above, 1 right, 2 below, 3 left."""

    column: int
    rotation: int


def pair_codes(pair: object, rules: Rules, name: str = "a pair") -> tuple[int, int]:
    """The cell codes of the pivot and the child, from text such as "RG"."""
    if isinstance(pair, str) and len(pair) == 2 and pair.isascii():
        colors, first, second = rules.colors.upper(), pair[0].upper(), pair[1].upper()
        if first in colors and second in colors:
            return colors.index(first) + 1, colors.index(second) + 1
        if GARBAGE in pair:
            raise InputError(f"{name} cannot hold garbage: {brief(pair)}")
    raise InputError(f"{name} must be two of the colours {rules.colors}, not {brief(pair)}")


def checked_queue(queue: str | Iterable[str], rules: Rules) -> tuple[str, ...]:
    """Pairs from a list of them, or from text such as "RG BB"."""
    if isinstance(queue, str):
        queue = queue.replace(",", " ").split()
    if not isinstance(queue, Iterable):
        raise InputError(f"the queue must be pairs such as 'RG BB', not {brief(queue)}")
    pairs: list[str] = []
    for index, pair in enumerate(queue):
        if index == QUEUE_LIMIT:
            raise InputError(f"the queue is longer than the limit of {QUEUE_LIMIT:,} pairs")
        pivot, child = pair_codes(pair, rules, f"pair {index + 1} of the queue")
        pairs.append(rules.colors[pivot - 1] + rules.colors[child - 1])
    if not pairs:
        raise InputError("the queue is empty: give pairs such as 'RG BB'")
    return tuple(pairs)
