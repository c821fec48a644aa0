"""Every walk on a map, or a uniform sample of them."""

import functools
import hashlib
from dataclasses import dataclass, replace

import numpy as np

from puyodice._base.arrays import Bytes
from puyodice._base.errors import InputError, brief, whole_number
from puyodice._core.backend import choose
from puyodice._core.dice import random_games
from puyodice._problems.dice.fuzzing import REFERENCE, DiceSubject
from puyodice._problems.engines import Finding, Halt, shrunk_finding
from puyodice._problems.spaces import Sample, Tally, Visit, refuse_if_too_large
from puyodice.dice import Game

_MOVE_LIMIT = 1000


@dataclass(frozen=True)
class WalkSpace:
    """Sequences of 1 to `moves` moves, shortest first unless sampled. A unit is one sequence."""

    game: Game
    moves: int
    verify: bool
    sample: Sample | None

    words = DiceSubject.words._replace(cases="sequences")

    @property
    def size(self) -> int:
        return int(4 ** (self.moves + 1) - 4) // 3

    @property
    def units(self) -> int:
        return self.sample.cases if self.sample else self.size

    @property
    def parameters(self) -> dict[str, object]:
        digest = hashlib.sha256(f"{self.game} {list(self.game.die)}".encode()).hexdigest()
        checked: dict[str, object] = {"verify": self.verify} if self.sample else {}
        return {"problem": "dice", "map": digest, "moves": self.moves, **checked}

    @property
    def engines(self) -> list[str]:
        return [DiceSubject(choose()).oracle, *[REFERENCE.name] * self.verify]

    @property
    def most_at_once(self) -> int:
        work = 1 << 18 if self.verify else 1 << 22
        return max(1, work // (len(self._within_reach.game._cells) + 8 * self.moves))

    @property
    def visit(self) -> Visit:
        return self._within_reach._visit

    @functools.cached_property
    def _within_reach(self) -> "WalkSpace":
        """The same walks, on only the part of the map that they can come to."""
        game, (row, column), reach = self.game, self.game.position, self.moves
        top, left = max(row - reach, 0), max(column - reach, 0)
        grid = np.frombuffer(game._cells, np.uint8).reshape(-1, game._columns)
        near = grid[top : row + reach + 1, left : column + reach + 1]
        start = row - top, column - left
        return replace(self, game=Game._of(near.tobytes(), near.shape[1], start, b"", game._faces))

    def _walks(self, first: int, stop: int) -> Bytes:
        moves = np.zeros((stop - first, self.moves), np.uint8)
        if self.sample:
            random_games.uniform_walks(self.sample.seed, first, len(moves), self.moves, moves)
            return moves
        # Sequence n is n + 1 in bijective base 4; its leading zeros are padding.
        rest = np.arange(first + 1, stop + 1, dtype=np.int64)
        for place in range(self.moves):
            moves[:, place] = np.where(rest > 0, (rest - 1) % 4 + 1, 0)
            rest = np.maximum(rest - 1, 0) // 4
        return moves

    def _visit(self, first: int, stop: int, halt: Halt) -> tuple[Tally, Finding | None]:
        subject, moves = DiceSubject(choose(), self.game.die), self._walks(first, stop)
        grids, starts, _ = (np.repeat(a, len(moves), axis=0) for a in subject.batch_of(self.game))
        batch = (grids, starts, moves)
        answers = subject.answers(batch)
        if self.verify and (difference := REFERENCE.compare(subject, batch, answers, halt)):
            game = subject.case(batch, difference.position)
            replay = f"puyodice exhaust dice FILE --moves {self.moves}"
            if self.sample:
                replay += f" --sample {self.sample.cases} --seed {self.sample.seed} --verify"
            return {}, shrunk_finding(subject, REFERENCE, game, difference, lambda alone: replay)
        found = np.unique(subject.spread(answers), return_index=True, return_counts=True)
        return {
            top: (count, " ".join(str(move) for move in moves[index] if move))
            for top, index, count in zip(*(array.tolist() for array in found), strict=True)
        }, None

    def read(self, witness: str) -> Game:
        return _with_moves(self.game, bytes(map(int, witness.split())))

    def write(self, case: Game) -> str:
        return " ".join(map(str, case.moves))


def _with_moves(game: Game, moves: bytes) -> Game:
    return Game._of(game._cells, game._columns, game.position, moves, game._faces)


def space_for(
    width: object,
    height: object,
    colors: object,
    verify: bool,
    game: Game | None,
    moves: int | None,
    sample: Sample | None,
) -> WalkSpace:
    if game is None or moves is None or (width, height, colors) != (None, None, None):
        raise InputError("for dice, give a map and moves, and no width, height or colors")
    if not isinstance(game, Game):
        raise InputError(f"game must be a dice.Game, not {brief(game)}")
    if (moves := whole_number("moves", moves, 1)) > _MOVE_LIMIT:
        raise InputError(
            f"this space has over 4^{_MOVE_LIMIT} sequences, too many even for a sample: "
            "test on long walks with fuzz"
        )
    space = WalkSpace(_with_moves(game, b""), moves, bool(verify) or not sample, sample)
    if not sample:
        refuse_if_too_large(space)
    return space
