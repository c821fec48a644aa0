from puyodice._core.memory import _Buffer

def game_sizes(seed: int, start: int, count: int, out: _Buffer) -> None: ...
def games(
    seed: int,
    count: int,
    rows: int,
    columns: int,
    length: int,
    indices: _Buffer,
    lengths: _Buffer,
    grids: _Buffer,
    starts: _Buffer,
    moves: _Buffer,
) -> None: ...
def uniform_walks(seed: int, start: int, count: int, longest: int, out: _Buffer) -> None: ...
def numbered_walks(first: int, step: int, count: int, longest: int, out: _Buffer) -> None: ...
