"""Making a failing case as simple as it can be."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")


def shrink(
    case: T,
    smaller: Callable[[T], Iterator[T]],
    first_failing: Callable[[Iterator[T]], T | None],
) -> T:
    """Replace `case` with a smaller one that fails, until none of `smaller(case)` does.

    `first_failing` may draw candidates ahead, to try them in parallel. As long as it returns
    the earliest one that fails, the result does not depend on how far it looks.
    """
    # Keyed by identity, so that candidates need be neither hashable nor kept alive.
    places: dict[int, int] = {}

    def candidates(case: T, resume: int) -> Iterator[T]:
        # Cuts that have just been refused will mostly be refused again, so they go last.
        places.clear()
        for place, candidate in chain(
            islice(enumerate(smaller(case)), resume, None),
            islice(enumerate(smaller(case)), resume),
        ):
            places[id(candidate)] = place
            yield candidate

    resume = 0
    while (found := first_failing(candidates(case, resume))) is not None:
        case, resume = found, places.get(id(found), 0)
    return case


def spans(length: int) -> Iterator[range]:
    """Parts of `range(length)` to cut out: halves, then quarters, down to single items."""
    size = max(length, 2)
    while size > 1:
        size = (size + 1) // 2
        for start in reversed(range(0, length, size)):
            yield range(start, min(start + size, length))
