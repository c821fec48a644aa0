from typing import Any

from puyodice._core.puyo.solver import Search

class Walk:
    nodes: int
    is_over: bool
    share: float
    def __init__(
        self, search: Search, shortest: int, longest: int, prefix: bytes, cut: int
    ) -> None: ...
    def run(self, most: int) -> list[Any]: ...
