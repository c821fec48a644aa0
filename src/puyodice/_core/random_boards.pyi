from puyodice._core.engine import Engine
from puyodice._core.memory import _Buffer

def boards(
    engine: Engine, seed: int, start: int, count: int, kind: int, colors: int, out: _Buffer
) -> None: ...
