from puyodice._core.engine import Engine
from puyodice._core.memory import _Buffer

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
