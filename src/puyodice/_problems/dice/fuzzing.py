"""Dice rolling, as the fuzzer sees it."""

import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyodice import dice, reference
from puyodice._base.errors import InputError
from puyodice._core.backend import FLOOD
from puyodice._core.dice.roller import has_vector_roller
from puyodice._problems.dice.shrink import smaller
from puyodice._problems.engines import (
    USER,
    WIDEST_VECTOR,
    Answers,
    Batch,
    BatchEngine,
    Batches,
    CaseEngine,
    Engine,
    Subject,
    Words,
    ask_user,
    guarded,
)
from puyodice.dice import internal
from puyodice.puyo import BOJ

_LARGEST_PADDED_MAP = 1 << 15  # No vector roller takes a larger one.


class DiceSubject:
    """The oracle is the roller that plays one game at a time, unless a back end is named."""

    piece = 1 << 14
    words = Words("games", "last top")
    suits_threads = is_default = True

    def __init__(self, backend: str = FLOOD, die: dice.Die | None = None) -> None:
        self.backend, self.die = backend, die or dice.Die()
        self.oracle = backend if has_vector_roller(backend) else "scalar"

    @property
    def flags(self) -> list[str]:
        return []

    @property
    def arguments(self) -> list[str]:
        return []

    def directed(self, cases: Iterable[dice.Game]) -> Batches:
        for number, game in enumerate(cases):
            yield np.array([number], np.uint64), self.batch_of(game)

    def extras(self, cases: int) -> list[tuple[str, Subject, int]]:
        return []

    def quick(self, backend: str) -> "DiceSubject":
        return self

    def batches(self, seed: int, start: int, count: int) -> Batches:
        return internal.games_by_shape(seed, start, count)

    def answers(self, batch: Batch) -> Answers:
        return self._on(self.backend, batch)

    def spread(self, answers: Answers) -> NDArray[Any]:
        return answers["faces"][:, 0]

    def plain(self, what: str, value: NDArray[Any], answers: Answers, index: int) -> object:
        return (value[answers["rolled"][index]] if what == "tops" else value).tolist()

    def case(self, batch: Batch, index: int) -> dice.Game:
        return internal.game_in((batch[0], batch[1], batch[2]), index, self.die)

    def batch_of(self, case: dice.Game) -> Batch:
        return (
            np.frombuffer(case._cells, np.uint8).reshape(1, -1, case._columns),
            np.array([case.position]),
            np.array([case.moves], np.uint8),
        )

    def smaller(self, case: dice.Game) -> Iterator[dice.Game]:
        return smaller(case)

    def engines(self, backends: Sequence[str]) -> list[Engine]:
        vectors = [name for name in backends if has_vector_roller(name)]
        return [
            *(BatchEngine(name, functools.partial(self._on, name)) for name in vectors),
            REFERENCE,
        ]

    def user_engine(self, function: Callable[..., Any], batch: bool) -> Engine:
        if batch:
            return BatchEngine(USER, functools.partial(self._by_user, function))
        call = guarded(function, lambda tops: [int(operator.index(top)) for top in tops])
        return CaseEngine(USER, lambda game: {"tops": call(game)})

    def _on(self, backend: str, batch: Batch) -> Answers:
        count = len(batch[0])
        in_lanes = has_vector_roller(backend) and batch[0][:1].size <= _LARGEST_PADDED_MAP
        if in_lanes and count % WIDEST_VECTOR:
            # Games that do not fill a vector would go to the scalar roller.
            batch = tuple(a[np.arange(count + -count % WIDEST_VECTOR) % count] for a in batch)
        grids, starts, moves = batch
        outcomes = dice.run(grids, starts, moves, faces=self.die, threads=1, backend=backend)
        return {what: array[:count] for what, array in vars(outcomes).items()}

    def _by_user(self, function: Callable[..., Any], batch: Batch) -> Answers:
        """Only the tops of moves that roll are compared."""
        tops, right = ask_user(function, batch, "tops"), self.answers(batch)
        if tops.shape != right["tops"].shape:
            return {"tops": tops}
        return {"tops": np.where(right["rolled"], tops, right["tops"])}


def _by_reference(game: dice.Game) -> dict[str, object]:
    outcome = reference.dice_run(game.grid, game.position, game.moves, faces=game.die)
    return {
        "tops": outcome.tops,
        "grids": outcome.grid,
        "faces": list(outcome.faces),
        "positions": list(outcome.position),
    }


REFERENCE = CaseEngine("reference", _by_reference, sampled=True)


def subject_for(rules: object, kind: object, colors: object) -> DiceSubject:
    if (rules, kind, colors) != (BOJ, "mixed", None):
        raise InputError("rules, kind and colors apply to puyo, not to dice")
    return DiceSubject()
