"""Every board of a size, or a uniform sample of them."""

from puyodice._base.errors import InputError, whole_number
from puyodice._core.backend import FLOOD
from puyodice._core.puyo import spaces
from puyodice._core.puyo.engine import COLOR_LIMIT
from puyodice._problems.counterexample import Counterexample, shrunk
from puyodice._problems.engines import Difference, Halt
from puyodice._problems.puyo.target import PuyoTarget
from puyodice._problems.spaces import Sample, Space, Visited
from puyodice.puyo import Board, Rules
from puyodice.puyo.internal import board_of, engine_for

_COLORS = "RGBPYACDEFHIJKLM"


class BoardSpace(Space):
    """Settled boards. A unit is one of the core's tiles."""

    labels = PuyoTarget.labels

    def __init__(self, rules: Rules, verify: bool, sample: Sample | None) -> None:
        self.rules, self.verify, self.sample = rules, verify, sample
        columns = sum(len(rules.colors) ** height for height in range(rules.height + 1))
        self.size = columns**rules.width
        backend = engine_for(rules).backend
        self.engines = [backend, FLOOD] if verify and backend != FLOOD else [backend]

    def parameters(self) -> dict[str, object]:
        rules = self.rules
        size = {"width": rules.width, "height": rules.height, "colors": len(rules.colors)}
        return {"problem": "puyo", **size, "verify": self.verify}

    def units(self) -> tuple[int, int]:
        on_kernel = 1 << 23 if self.sample else 1 << 26
        on_flood = (1 << 23) // (self.rules.width * self.rules.height)
        at_once = max(1, (on_flood if FLOOD in self.engines else on_kernel) // self._tile)
        if self.sample:
            return -(-self.sample.cases // self._tile), at_once
        return spaces.measure(engine_for(self.rules))[0], at_once

    @property
    def _tile(self) -> int:
        engine = engine_for(self.rules)
        return spaces.tile_size(engine) if self.sample else spaces.measure(engine)[1]

    def visit(self, first: int, stop: int, halt: Halt) -> Visited:
        engine, sample = engine_for(self.rules), self.sample
        if sample:
            first, stop = first * self._tile, min(stop * self._tile, sample.cases)
            found, cells = spaces.visit_sample(engine, sample.seed, first, stop, self.verify, halt)
        else:
            found, cells = spaces.visit_units(engine, first, stop, self.verify, halt)
        tally = {
            k: (count, str(board_of(witness, self.rules))) for k, (count, witness) in found.items()
        }
        return tally, None if cells is None else self._counterexample(board_of(cells, self.rules))

    def _counterexample(self, board: Board) -> Counterexample:
        options = [f"--{k} {self.parameters()[k]}" for k in ("width", "height", "colors")]
        if self.sample:
            options.append(f"--sample {self.sample.cases} --seed {self.sample.seed}")
        replay, target = f"puyodice exhaust {' '.join(options)} --verify", PuyoTarget(self.rules)
        expected = int(target.answers(target.batch_of(board))["chains"][0])
        kernel, seen = target.engines(self.engines)[0], Difference(0, "chains", expected, None)
        return shrunk(target, kernel, board, seen, lambda alone: replay)

    def read(self, witness: str) -> Board:
        return Board.parse(witness, rules=self.rules)


def space(
    verify: bool,
    sample: Sample | None,
    *,
    width: int | None = None,
    height: int | None = None,
    colors: int | None = None,
) -> BoardSpace:
    if width is None or height is None or colors is None:
        raise InputError("for puyo, give width, height and colors")
    letters = _COLORS[: whole_number("colors", colors, 1, COLOR_LIMIT)]
    return BoardSpace(Rules(width=width, height=height, colors=letters), verify, sample)
