from puyodice._core.engine import Engine
from puyodice._core.memory import _Buffer

def lengthen(
    engine: Engine,
    seed: int,
    stream: int,
    chains: int,
    parents: _Buffer,
    count: int,
    children: _Buffer,
    wanted: int,
) -> int: ...
