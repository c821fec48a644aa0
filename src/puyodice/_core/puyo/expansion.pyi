from puyodice._core.memory import _Buffer
from puyodice._core.puyo.engine import Engine

def count_children(engine: Engine, packed: _Buffer, count: int, pivot: int, child: int) -> int: ...
def expand(
    engine: Engine,
    packed: _Buffer,
    count: int,
    pivot: int,
    child: int,
    first_parent: int,
    room: int,
    chains: _Buffer,
    scores: _Buffer,
    finals: _Buffer,
    parents: _Buffer,
    placements: _Buffer,
    dead: _Buffer,
) -> int: ...
