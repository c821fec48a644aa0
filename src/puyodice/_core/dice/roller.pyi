from puyodice._core.memory import _Buffer

SIDE_LIMIT: int

def has_vector_roller(backend: str, /) -> bool: ...
def run(
    backend: str,
    games: int,
    rows: int,
    columns: int,
    length: int,
    grids: _Buffer,
    positions: _Buffer,
    faces: _Buffer,
    moves: _Buffer,
    tops: _Buffer,
    rolled: _Buffer,
) -> bool: ...
def play(
    grid: _Buffer, rows: int, columns: int, position: tuple[int, int], faces: bytes, moves: bytes
) -> tuple[bytes, tuple[int, int], bytes]: ...
