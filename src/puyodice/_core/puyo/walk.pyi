from typing import Any, Self, final

from puyodice._core.puyo.solver import Search

@final
class Walk:
    nodes: int
    is_over: bool
    share: float
    def __new__(
        cls, search: Search, shortest: int, longest: int, prefix: bytes, cut: int
    ) -> Self: ...
    def run(self, most: int) -> list[Any]: ...
