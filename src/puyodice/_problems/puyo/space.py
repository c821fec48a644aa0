"""Every board of a size, or a uniform sample of them."""

from dataclasses import dataclass

from puyodice._base.errors import InputError, whole_number
from puyodice._core.backend import FLOOD
from puyodice._core.puyo import enumeration, sampling
from puyodice._core.puyo.flood import COLOR_LIMIT
from puyodice._problems.engines import Difference, Finding, Halt, shrunk_finding
from puyodice._problems.puyo.fuzzing import PuyoSubject
from puyodice._problems.spaces import Sample, Tally, refuse_if_too_large
from puyodice.puyo import Board, Rules
from puyodice.puyo.internal import engine_for

_COLORS = "RGBPYACDEFHIJKLM"


@dataclass(frozen=True)
class BoardSpace:
    """Settled boards. A unit is one of the core's tiles."""

    rules: Rules
    verify: bool
    sample: Sample | None

    words = PuyoSubject.words

    @property
    def size(self) -> int:
        columns = sum(len(self.rules.colors) ** height for height in range(self.rules.height + 1))
        return int(columns**self.rules.width)

    @property
    def parameters(self) -> dict[str, object]:
        rules = self.rules
        size = {"width": rules.width, "height": rules.height, "colors": len(rules.colors)}
        return {"problem": "puyo", **size, "verify": self.verify}

    @property
    def engines(self) -> list[str]:
        backend = engine_for(self.rules).backend
        return [backend, FLOOD] if self.verify and backend != FLOOD else [backend]

    @property
    def units(self) -> int:
        if self.sample:
            return -(-self.sample.cases // self._tile)
        return enumeration.measure(engine_for(self.rules))[0]

    @property
    def most_at_once(self) -> int:
        on_kernel = 1 << 23 if self.sample else 1 << 26
        on_flood = (1 << 23) // (self.rules.width * self.rules.height)
        return max(1, (on_flood if FLOOD in self.engines else on_kernel) // self._tile)

    @property
    def _tile(self) -> int:
        engine = engine_for(self.rules)
        return sampling.tile_size(engine) if self.sample else enumeration.measure(engine)[1]

    def visit(self, first: int, stop: int, halt: Halt) -> tuple[Tally, Finding | None]:
        engine, sample = engine_for(self.rules), self.sample
        if sample:
            first, stop = first * self._tile, min(stop * self._tile, sample.cases)
            found, cells = sampling.visit(engine, sample.seed, first, stop, self.verify, halt)
        else:
            found, cells = enumeration.visit(engine, first, stop, self.verify, halt)
        tally = {
            k: (count, str(Board._of(witness, self.rules))) for k, (count, witness) in found.items()
        }
        return tally, None if cells is None else self._finding(Board._of(cells, self.rules))

    def _finding(self, board: Board) -> Finding:
        options = [f"--{k} {self.parameters[k]}" for k in ("width", "height", "colors")]
        if self.sample:
            options.append(f"--sample {self.sample.cases} --seed {self.sample.seed}")
        replay, subject = f"puyodice exhaust {' '.join(options)} --verify", PuyoSubject(self.rules)
        expected = int(subject.answers(subject.batch_of(board))["chains"][0])
        kernel, seen = subject.engines(self.engines)[0], Difference(0, "chains", expected, None)
        return shrunk_finding(subject, kernel, board, seen, lambda alone: replay)

    def read(self, witness: str) -> Board:
        return Board.parse(witness, rules=self.rules)

    def write(self, case: Board) -> str:
        return str(case)


def space_for(
    width: int | None,
    height: int | None,
    colors: int | None,
    verify: bool,
    game: object,
    moves: object,
    sample: Sample | None,
) -> BoardSpace:
    if width is None or height is None or colors is None or (game, moves) != (None, None):
        raise InputError("for puyo, give width, height and colors, and no map or moves")
    letters = _COLORS[: whole_number("colors", colors, 1, COLOR_LIMIT)]
    space = BoardSpace(Rules(width=width, height=height, colors=letters), bool(verify), sample)
    if not sample:
        refuse_if_too_large(space)
    return space
