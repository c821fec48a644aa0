from collections.abc import Sequence
from typing import Any, Self, TypeAlias, final

from numpy.typing import NDArray

from puyodice._core.puyo.engine import Engine

PAIR_LIMIT: int

_Kinds: TypeAlias = tuple[int, bool]

@final
class Search:
    pairs: int
    node_size: int
    remembered: int
    is_vectorized: bool
    opening_win: tuple[int, int, bytes] | None
    def __new__(
        cls,
        engine: Engine,
        backend: str,
        cells: bytes,
        goal: tuple[int, int, bool, _Kinds, _Kinds],
        opening: Sequence[int] | None,
        turns: list[tuple[Sequence[int] | None, int, int]],
    ) -> Self: ...
    def paths(self, pairs: int) -> float: ...
    def use_table(self, zeros: bytearray | NDArray[Any], shared: bool) -> None: ...
    def first_node(self) -> bytes: ...
    def children(
        self,
        nodes: NDArray[Any],
        count: int,
        depth: int,
        children: NDArray[Any],
        cells: NDArray[Any],
        placements: NDArray[Any],
        parents: NDArray[Any],
    ) -> tuple[int, tuple[int, int] | None]: ...
