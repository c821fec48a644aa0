"""The result of a batch."""

from dataclasses import dataclass, fields
from typing import Any, Self


@dataclass(frozen=True, eq=False)
class Entries:
    """Arrays with one entry each for the same things. Indexing this indexes them all."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __bool__(self) -> bool:
        return True  # Even with no entry, or a single one that has no length.

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[index] for field in fields(self)))
