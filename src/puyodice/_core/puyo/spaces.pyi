from typing import TypeAlias

from puyodice._core.puyo.engine import Engine

_Visited: TypeAlias = tuple[dict[int, tuple[int, bytes]], bytes | None]

def measure(engine: Engine) -> tuple[int, int]: ...
def visit_units(
    engine: Engine, first: int, stop: int, verify: bool, halt: bytearray
) -> _Visited: ...
def tile_size(engine: Engine) -> int: ...
def visit_sample(
    engine: Engine, seed: int, first: int, stop: int, verify: bool, halt: bytearray
) -> _Visited: ...
