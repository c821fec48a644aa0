"""Every walk on a map."""

import hashlib
from dataclasses import dataclass

import numpy as np

from puyodice._base.errors import InputError, brief, whole_number
from puyodice._core import backend as _backend
from puyodice._problems.dice.fuzzing import REFERENCE, DiceSubject
from puyodice._problems.engines import Finding, shrunk_finding
from puyodice._problems.spaces import Tally, refuse_if_too_large
from puyodice.dice import Game

_MOVE_LIMIT = 10_000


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
        refuse_if_too_large(space.size, "sequences")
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
        return [DiceSubject(_backend.choose()).oracle, REFERENCE.name]

    @property
    def most_at_once(self) -> int:
        return max(1, (1 << 18) // (len(self.game._cells) + 8 * self.moves))

    def visit(self, first: int, stop: int) -> tuple[Tally, Finding | None]:
        # Sequence n is n + 1 in bijective base 4; its leading zeros are padding.
        rest = np.arange(first + 1, stop + 1, dtype=np.int64)
        moves = np.zeros((len(rest), self.moves), np.uint8)
        for place in range(self.moves):
            moves[:, place] = np.where(rest > 0, (rest - 1) % 4 + 1, 0)
            rest = np.maximum(rest - 1, 0) // 4
        subject = DiceSubject(_backend.choose(), self.game.die)
        grids, starts, _ = (np.repeat(a, len(moves), axis=0) for a in subject.batch_of(self.game))
        batch = (grids, starts, moves)
        answers = subject.answers(batch)
        if difference := REFERENCE.compare(subject, batch, answers):
            game, replay = subject.case(batch, difference.position), f"--moves {self.moves}"
            return {}, shrunk_finding(
                subject,
                REFERENCE,
                game,
                difference,
                lambda alone: f"puyodice exhaust dice FILE {replay}",
            )
        found = np.unique(subject.spread(answers), return_index=True, return_counts=True)
        return {
            top: (count, " ".join(str(move) for move in moves[index] if move))
            for top, index, count in zip(*(array.tolist() for array in found), strict=True)
        }, None

    def read(self, witness: str) -> Game:
        return Game(
            self.game.grid, self.game.position, map(int, witness.split()), die=self.game.die
        )


def space_for(
    width: object,
    height: object,
    colors: object,
    verify: bool,
    game: Game | None,
    moves: int | None,
) -> WalkSpace:
    if game is None or moves is None or (width, height, colors) != (None, None, None):
        raise InputError("for dice, give a map and moves, and no width, height or colors")
    return WalkSpace.of(game, moves)
