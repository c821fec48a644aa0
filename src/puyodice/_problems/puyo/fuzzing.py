"""Puyo Puyo, as the fuzzer sees it."""

import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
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
    Batches,
    CaseEngine,
    Engine,
    Subject,
    Words,
    ask_user,
    guarded,
)
from puyodice._problems.puyo.shrink import smaller
from puyodice.puyo.internal import Kind, checked_rules, engine_for, name_of, symbols

_PIECE_CELLS = 1 << 19
_DEEP_PIECE_CELLS = 1 << 17
_FEWEST_DEEP = 1000
_CASES_FOR_EACH_DEEP = 1024
_LARGE_CELLS = 512
_RULE_FLAGS = {puyo.BOJ: [], puyo.TSU: ["--rules tsu"]}


@dataclass(frozen=True)
class PuyoSubject:
    rules: puyo.Rules
    kind: Kind = "mixed"
    colors: int | None = None
    oracle: str = FLOOD

    words = Words("boards", "chains")

    @property
    def piece(self) -> int:
        return (_DEEP_PIECE_CELLS if self.kind == "deep" else _PIECE_CELLS) // self._size

    @property
    def suits_threads(self) -> bool:
        return self._size <= _LARGE_CELLS

    @property
    def is_default(self) -> bool:
        return not self._options

    @property
    def flags(self) -> list[str] | None:
        if self.rules not in _RULE_FLAGS:
            return None
        return [f"--{key} {value}" for key, value in self._options.items()] + _RULE_FLAGS[
            self.rules
        ]

    @property
    def arguments(self) -> list[str]:
        rules = [f"rules=puyo.{name_of(self.rules)}"] * (self.rules != puyo.BOJ)
        return [f"{key}={value!r}" for key, value in self._options.items()] + rules

    @property
    def _options(self) -> dict[str, object]:
        options = {"kind": self.kind, "colors": self.colors}
        return {key: value for key, value in options.items() if value not in (None, "mixed")}

    @property
    def _size(self) -> int:
        return self.rules.width * self.rules.height

    def directed(self, cases: Iterable[puyo.Board]) -> Batches:
        """Each stands in the bottom left corner."""
        height, width = self.rules.height, self.rules.width
        cells = b"".join(board._cells for board in cases)
        whole = np.frombuffer(cells, np.uint8).reshape(-1, puyo.BOJ.height, puyo.BOJ.width)
        corner = whole[:, -height:, :width]
        fits = np.count_nonzero(corner, (1, 2)) == np.count_nonzero(whole, (1, 2))
        corner = corner[fits & (whole.max((1, 2)) <= len(self.rules.colors))]
        boards = np.zeros((len(corner), height, width), np.uint8)
        boards[:, -corner.shape[1] :, : corner.shape[2]] = corner
        yield np.arange(len(boards), dtype=np.uint64), (boards,)

    def extras(self, cases: int) -> list[tuple[str, Subject, int]]:
        count = max(_FEWEST_DEEP, cases // _CASES_FOR_EACH_DEEP)
        # The work for a deep board grows as the square of its size.
        count = count * min(self._size, _LARGE_CELLS // 4) ** 2 // self._size**2
        return [("deep", replace(self, kind="deep"), max(count, 8))]

    def quick(self, backend: str) -> "PuyoSubject":
        return _Counting(self.rules, oracle=engine_for(self.rules, backend).backend)

    def batches(self, seed: int, start: int, count: int) -> Batches:
        boards = puyo.random_boards(
            count,
            seed=seed,
            start=start,
            kind=self.kind,
            colors=self.colors,
            rules=self.rules,
            threads=1,
        )
        yield np.arange(start, start + count, dtype=np.uint64), (boards,)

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


class _Counting(PuyoSubject):
    def answers(self, batch: Batch, backend: str = FLOOD) -> Answers:
        return {"chains": puyo.chains(batch[0], rules=self.rules, threads=1, backend=self.oracle)}


def subject_for(rules: puyo.Rules, kind: Kind, colors: int | None) -> PuyoSubject:
    return PuyoSubject(checked_rules(rules), kind, colors)
