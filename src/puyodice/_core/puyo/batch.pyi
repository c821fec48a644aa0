from typing import Self, TypeVar, final

from puyodice._core.memory import _Buffer
from puyodice._core.puyo.engine import Engine

_Children = TypeVar("_Children")

@final
class Chunk:
    def __new__(
        cls, engine: Engine, data: _Buffer, count: int, is_packed: bool, settle: bool
    ) -> Self: ...
    def pack(self, target: _Buffer) -> bool: ...
    def unpack(self, target: _Buffer) -> None: ...
    def select(self, indices: _Buffer, count: int, target: _Buffer) -> None: ...
    def resolve(
        self,
        chains: _Buffer,
        scores: _Buffer | None = None,
        finals: _Buffer | None = None,
        keeps_packed: bool = False,
    ) -> bool: ...
    def heights(self, target: _Buffer) -> bool: ...
    def hashes(self, target: _Buffer) -> bool: ...
    def triggers(self, most: int, by_pairs: bool, first: int, end: int, ranks: _Buffer) -> bool: ...
    def legal(self, pairs: _Buffer | None, masks: _Buffer) -> bool: ...
    def step(
        self,
        pairs: _Buffer,
        actions: _Buffer,
        chains: _Buffer,
        scores: _Buffer,
        finals: _Buffer,
        dead: _Buffer,
        keeps_packed: bool,
    ) -> bool: ...
    def expand(
        self,
        pairs: _Buffer,
        first_parent: int,
        start: int,
        stop: int,
        arrays: tuple[_Buffer, ...],
        keeps_packed: bool,
    ) -> bool: ...
    def drop_garbage(
        self,
        amounts: _Buffer,
        by_column: bool,
        seed: int,
        first: int,
        finals: _Buffer,
        keeps_packed: bool,
    ) -> bool: ...

def read_ranks(ranks: _Buffer, count: int, chains: _Buffer, *others: _Buffer) -> None: ...
def expand_alone(
    engine: Engine,
    cells: bytes,
    pair: bytes,
    children_type: type[_Children],
    makers: tuple[object, ...],
) -> _Children | None: ...
