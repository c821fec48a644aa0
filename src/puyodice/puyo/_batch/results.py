"""What the functions on batches return."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from puyodice._base.arrays import Bytes
from puyodice._base.stored import public_in
from puyodice.puyo._board import POINTS_PER_GARBAGE
from puyodice.puyo._packed import Index


@dataclass(frozen=True, eq=False)
class Entries:
    """Arrays with one entry each for the same things. Indexing this indexes them all."""

    chains: NDArray[np.uint16]

    def __len__(self) -> int:
        return len(self.chains)

    def __bool__(self) -> bool:
        return True  # Even with no entry, or a single one that has no length.

    def __getitem__(self, index: Index) -> Self:
        return type(self)(*(getattr(self, field.name)[index] for field in fields(self)))


@dataclass(frozen=True, eq=False)
class Scored(Entries):
    score: NDArray[np.int64]
    boards: Any

    @property
    def garbage_sent(self) -> NDArray[np.int64]:
        """One for each 70 points, with nothing left over from earlier chains."""
        return self.score // POINTS_PER_GARBAGE

    @property
    def all_clear(self) -> NDArray[np.bool_]:
        """Whether the chain emptied the board."""
        return np.asarray((self.chains > 0) & ~self._floors().any(axis=-1))

    def _floors(self) -> NDArray[Any]:
        """For each column of each board, 0 if it is empty."""
        return np.asarray(self.boards)[..., -1, :]


@public_in("puyodice.puyo")
@dataclass(frozen=True, eq=False)
class Outcomes(Scored):
    """The whole chain of each board. `boards` holds the final boards."""

    boards: Bytes
