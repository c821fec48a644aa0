from collections.abc import Callable

from puyodice._core.memory import _Buffer
from puyodice._core.puyo.engine import Engine

def lengthen(
    engine: Engine,
    seed: int,
    stream: int,
    chains: int,
    parents: _Buffer,
    count: int,
    children: _Buffer,
    wanted: int,
    tried: Callable[[int], object],
) -> int: ...
