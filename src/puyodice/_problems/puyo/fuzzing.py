"""Puyo Puyo, as the fuzzer sees it."""

import functools
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyodice import puyo, reference
from puyodice._core.backend import FLOOD
from puyodice._problems.engines import (
    USER,
    Answers,
    Batch,
    BatchEngine,
    CaseEngine,
    Engine,
    ask_user,
    guarded,
)
from puyodice._problems.puyo.shrink import smaller
from puyodice.puyo.internal import Kind, checked_rules, engine_for, symbols

_PIECE_CELLS = 1 << 19


@dataclass(frozen=True)
class PuyoSubject:
    rules: puyo.Rules
    kind: Kind = "mixed"
    colors: int | None = None
    oracle: str = FLOOD

    @property
    def piece(self) -> int:
        return _PIECE_CELLS // (self.rules.width * self.rules.height)

    def batches(
        self, seed: int, start: int, count: int
    ) -> Iterator[tuple[NDArray[np.uint64], Batch]]:
        boards = puyo.random_boards(
            count,
            seed=seed,
            start=start,
            kind=self.kind,
            colors=self.colors,
            rules=self.rules,
            threads=1,
        )
        yield np.arange(count, dtype=np.uint64) + np.uint64(start), (boards,)

    def answers(self, batch: Batch, backend: str = FLOOD) -> Answers:
        outcomes = puyo.simulate(batch[0], rules=self.rules, threads=1, backend=backend)
        return {"chains": outcomes.chains, "score": outcomes.score, "board": outcomes.boards}

    def spread(self, answers: Answers) -> NDArray[Any]:
        return answers["chains"]

    def plain(self, what: str, value: NDArray[Any], answers: Answers, index: int) -> object:
        if what != "board":
            return int(value)
        return [
            "".join(symbols(self.rules).get(cell, "?") for cell in row) for row in value.tolist()
        ]

    def case(self, batch: Batch, index: int) -> puyo.Board:
        return puyo.Board._of(batch[0][index].tobytes(), self.rules)

    def batch_of(self, case: puyo.Board) -> Batch:
        return (np.asarray(case)[np.newaxis],)

    def smaller(self, case: puyo.Board) -> Iterator[puyo.Board]:
        return smaller(case)

    def engines(self, backends: Sequence[str]) -> list[Engine]:
        kernels = [name for name in backends if engine_for(self.rules, name).backend != FLOOD]
        return [
            *(BatchEngine(name, functools.partial(self._on_kernel, name)) for name in kernels),
            *(
                CaseEngine(f"{name}, one board", functools.partial(self._alone, name), sampled=True)
                for name in kernels
            ),
            CaseEngine("reference", self._by_reference, sampled=True),
        ]

    def user_engine(self, function: Callable[..., Any], batch: bool) -> Engine:
        if batch:
            return BatchEngine(USER, lambda part: {"chains": ask_user(function, part, "chains")})
        call = guarded(function, lambda answer: int(operator.index(answer)))
        return CaseEngine(USER, lambda board: {"chains": call(board)})

    def _on_kernel(self, backend: str, batch: Batch) -> Answers:
        counts = puyo.chains(batch[0], rules=self.rules, threads=1, backend=backend)
        return self.answers(batch, backend) | {"chains, without the score": counts}

    def _alone(self, backend: str, board: puyo.Board) -> dict[str, object]:
        board = puyo.Board._of(board._cells, self.rules, engine=engine_for(self.rules, backend))
        outcome = board.simulate()
        return {"chains": board.chains(), "score": outcome.score, "board": outcome.board._rows()}

    def _by_reference(self, board: puyo.Board) -> dict[str, object]:
        rules = self.rules
        outcome = reference.puyo_simulate(
            board._rows(),
            pop=rules.pop,
            hidden=rules.hidden,
            clear_hidden_garbage=rules.clear_hidden_garbage,
        )
        return {"chains": outcome.chains, "score": outcome.score, "board": outcome.rows}


def subject_for(rules: puyo.Rules, kind: Kind, colors: int | None) -> PuyoSubject:
    return PuyoSubject(checked_rules(rules), kind, colors)
