"""Long sequences a part at a time: Ctrl-C is not heard within one built-in call."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, cast

S = TypeVar("S", bound=Sequence[Any])

PART = 1 << 18


def in_parts(items: S) -> Iterator[S]:
    return (cast(S, items[start : start + PART]) for start in range(0, len(items), PART))
