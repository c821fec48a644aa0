"""The actions that a pair can reach, as the fuzzer sees them."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyodice import puyo, reference
from puyodice._base.arrays import flags
from puyodice._cases.puyo import shrink, stable
from puyodice._cases.spaces import Batch
from puyodice._core import lines
from puyodice.fuzz._targets.boards import BoardTarget
from puyodice.fuzz._targets.target import Answers, Batches, Labels, Outputs, Reading
from puyodice.puyo.internal import board_of, cells_of, labelled, rows_of


class LegalTarget(BoardTarget[puyo.Board]):
    name, labels = "legal", Labels("boards", "actions")
    outputs = batch_outputs = verified = ("actions",)
    batch_form = "a mask, as puyo.legal does"

    def random(self, seed: int, numbers: range) -> Batches:
        boards = stable.random_boards(self.rules, self.colors, seed, numbers, alive=False)
        yield np.arange(numbers.start, numbers.stop, dtype=np.uint64), (boards,)

    def answers(self, batch: Batch, backend: str) -> Answers:
        return {"actions": puyo.legal(batch[0], rules=self.rules, threads=1, backend=backend)}

    def bucket(self, answers: Answers) -> NDArray[Any]:
        return np.asarray(np.einsum("ij->i", answers["actions"].view(np.uint8)))

    def case(self, batch: Batch, index: int) -> puyo.Board:
        return board_of(batch[0][index].tobytes(), self.rules)

    def batch_of(self, case: puyo.Board) -> Batch:
        return (np.asarray(case)[np.newaxis],)

    def smaller(self, case: puyo.Board) -> Iterator[puyo.Board]:
        return (board for board in shrink.smaller(case) if not board.chains())

    def read(self, witness: str) -> puyo.Board:
        return puyo.Board.parse(witness, rules=self.rules)

    def read_lines(self, text: bytes, at: int, batch: Batch, right: Outputs) -> Reading:
        masks = np.zeros_like(right("actions"), order="C")
        read, end = lines.read_actions(text, at, len(masks), masks.shape[1], masks)
        return Reading({"actions": masks[:read]}, self.outputs, read, end)

    def call(self, function: Callable[..., object], batch: Batch) -> object:
        return function(labelled(self.rules, batch[0].copy()))

    def plain(self, what: str, value: NDArray[Any], answers: Answers, index: int) -> object:
        return value.nonzero()[0].tolist()

    def tidied(self, what: str, output: Any) -> object:
        actions = (each.action if isinstance(each, puyo.Placement) else each for each in output)
        return sorted({int(operator.index(action)) for action in actions})

    def tidied_batch(self, what: str, output: Any) -> NDArray[Any]:
        return flags(what, output).astype(np.bool_)

    def form(self, what: str) -> str:
        return "a collection of integers or of Placements"

    def _alone(self, backend: str, case: puyo.Board) -> dict[str, object]:
        if len(self.rules.colors) == 1:
            return {}  # No pair has all the actions.
        board = board_of(cells_of(case), self.rules, backend)
        return {"actions": self.tidied("actions", board.placements((1, 2)))}

    def _by_reference(self, case: puyo.Board) -> dict[str, object]:
        placements = reference.puyo_placements(rows_of(case), "RG", hidden=self.rules.hidden)
        return {"actions": [4 * column + rotation for column, rotation in placements]}
