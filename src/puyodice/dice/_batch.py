"""Many games at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puyodice._base.arrays import Bytes, Integers, allocate, first_outside, integers
from puyodice._base.entries import Entries
from puyodice._base.errors import InputError, whole_number
from puyodice._base.parallel import for_each_slice
from puyodice._base.stored import public_in
from puyodice._core import backend as _backend
from puyodice._core.dice import roller as native
from puyodice.dice._limits import CELL_LIMIT, MOVE_LIMIT, SIDE_LIMIT

_SLICE_BYTES = 1 << 20
_VECTOR_GAMES = 32


@public_in("puyodice.dice")
@dataclass(frozen=True, eq=False)
class Outcomes(Entries):
    """For each move, the top face and whether the die rolled; then each game's final state."""

    tops: Bytes
    rolled: NDArray[np.bool_]
    grids: Bytes
    faces: Bytes
    positions: NDArray[np.int64]


def run(
    grids: ArrayLike,
    starts: ArrayLike,
    moves: ArrayLike,
    *,
    faces: ArrayLike | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> Outcomes:
    """Play G games: `grids` is (G, N, M), `starts` (G, 2), `moves` (G, K), `faces` (G, 6) or (6,).

    Move 0 is padding. Where nothing rolled, `tops` repeats the current top. Inputs are unchanged.
    """
    engine = _backend.choose(backend)
    maps = integers("grids", grids)
    if maps.ndim != 3:
        raise InputError(f"grids must have shape (G, N, M), not {maps.shape}")
    games, rows, columns = maps.shape
    whole_number("the number of rows", rows, 1, SIDE_LIMIT)
    whole_number("the number of columns", columns, 1, SIDE_LIMIT)
    places = _for_each_game("starts", starts, games, 2)
    commands = _for_each_game("moves", moves, games, None)
    length = whole_number("the number of moves", commands.shape[1], 0, MOVE_LIMIT)
    dice = integers("faces", np.zeros(6, np.uint8) if faces is None else faces)
    dice = _for_each_game(
        "faces", np.broadcast_to(dice, (games, 6)) if dice.shape == (6,) else dice, games, 6
    )

    result = Outcomes(
        *allocate(
            (commands.shape, np.uint8),
            (commands.shape, np.bool_),
            (maps.shape, np.uint8),
            (dice.shape, np.uint8),
            (places.shape, np.int64),
        )
    )
    ranges = [
        ("the start is off the map: its row", places[:, 0], rows - 1),
        ("the start is off the map: its column", places[:, 1], columns - 1),
        ("face {}", dice, CELL_LIMIT),
        ("the cell at row {}, column {}", maps, CELL_LIMIT),
        ("move {}", commands, 4),
    ]
    # The core checks bytes itself; only wider types could wrap on the way in.
    wide = [(name, array, high) for name, array, high in ranges if array.dtype != np.uint8]

    def work(part: slice) -> None:
        valid = not any(first_outside(array[part], 0, high) for _, array, high in wide)
        result.grids[part], result.faces[part] = maps[part], dice[part]
        result.positions[part] = places[part]
        valid = valid and native.run(
            engine,
            part.stop - part.start,
            rows,
            columns,
            length,
            result.grids[part],
            result.positions[part],
            result.faces[part],
            np.ascontiguousarray(commands[part], np.uint8),
            result.tops[part],
            result.rolled[part],
        )
        if not valid:
            raise _first_fault(ranges, part)

    for_each_slice(work, games, _slice_size(rows * columns + length), threads)
    return result


def _for_each_game(name: str, value: ArrayLike, games: int, width: int | None) -> Integers:
    array = integers(name, value)
    if array.shape == (0,) and not games:
        return array.reshape(0, width or 0)
    if array.ndim != 2 or array.shape != (games, width or array.shape[1]):
        raise InputError(f"{name} must have shape ({games}, {width or 'K'}), not {array.shape}")
    return array


def _slice_size(bytes_per_game: int) -> int:
    if bytes_per_game > _SLICE_BYTES:
        return 1
    return _VECTOR_GAMES * max(1, _SLICE_BYTES // (_VECTOR_GAMES * (bytes_per_game + 32)))


def _first_fault(ranges: list[tuple[str, Integers, int]], part: slice) -> InputError:
    faults = []
    for name, array, high in ranges:
        if index := first_outside(array[part], 0, high):
            problem = (
                f"{name.format(*index[1:])} must be from 0 to {high}, not {array[part][index]}"
            )
            faults.append((part.start + index[0], problem))
    if not faults:
        return InputError("the games were changed while they were being read")
    game, problem = min(faults, key=lambda fault: fault[0])
    return InputError(f"game {game}: {problem}")
