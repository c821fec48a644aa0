"""Every walk on a map, or a uniform sample of them."""

import hashlib
from collections.abc import Callable

import numpy as np

from puyodice._base.arrays import Bytes
from puyodice._base.errors import InputError, brief, whole_number
from puyodice._core.backend import choose
from puyodice._core.dice import random_games
from puyodice._problems.counterexample import shrunk
from puyodice._problems.dice.target import REFERENCE, DiceTarget
from puyodice._problems.engines import Halt
from puyodice._problems.spaces import Sample, Space, Visited
from puyodice.dice import Game
from puyodice.dice.internal import game_of, map_of

_MOVE_LIMIT = 1000


class WalkSpace(Space):
    """Sequences of 1 to `moves` moves, shortest first unless sampled. A unit is one sequence."""

    labels = DiceTarget.labels._replace(cases="sequences")

    def __init__(self, game: Game, moves: int, verify: bool, sample: Sample | None) -> None:
        self.game, self.moves, self.verify, self.sample = game, moves, verify, sample
        self.size = (4 ** (moves + 1) - 4) // 3
        self.engines = [DiceTarget(choose()).oracle, *[REFERENCE.name] * verify]

    def parameters(self) -> dict[str, object]:
        digest = hashlib.sha256(f"{self.game} {list(self.game.die)}".encode()).hexdigest()
        checked: dict[str, object] = {"verify": self.verify} if self.sample else {}
        return {"problem": "dice", "map": digest, "moves": self.moves, **checked}

    def units(self) -> tuple[int, int]:
        work, (cells, _) = 1 << 18 if self.verify else 1 << 22, map_of(self._within_reach())
        return self.cases, max(1, work // (len(cells) + 8 * self.moves))

    def visitor(self) -> Callable[[int, int, Halt], Visited]:
        return WalkSpace(self._within_reach(), self.moves, self.verify, self.sample).visit

    def _within_reach(self) -> Game:
        """Only the part of the map that the walks can come to."""
        (cells, columns), (row, column), reach = map_of(self.game), self.game.position, self.moves
        top, left = max(row - reach, 0), max(column - reach, 0)
        grid = np.frombuffer(cells, np.uint8).reshape(-1, columns)
        near = grid[top : row + reach + 1, left : column + reach + 1]
        start = row - top, column - left
        return game_of(near.tobytes(), near.shape[1], start, b"", self.game.die)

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

    def visit(self, first: int, stop: int, halt: Halt) -> Visited:
        target, moves = DiceTarget(choose(), self.game.die), self._walks(first, stop)
        grids, starts, _ = (np.repeat(a, len(moves), axis=0) for a in target.batch_of(self.game))
        batch = (grids, starts, moves)
        answers = target.answers(batch)
        if self.verify and (difference := REFERENCE.compare(target, batch, answers, halt)):
            game = target.case(batch, difference.position)
            replay = f"puyodice exhaust dice FILE --moves {self.moves}"
            if self.sample:
                replay += f" --sample {self.sample.cases} --seed {self.sample.seed} --verify"
            return {}, shrunk(target, REFERENCE, game, difference, lambda alone: replay)
        found = np.unique(target.bucket(answers), return_index=True, return_counts=True)
        return {
            top: (count, " ".join(str(move) for move in moves[index] if move))
            for top, index, count in zip(*(array.tolist() for array in found), strict=True)
        }, None

    def read(self, witness: str) -> Game:
        return _with_moves(self.game, bytes(map(int, witness.split())))

    def write(self, case: Game) -> str:
        return " ".join(map(str, case.moves))


def _with_moves(game: Game, moves: bytes) -> Game:
    return game_of(*map_of(game), game.position, moves, game.die)


def space(
    verify: bool, sample: Sample | None, *, game: Game | None = None, moves: int | None = None
) -> WalkSpace:
    if game is None or moves is None:
        raise InputError("for dice, give a map and moves")
    if not isinstance(game, Game):
        raise InputError(f"game must be a dice.Game, not {brief(game)}")
    if (moves := whole_number("moves", moves, 1)) > _MOVE_LIMIT:
        raise InputError(
            f"this space has over 4^{_MOVE_LIMIT} sequences, too many even for a sample: "
            "test on long walks with fuzz"
        )
    return WalkSpace(_with_moves(game, b""), moves, verify or not sample, sample)
