from puyodice._core.memory import _Buffer
from puyodice._core.puyo.engine import Engine

BLOCK_BOARDS: int
BLOCK_BYTES: int

def resolve(
    engine: Engine,
    boards: _Buffer,
    packed: bool,
    count: int,
    settle: bool,
    chains: _Buffer,
    scores: _Buffer | None,
    finals: _Buffer | None,
) -> bool: ...
def pack(engine: Engine, boards: _Buffer, count: int, settle: bool, packed: _Buffer) -> bool: ...
def unpack(engine: Engine, packed: _Buffer, count: int, boards: _Buffer) -> None: ...
def select(
    engine: Engine, packed: _Buffer, count: int, indices: _Buffer, chosen: int, out: _Buffer
) -> None: ...
