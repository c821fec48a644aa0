from puyodice._core.memory import _Buffer
from puyodice._core.puyo.engine import Engine

def legal(
    engine: Engine, packed: _Buffer, count: int, pairs: _Buffer | None, out: _Buffer
) -> None: ...
def step(
    engine: Engine,
    packed: _Buffer,
    count: int,
    pairs: _Buffer,
    actions: _Buffer,
    chains: _Buffer,
    scores: _Buffer,
    dead: _Buffer,
    cells: _Buffer | None,
    blocks: _Buffer | None,
) -> bool: ...
def drop_garbage(
    engine: Engine,
    packed: _Buffer,
    count: int,
    amounts: _Buffer,
    by_column: bool,
    seed: int,
    first: int,
    out: _Buffer,
) -> None: ...
def game_pairs(seeds: _Buffer, count: int, colors: int, out: _Buffer) -> None: ...
