from collections.abc import Callable

from puyodice._core.memory import _Buffer
from puyodice._core.puyo.engine import Engine

def boards(
    engine: Engine,
    seed: int,
    start: int,
    count: int,
    kind: int,
    colors: int,
    out: _Buffer,
) -> None: ...
def family_size(engine: Engine, colors: int) -> int: ...
def longest_chain(engine: Engine, seed: int, tries: int) -> int: ...
def deep_boards(
    engine: Engine, seed: int, start: int, count: int, colors: int, out: _Buffer
) -> None: ...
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
def game_pairs(seeds: _Buffer, count: int, colors: int, out: _Buffer) -> None: ...
