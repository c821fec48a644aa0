from typing import Self, TypeAlias, final

from puyodice._core.memory import _Buffer

_Layers: TypeAlias = tuple[_Buffer, bool]

SIDE_LIMIT: int

def has_vector_roller(backend: str, /) -> bool: ...
def run(
    backend: str,
    games: int,
    rows: int,
    columns: int,
    length: int,
    grids: _Buffer | None,
    positions: _Buffer,
    faces: _Buffer,
    moves: _Buffer,
    walls: _Layers | None,
    tops: _Buffer,
    rolled: _Buffer,
) -> bool: ...
def play(
    grid: _Buffer, rows: int, columns: int, position: tuple[int, int], faces: bytes, moves: bytes
) -> tuple[bytes, tuple[int, int], bytes]: ...
def step(
    grid: bytes, columns: int, position: tuple[int, int], faces: bytes, move: int, /
) -> tuple[bytes, tuple[int, int], bytes] | None: ...

@final
class Chunk:
    def __new__(
        cls,
        count: int,
        rows: int,
        columns: int,
        positions: _Buffer,
        faces: _Buffer,
        walls: _Layers | None,
    ) -> Self: ...
    def count_children(self) -> int: ...
    def expand(
        self,
        maps: _Layers | None,
        stamp: bool,
        first: int,
        room: int,
        tops: _Buffer,
        grids: _Buffer,
        faces: _Buffer,
        positions: _Buffer,
        parents: _Buffer,
        moves: _Buffer,
    ) -> bool: ...
    def hashes(self, maps: _Layers, out: _Buffer) -> bool: ...
