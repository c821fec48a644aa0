"""Whole spaces of cases, cut into numbered units that any process can run."""

import hashlib
import math
from dataclasses import dataclass

import numpy as np

from puyodice import _backend
from puyodice._core import enumeration
from puyodice._core.flood import COLOR_LIMIT
from puyodice._errors import InputError, brief, whole_number
from puyodice._seeds import CASE_LIMIT
from puyodice.dice import Game
from puyodice.fuzz._checkpoint import Tally
from puyodice.fuzz._compare import Difference, Engine, counterexample
from puyodice.fuzz._dice import REFERENCE, DiceProblem
from puyodice.fuzz._puyo import PuyoProblem
from puyodice.fuzz._results import Counterexample
from puyodice.puyo import Board, Rules
from puyodice.puyo._rules import engine_for

_COLORS = "RGBPYACDEFHIJKLM"
_MOVE_LIMIT = 10_000


def _refuse_if_too_large(size: int, noun: str) -> None:
    if size >= CASE_LIMIT:
        written = f"{size:,}" if size < 10**60 else f"about 10^{math.log10(size):.0f}"
        raise InputError(
            f"this space has {written} {noun}, and the limit is 2^63 - 1: "
            "sample it with fuzz instead"
        )


@dataclass(frozen=True)
class BoardSpace:
    """Every settled board."""

    rules: Rules
    verify: bool

    @classmethod
    def of(cls, width: int, height: int, colors: int, verify: bool) -> "BoardSpace":
        letters = _COLORS[: whole_number("colors", colors, 1, COLOR_LIMIT)]
        space = cls(Rules(width=width, height=height, colors=letters), bool(verify))
        _refuse_if_too_large(space.size, "boards")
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

    def visit(self, first: int, stop: int) -> tuple[Tally, Counterexample | None]:
        engine = engine_for(self.rules)
        found, cells = enumeration.visit(engine, first, stop, self.verify)
        tally = {
            k: (count, str(Board._of(witness, self.rules))) for k, (count, witness) in found.items()
        }
        if cells is None:
            return tally, None
        problem, board = PuyoProblem(self.rules), Board._of(cells, self.rules)
        options = " ".join(f"--{k} {self.parameters[k]}" for k in ("width", "height", "colors"))
        seen = Difference(
            0, "chains", int(problem.answers(problem.batch_of(board))["chains"][0]), None
        )
        kernel: Engine = problem.engines([engine.backend])[0]
        return tally, counterexample(
            problem, kernel, board, seen, lambda alone: f"puyodice exhaust {options} --verify"
        )

    def read(self, witness: str) -> Board:
        return Board.parse(witness, rules=self.rules)


@dataclass(frozen=True)
class WalkSpace:
    """Every sequence of 1 to `moves` moves, shortest first. A unit is one sequence."""

    game: Game
    moves: int

    @classmethod
    def of(cls, game: Game, moves: int) -> "WalkSpace":
        if not isinstance(game, Game):
            raise InputError(f"game must be a dice.Game, not {brief(game)}")
        if whole_number("moves", moves, 1) > _MOVE_LIMIT:
            raise InputError(
                f"this space has over 4^{_MOVE_LIMIT} sequences: sample it with fuzz instead"
            )
        space = cls(Game(game.grid, game.position, die=game.die), int(moves))
        _refuse_if_too_large(space.size, "sequences")
        return space

    @property
    def size(self) -> int:
        return int(4 ** (self.moves + 1) - 4) // 3

    @property
    def units(self) -> int:
        return self.size

    @property
    def parameters(self) -> dict[str, object]:
        digest = hashlib.sha256(f"{self.game} {list(self.game.die)}".encode()).hexdigest()
        return {"problem": "dice", "map": digest, "moves": self.moves}

    @property
    def engines(self) -> list[str]:
        return [DiceProblem(_backend.choose()).oracle, REFERENCE.name]

    @property
    def most_at_once(self) -> int:
        return max(1, (1 << 18) // (len(self.game._cells) + 8 * self.moves))

    def visit(self, first: int, stop: int) -> tuple[Tally, Counterexample | None]:
        # Sequence n is n + 1 in bijective base 4; its leading zeros are padding.
        rest = np.arange(first + 1, stop + 1, dtype=np.int64)
        moves = np.zeros((len(rest), self.moves), np.uint8)
        for place in range(self.moves):
            moves[:, place] = np.where(rest > 0, (rest - 1) % 4 + 1, 0)
            rest = np.maximum(rest - 1, 0) // 4
        problem = DiceProblem(_backend.choose(), self.game.die)
        grids, starts, _ = (np.repeat(a, len(moves), axis=0) for a in problem.batch_of(self.game))
        batch = (grids, starts, moves)
        answers = problem.answers(batch)
        if difference := REFERENCE.compare(problem, batch, answers):
            game, replay = problem.case(batch, difference.position), f"--moves {self.moves}"
            return {}, counterexample(
                problem,
                REFERENCE,
                game,
                difference,
                lambda alone: f"puyodice exhaust dice FILE {replay}",
            )
        found = np.unique(problem.spread(answers), return_index=True, return_counts=True)
        return {
            top: (count, " ".join(str(move) for move in moves[index] if move))
            for top, index, count in zip(*(array.tolist() for array in found), strict=True)
        }, None

    def read(self, witness: str) -> Game:
        return Game(
            self.game.grid, self.game.position, map(int, witness.split()), die=self.game.die
        )


Space = BoardSpace | WalkSpace
