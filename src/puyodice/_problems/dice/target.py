"""Dice rolling, as the fuzzer sees it."""

import functools
import operator
from collections.abc import Iterator, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyodice import dice, reference
from puyodice._core.backend import FLOOD
from puyodice._core.dice.roller import has_vector_roller
from puyodice._problems.dice.shrink import smaller, with_fewer_moves
from puyodice._problems.engines import (
    WIDEST_VECTOR,
    Answers,
    Batch,
    BatchEngine,
    Batches,
    CaseEngine,
    Engine,
    Labels,
    Target,
)
from puyodice.dice import internal

_LARGEST_PADDED_MAP = 1 << 16  # No vector roller takes a larger one.


class DiceTarget(Target):
    """The oracle is the roller that plays one game at a time, unless a back end is named."""

    labels, output = Labels("games", "last top"), "tops"
    other_outputs = ("grid", "position", "die"), ("grids", "positions", "faces")
    aliases = MappingProxyType(dict(zip(*other_outputs, strict=True)))
    case_type = dice.Game

    def __init__(self, backend: str = FLOOD, die: dice.Die | None = None) -> None:
        self.backend, self.die = backend, die or dice.Die()
        self.oracle = backend if has_vector_roller(backend) else "scalar"

    def smaller(self, case: dice.Game, /) -> Iterator[dice.Game]:
        return smaller(case)

    def batches(self, seed: int, start: int, count: int) -> Batches:
        return internal.games_by_shape(seed, start, count)

    def answers(self, batch: Batch) -> Answers:
        return self._on(self.backend, batch)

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

    def engines(self, backends: Sequence[str]) -> list[Engine]:
        vectors = [name for name in backends if has_vector_roller(name)]
        return [
            *(BatchEngine(name, functools.partial(self._on, name)) for name in vectors),
            REFERENCE,
        ]

    def keywords(self, batch: Batch) -> dict[str, object]:
        if not any(self.die):
            return {}
        return {"faces": np.tile(np.array(self.die, np.uint8), (len(batch[0]), 1))}

    def tidied(self, what: str, output: Any) -> object:
        return [*map(_numbers, output)] if what == "grid" else _numbers(output)

    def form(self, what: str) -> str:
        return "rows of integers" if what == "grid" else "a sequence of integers"

    def masked(self, what: str, unequal: NDArray[Any], answers: Answers) -> NDArray[Any]:
        """Only the tops of moves that roll are compared."""
        return unequal & answers["rolled"] if what == "tops" else unequal

    def _on(self, backend: str, batch: Batch) -> Answers:
        count = len(batch[0])
        in_lanes = has_vector_roller(backend) and batch[0][:1].size <= _LARGEST_PADDED_MAP
        if in_lanes and count % WIDEST_VECTOR:
            # Games that do not fill a vector would go to the scalar roller.
            batch = tuple(a[np.arange(count + -count % WIDEST_VECTOR) % count] for a in batch)
        grids, starts, moves = batch
        outcomes = dice.run(grids, starts, moves, faces=self.die, threads=1, backend=backend)
        return {what: array[:count] for what, array in vars(outcomes).items()}


class OneMapTarget(DiceTarget):
    """Only the moves shrink, since a function may be written for one map and die."""

    def smaller(self, case: dice.Game, /) -> Iterator[dice.Game]:
        return with_fewer_moves(case)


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


REFERENCE = CaseEngine("reference", _by_reference, sampled=True)


def target() -> DiceTarget:
    return DiceTarget()
