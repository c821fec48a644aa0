"""Dice rolling, as the fuzzer sees it."""

import functools
import operator
from collections.abc import Callable, Iterator, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyodice import dice, reference
from puyodice._base.errors import InputError
from puyodice._cases.dice import shrink
from puyodice._cases.dice.directed import directed
from puyodice._cases.spaces import Batch
from puyodice._core import lines
from puyodice._core.dice.roller import has_vector_roller
from puyodice.dice import internal
from puyodice.fuzz._targets.target import (
    WIDEST_VECTOR,
    Answers,
    Batches,
    Labels,
    Outputs,
    OwnEngines,
    Reading,
    Target,
    as_lines,
)

_LARGEST_PADDED_MAP = 1 << 16  # No vector roller takes a larger one.


class DiceTarget(Target[dice.Game]):
    name, labels = "dice", Labels("games", "last top")
    outputs = verified = ("tops", "grid", "position", "die")
    batch_outputs = ("tops", "grids", "positions", "faces")
    aliases = MappingProxyType(dict(zip(outputs, batch_outputs, strict=True)))
    die = dice.Die()

    def random(self, seed: int, numbers: range) -> Batches:
        return internal.games_by_shape(seed, numbers.start, len(numbers))

    def directed(self) -> Batches:
        for number, (_, game) in enumerate(directed()):
            yield np.array([number], np.uint64), self.batch_of(game)

    def oracle(self, backend: str) -> str:
        return backend if has_vector_roller(backend) else "scalar"

    def answers(self, batch: Batch, backend: str) -> Answers:
        count = len(batch[0])
        in_lanes = has_vector_roller(backend) and batch[0][:1].size <= _LARGEST_PADDED_MAP
        if in_lanes and count % WIDEST_VECTOR:
            # Games that do not fill a vector would go to the scalar roller.
            batch = tuple(a[np.arange(count + -count % WIDEST_VECTOR) % count] for a in batch)
        outcomes = dice.run(*batch, faces=self.die, threads=1, backend=backend)
        return {what: array[:count] for what, array in vars(outcomes).items()}

    def smaller(self, case: dice.Game) -> Iterator[dice.Game]:
        return shrink.smaller(case)

    def read(self, witness: str) -> dice.Game:
        return dice.Game.parse(witness)

    def bucket(self, answers: Answers) -> NDArray[Any]:
        return answers["faces"][:, 0]

    def plain(self, what: str, value: NDArray[Any], answers: Answers, index: int) -> object:
        return (value[answers["rolled"][index]] if what == "tops" else value).tolist()

    def case(self, batch: Batch, index: int) -> dice.Game:
        return internal.game_in((batch[0], batch[1], batch[2]), index, self.die)

    def batch_of(self, case: dice.Game) -> Batch:
        cells, columns = internal.map_of(case)
        return (
            np.frombuffer(cells, np.uint8).reshape(1, -1, columns),
            np.array([case.position]),
            np.array([case.moves], np.uint8),
        )

    def own_engines(self, backends: Sequence[str]) -> OwnEngines[dice.Game]:
        vectors = filter(has_vector_roller, backends)
        rollers = {name: functools.partial(self.answers, backend=name) for name in vectors}
        return OwnEngines(rollers, {"reference": _by_reference})

    def second_engines(self, backend: str) -> OwnEngines[dice.Game]:
        return self.own_engines([])

    def lines(self, batch: Batch) -> memoryview:
        if any(self.die):
            raise InputError("a command reads the judge's input, which has only a blank die")
        grids, starts, moves = batch
        count = len(grids)
        sizes, lengths = np.tile(grids.shape[1:], (count, 1)), np.count_nonzero(moves, axis=1)
        played = np.where(moves, moves, np.int16(-1))
        columns = [sizes, starts, lengths[:, None], grids.reshape(count, -1), played]
        nothing = np.empty((count, 0), np.uint8)
        return as_lines((nothing, nothing, np.hstack(columns, dtype=np.int32)))

    def read_lines(self, text: bytes, at: int, batch: Batch, right: Outputs) -> Reading:
        rolled = np.ascontiguousarray(right("rolled"))
        tops = np.zeros_like(rolled, np.int64)
        read, end = lines.read_tops(text, at, len(tops), tops[0].size, rolled, tops)
        return Reading({"tops": tops[:read]}, ("tops",), read, end)

    def call(self, function: Callable[..., object], batch: Batch) -> object:
        faces = np.array(self.die, np.uint8)
        given = {"faces": np.tile(faces, (len(batch[0]), 1))} if faces.any() else {}
        return function(*(array.copy() for array in batch), **given)

    def tidied(self, what: str, output: Any) -> object:
        return [*map(_numbers, output)] if what == "grid" else _numbers(output)

    def form(self, what: str) -> str:
        return "rows of integers" if what == "grid" else "a sequence of integers"

    def masked(self, what: str, unequal: NDArray[Any], answers: Answers) -> NDArray[Any]:
        """Only the tops of moves that roll are compared."""
        return unequal & answers["rolled"] if what == "tops" else unequal


class OneMapTarget(DiceTarget):
    """Only the moves shrink, since a function may be written for one map and die."""

    labels = DiceTarget.labels._replace(cases="sequences")

    def __init__(self, game: dice.Game) -> None:
        self.game, self.die = game, game.die

    def smaller(self, case: dice.Game) -> Iterator[dice.Game]:
        return shrink.with_fewer_moves(case)

    def written(self, case: dice.Game) -> str:
        return " ".join(map(str, case.moves))

    def read(self, witness: str) -> dice.Game:
        moves = bytes(map(int, witness.split()))
        return internal.game_of(*internal.map_of(self.game), self.game.position, moves, self.die)


def within_reach(game: dice.Game, moves: int) -> dice.Game:
    """Only the part of the map that so many moves can come to."""
    (cells, columns), (row, column) = internal.map_of(game), game.position
    top, left = max(row - moves, 0), max(column - moves, 0)
    grid = np.frombuffer(cells, np.uint8).reshape(-1, columns)
    near = grid[top : row + moves + 1, left : column + moves + 1]
    return internal.game_of(
        near.tobytes(), near.shape[1], (row - top, column - left), b"", game.die
    )


def _numbers(values: Any) -> list[int]:
    return [int(operator.index(value)) for value in values]


def _by_reference(game: dice.Game) -> dict[str, object]:
    outcome = reference.dice_run(game.grid, game.position, game.moves, faces=game.die)
    return {
        "tops": outcome.tops,
        "grids": outcome.grid,
        "faces": list(outcome.faces),
        "positions": list(outcome.position),
    }
