"""Pairs of puyos, where they go, and queues of them."""

import operator
import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Self, SupportsIndex

from puyodice._base.errors import InputError, brief, counted, whole_number
from puyodice._base.stored import public_in
from puyodice._core.puyo.engine import HEIGHT_LIMIT, WIDTH_LIMIT
from puyodice.puyo._notation import EMOJI_STYLE, written_codes
from puyodice.puyo._rules import GARBAGE, Rules, name_of

QUEUE_LIMIT = 10_000

Pair = str | Iterable[int]
"""The pivot and the child, as "RG" or as colour codes."""


@public_in("puyodice.puyo")
class Placement(NamedTuple):
    """The pivot's column, from 0, and the child's side: 0 above, 1 right, 2 below, 3 left."""

    column: int
    rotation: int

    @property
    def action(self) -> int:
        """The one number that batches and environments take, 4 x column + rotation."""
        column, rotation = checked_placement(self)
        return 4 * column + rotation

    @classmethod
    def from_action(cls, action: SupportsIndex) -> Self:
        return cls(*divmod(whole_number("an action", action, 0, 4 * WIDTH_LIMIT - 1), 4))


def checked_placement(placement: Any, width: int = WIDTH_LIMIT) -> tuple[int, int]:
    """The column and the rotation, from those two or from an action."""
    try:
        column, rotation = placement
    except (TypeError, ValueError):
        try:
            action = operator.index(placement)
        except TypeError:
            raise InputError(
                f"a placement is (column, rotation) or an action, not {brief(placement)}"
            ) from None
        return divmod(whole_number("the action", action, 0, 4 * width - 1), 4)
    column = whole_number("the column", column, 0, width - 1)
    return column, whole_number("the rotation", rotation, 0, 3)


@public_in("puyodice.puyo")
@dataclass(frozen=True)
class Garbage:
    """A step of a queue that drops this much garbage in each column. In text it is "#211111"."""

    counts: tuple[int, ...]

    def __init__(self, counts: Iterable[int]) -> None:
        try:
            given = list(islice(counts, WIDTH_LIMIT + 1))
        except TypeError:
            given = []
        if not 1 <= len(given) <= WIDTH_LIMIT:
            raise InputError(f"garbage is a count for each column, not {brief(counts)}")
        checked = (whole_number("a count of garbage", count, 0, HEIGHT_LIMIT) for count in given)
        vars(self)["counts"] = tuple(checked)

    def __str__(self) -> str:
        return GARBAGE + "".join(map(str, self.counts)) if max(self.counts) < 10 else repr(self)

    def __repr__(self) -> str:
        return f"Garbage({self.counts})"


Queue = str | Iterable[Pair | Garbage]


def pair_codes(pair: Any, rules: Rules, name: str = "a pair") -> tuple[int, int]:
    """The cell codes of the pivot and the child, from text such as "RG" or from two codes."""
    if isinstance(pair, Garbage) or (isinstance(pair, str) and GARBAGE in pair):
        raise InputError(f"{name} cannot hold garbage: {brief(pair)}")
    if not isinstance(pair, str):
        try:
            pivot, child = map(operator.index, islice(pair, 3))
        except (TypeError, ValueError):
            pivot = child = 0
    elif len(pair) == 2 and pair.isascii():
        colors, letters = rules.colors.upper(), pair.upper()
        pivot, child = colors.find(letters[0]) + 1, colors.find(letters[1]) + 1
    else:
        found = [written_codes(rules).get(s, 0) for s in pair[:5].replace(EMOJI_STYLE, "")]
        pivot, child = found if len(found) == 2 else (0, 0)
    if not (0 < pivot <= len(rules.colors) >= child > 0):
        codes = "" if isinstance(pair, str) else f", or of their codes 1 to {len(rules.colors)}"
        raise InputError(
            f"{name} must be two of the colours {rules.colors}{codes}, not {brief(pair)}"
        )
    return pivot, child


def checked_queue(queue: Queue, rules: Rules) -> tuple[str, ...]:
    """Pairs from a list or an array of them, or from text such as "RG BB", "RG/BB" or "rgbb"."""
    return tuple(_pair_text(pair, rules, number) for number, pair in _numbered(queue))


def checked_steps(queue: Queue, rules: Rules) -> tuple[str | Garbage, ...]:
    """The same for a queue that may also drop garbage."""
    return tuple(
        _garbage_step(step, rules, number)
        if isinstance(step, Garbage) or (isinstance(step, str) and step.startswith(GARBAGE))
        else _pair_text(step, rules, number)
        for number, step in _numbered(queue)
    )


def _numbered(queue: Queue) -> list[tuple[int, Pair | Garbage]]:
    try:
        steps = iter(_words(queue) if isinstance(queue, str) else queue)
    except TypeError:
        raise InputError(f"the queue must be pairs such as 'RG BB', not {brief(queue)}") from None
    numbered = list(enumerate(islice(steps, QUEUE_LIMIT + 1), 1))
    if len(numbered) > QUEUE_LIMIT:
        raise InputError(f"the queue is longer than the limit of {QUEUE_LIMIT:,} pairs")
    if not numbered:
        raise InputError("the queue is empty: give pairs such as 'RG BB'")
    return numbered


def _words(queue: str) -> Iterator[str]:
    """Pairs may stand side by side, but a word that would leave a puyo over is kept whole."""
    for found in re.finditer(r"[^\s,/、]+", queue.replace(EMOJI_STYLE, "")):
        word = found[0]
        size = len(word) if len(word) % 2 or GARBAGE in word else 2
        yield from (word[start : start + size] for start in range(0, len(word), size))


def _pair_text(pair: object, rules: Rules, number: int) -> str:
    pivot, child = pair_codes(pair, rules, f"pair {number} of the queue")
    return rules.colors[pivot - 1] + rules.colors[child - 1]


def _garbage_step(step: str | Garbage, rules: Rules, number: int) -> Garbage:
    name = f"step {number} of the queue"
    if not rules.garbage:
        raise InputError(f"{name} drops garbage, which {name_of(rules)} lacks")
    counts = step.counts if isinstance(step, Garbage) else tuple(map(string.digits.find, step[1:]))
    if len(counts) != rules.width or min(counts) < 0:
        raise InputError(
            f"{name} must have a count of garbage for each of "
            f"{counted(rules.width, 'column')}, not {brief(step)}"
        )
    return Garbage(counts)
