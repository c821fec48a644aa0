"""What the targets on Puyo Puyo boards share."""

import functools
from abc import abstractmethod
from collections.abc import Sequence
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from puyodice import puyo, reference
from puyodice._base.arrays import integers
from puyodice._base.errors import whole_number
from puyodice._cases.spaces import Batch
from puyodice._core import lines
from puyodice._core.backend import FLOOD
from puyodice.fuzz._targets.target import Answers, C, Outputs, OwnEngines, Reading, Target, as_lines
from puyodice.puyo.internal import Kind, engine_for, rows_of, symbols

_CHUNK_CELLS = 1 << 19
_DEEP_CHUNK_CELLS = 1 << 17
_FEWEST_DEEP = 1000
_CASES_FOR_EACH_DEEP = 1024
_LARGE_CELLS = 512
_NO_CODE = 127


class BoardTarget(Target[C]):
    def __init__(self, rules: puyo.Rules, kind: Kind = "mixed", colors: int | None = None) -> None:
        if colors is not None:
            colors = whole_number("colors", colors, 1, len(rules.colors))
        self.rules, self.kind, self.colors = rules, kind, colors
        self._size = rules.width * rules.height
        self.chunk = (_DEEP_CHUNK_CELLS if kind == "deep" else _CHUNK_CELLS) // self._size
        self.suits_threads = self._size <= _LARGE_CELLS
        options = {"kind": kind, "colors": colors, "rules": rules}
        self.options = {k: v for k, v in options.items() if v not in (None, "mixed", puyo.BOJ)}

    def oracle(self, backend: str) -> str:
        return engine_for(self.rules, backend).backend

    def own_engines(self, backends: Sequence[str]) -> OwnEngines[C]:
        kernels = [name for name in backends if self.oracle(name) != FLOOD]
        of_fields = kernels if engine_for(self.rules).fits_kernel else []
        alone = {f"{name}, one board": functools.partial(self._alone, name) for name in of_fields}
        return OwnEngines(
            {name: functools.partial(self._on_kernel, name) for name in kernels},
            {**alone, "reference": self._by_reference},
        )

    def second_engines(self, backend: str) -> OwnEngines[C]:
        flood = {FLOOD: functools.partial(self.first_answers, backend=FLOOD)}
        return OwnEngines({} if self.oracle(backend) == FLOOD else flood, {})

    def lines(self, batch: Batch) -> memoryview:
        return as_lines(batch, _symbol_tables(self.rules)[0])

    def _on_kernel(self, backend: str, batch: Batch) -> Answers:
        return self.answers(batch, backend)

    @abstractmethod
    def _alone(self, backend: str, case: C) -> dict[str, object]:
        """By the methods of `Board`."""

    @abstractmethod
    def _by_reference(self, case: C) -> dict[str, object]: ...


class ChainTarget(BoardTarget[C]):
    """Its outputs are those of a chain."""

    outputs, batch_outputs = ("chains", "score", "board"), ("chains", "score", "boards")
    aliases, outputs_on_a_line = MappingProxyType({"boards": "board"}), len(outputs)

    def deep(self) -> Self:
        return type(self)(self.rules, "deep", self.colors)

    def deep_share(self, cases: int) -> int:
        count = max(_FEWEST_DEEP, cases // _CASES_FOR_EACH_DEEP)
        # The work for a deep board grows as the square of its size.
        return max(count * min(self._size, _LARGE_CELLS // 4) ** 2 // self._size**2, 8)

    def read_lines(self, text: bytes, at: int, batch: Batch, right: Outputs) -> Reading:
        count, codes = len(batch[0]), _symbol_tables(self.rules)[1]
        fields, values = np.empty(count, np.uint8), np.empty((2, count), np.int64)
        boards = np.empty(batch[0].shape, np.uint8)
        read, end = lines.read_outcomes(text, at, count, self._size, codes, fields, values, boards)
        fields, answers = fields[:read], {}
        for k, given in enumerate((*values, boards)[: fields.max(initial=0)]):
            answers[self.outputs[k]] = given = given[:read]
            if (lacking := fields <= k).any():
                given[lacking] = right(self.outputs[k])[:read][lacking]
        return Reading(answers, self.outputs[: fields.min(initial=3)], read, end)

    def plain(self, what: str, value: NDArray[Any], answers: Answers, index: int) -> object:
        return self._rows(value) if value.ndim else int(value)

    def _rows(self, cells: NDArray[Any]) -> list[str]:
        if cells.dtype != np.uint8:
            cells = np.where((cells >= 0) & (cells < 256), cells, _NO_CODE).astype(np.uint8)
        text, width = cells.tobytes().translate(self._symbols).decode(), cells.shape[1]
        return [text[at : at + width] for at in range(0, len(text), width or 1)]

    @functools.cached_property
    def _symbols(self) -> bytes:
        return _symbol_tables(self.rules)[0]

    def tidied(self, what: str, output: Any) -> object:
        if what != "board":
            return super().tidied(what, output)
        if isinstance(output, puyo.Board) and output.rules is self.rules:
            return rows_of(output)
        try:
            rows = ["".join(row) for row in (output.split() if isinstance(output, str) else output)]
        except TypeError:
            if (cells := integers(what, output)).ndim != 2:
                raise
            rows = self._rows(cells)
        if list(map(len, rows)) != [self.rules.width] * self.rules.height:
            raise TypeError
        return rows

    def form(self, what: str) -> str:
        size = f"{self.rules.height} rows of {self.rules.width} letters or codes"
        return f"a Board, or {size}" if what == "board" else super().form(what)

    def _chain_by_reference(self, rows: list[str]) -> dict[str, object]:
        rules = self.rules
        outcome = reference.puyo_simulate(
            rows,
            pop=rules.pop,
            hidden=rules.hidden,
            clear_hidden_garbage=rules.clear_hidden_garbage,
        )
        return {"chains": outcome.chains, "score": outcome.score, "board": outcome.rows}


@functools.lru_cache(maxsize=16)
def _symbol_tables(rules: puyo.Rules) -> tuple[bytes, bytes]:
    """From codes to symbols, and back."""
    symbol = symbols(rules)
    code = {ord(letter): code for code, letter in symbol.items()}
    return (
        "".join(symbol.get(each, "?") for each in range(256)).encode(),
        bytes(code.get(each, _NO_CODE) for each in range(256)),
    )
