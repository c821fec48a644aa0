from puyodice._core.memory import _Buffer
from puyodice._core.puyo.engine import Engine

def boards(
    engine: Engine, seed: int, start: int, count: int, kind: int, colors: int, out: _Buffer
) -> None: ...
