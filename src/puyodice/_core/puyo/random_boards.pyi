from puyodice._core.memory import _Buffer
from puyodice._core.puyo.engine import Engine

def boards(
    engine: Engine,
    backend: str,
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
