from collections.abc import Sequence
from typing import final

from puyodice._core.puyo.engine import Engine

WIDTH_LIMIT: int
ORIGIN_RADIX: int

@final
class Beam:
    def __new__(
        cls,
        engine: Engine,
        cells: object,
        width: int,
        shortlist: int,
        weights: Sequence[tuple[int, int]],
        fairness: int,
    ) -> Beam: ...
    def copy(self) -> Beam: ...
    def aim(self, pivot: int, child: int, keys: bytes, room: int, shortest_scored: int) -> None: ...
    def expand(self, start: int, stop: int) -> tuple[tuple[int, int, int], list[int]]: ...
    def shortlist(self) -> int: ...
    def appraise(self, start: int, stop: int) -> None: ...
    def select(self) -> tuple[bytes, int, list[int]]: ...
    @property
    def blocks(self) -> int: ...
