from typing import TypeVar

from puyodice._core.memory import _Buffer
from puyodice._core.puyo.engine import Engine

_Children = TypeVar("_Children")

def count_children(engine: Engine, packed: _Buffer, count: int, pairs: _Buffer) -> int: ...
def expand(
    engine: Engine,
    packed: _Buffer,
    count: int,
    pairs: _Buffer,
    first_parent: int,
    room: int,
    arrays: tuple[_Buffer, ...],
) -> int: ...
def finish(engine: Engine, count: int, arrays: tuple[_Buffer, ...]) -> None: ...
def expand_alone(
    engine: Engine,
    cells: bytes,
    pair: bytes,
    children_type: type[_Children],
    makers: tuple[object, ...],
) -> _Children | None: ...
