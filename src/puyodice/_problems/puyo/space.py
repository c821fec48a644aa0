"""Every board of a size."""

from dataclasses import dataclass

from puyodice._base.errors import InputError, whole_number
from puyodice._core import backend as _backend
from puyodice._core.puyo import enumeration
from puyodice._core.puyo.flood import COLOR_LIMIT
from puyodice._problems.engines import Difference, Engine, Finding, shrunk_finding
from puyodice._problems.puyo.fuzzing import PuyoSubject
from puyodice._problems.spaces import Tally, refuse_if_too_large
from puyodice.puyo import Board, Rules
from puyodice.puyo.internal import engine_for

_COLORS = "RGBPYACDEFHIJKLM"


@dataclass(frozen=True)
class BoardSpace:
    """Every settled board."""

    rules: Rules
    verify: bool

    @classmethod
    def of(cls, width: int, height: int, colors: int, verify: bool) -> "BoardSpace":
        letters = _COLORS[: whole_number("colors", colors, 1, COLOR_LIMIT)]
        space = cls(Rules(width=width, height=height, colors=letters), bool(verify))
        refuse_if_too_large(space.size, "boards")
        return space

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
        return [backend, _backend.FLOOD] if self.verify and backend != _backend.FLOOD else [backend]

    @property
    def units(self) -> int:
        return enumeration.measure(engine_for(self.rules))[0]

    @property
    def most_at_once(self) -> int:
        """The units that take a fraction of a second."""
        cells = self.rules.width * self.rules.height
        boards = (1 << 23) // cells if _backend.FLOOD in self.engines else 1 << 26
        return max(1, boards // enumeration.measure(engine_for(self.rules))[1])

    def visit(self, first: int, stop: int) -> tuple[Tally, Finding | None]:
        engine = engine_for(self.rules)
        found, cells = enumeration.visit(engine, first, stop, self.verify)
        tally = {
            k: (count, str(Board._of(witness, self.rules))) for k, (count, witness) in found.items()
        }
        if cells is None:
            return tally, None
        subject, board = PuyoSubject(self.rules), Board._of(cells, self.rules)
        options = " ".join(f"--{k} {self.parameters[k]}" for k in ("width", "height", "colors"))
        seen = Difference(
            0, "chains", int(subject.answers(subject.batch_of(board))["chains"][0]), None
        )
        kernel: Engine = subject.engines([engine.backend])[0]
        return tally, shrunk_finding(
            subject, kernel, board, seen, lambda alone: f"puyodice exhaust {options} --verify"
        )

    def read(self, witness: str) -> Board:
        return Board.parse(witness, rules=self.rules)


def space_for(
    width: int | None,
    height: int | None,
    colors: int | None,
    verify: bool,
    game: object,
    moves: object,
) -> BoardSpace:
    if width is None or height is None or colors is None or (game, moves) != (None, None):
        raise InputError("for puyo, give width, height and colors, and no map or moves")
    return BoardSpace.of(width, height, colors, verify)
