from typing import Any, final

from numpy.typing import NDArray

from puyodice._core.puyo.engine import Engine

_Array = NDArray[Any]

@final
class Games:
    def __new__(
        cls,
        engine: Engine,
        count: int,
        shown: int,
        limit: int,
        deals: _Array,
        seeds: _Array,
        streams: _Array,
        moves: _Array,
        scores: _Array,
        over: _Array,
    ) -> Games: ...
    @property
    def backend(self) -> str: ...
    def load(self, cells: _Array) -> None: ...
    def restart(self, which: _Array) -> None: ...
    def observe(self, boards: _Array, pairs: _Array, masks: _Array) -> None: ...
    def step_one(
        self, action: int, makers: tuple[object, ...]
    ) -> tuple[dict[str, _Array], float, bool, bool, dict[str, Any]] | None: ...
    def step(
        self,
        actions: _Array,
        boards: _Array,
        pairs: _Array,
        masks: _Array,
        rewards: _Array,
        terminated: _Array,
        truncated: _Array,
        chains: _Array,
    ) -> int | None: ...
