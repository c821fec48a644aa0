"""Solving a puzzle exactly: depth first, a batch of boards at a time."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from puyodice._base.arrays import Bytes
from puyodice._base.errors import InputError, brief
from puyodice.puyo._board import Board, checked_board
from puyodice.puyo._moves import Children, expand
from puyodice.puyo._pairs import Placement, checked_queue
from puyodice.puyo._puzzle import ALL, COLORS, Goal, Solution
from puyodice.puyo._rules import Rules, codes, name_of

PAIR_LIMIT = 100
_LEVEL_BYTES = 1 << 22


def solve(
    board: Board,
    queue: str | Iterable[str],
    goal: Goal | None,
    *,
    progress: Callable[[float], object] | None = None,
) -> Iterator[Solution]:
    """Every solution, found lazily and in a fixed order. If there is none, the search proves it.

    A solution ends with the first move that meets the goal, even if that leaves the board dead.
    `progress` is called with the share of the search that is done, from 0 to 1.
    """
    pairs = checked_queue(queue, checked_board(board).rules)
    if len(pairs) > PAIR_LIMIT:
        raise InputError(f"an exact search takes at most {PAIR_LIMIT} pairs, not {len(pairs):,}")
    if not isinstance(goal, Goal):
        raise InputError(f"the goal must be a puyo.Goal, not {brief(goal)}")
    search = _Search(board, pairs, goal, progress or (lambda share: None))
    start = np.asarray(board)[np.newaxis]
    return search.solutions_from(
        start[search.has_hope(start, 0)], np.empty((1, 0, 2), np.uint8), 0, 1
    )


def _codes_to_clear(goal: Goal, rules: Rules) -> list[int]:
    colors = list(range(1, len(rules.colors) + 1))
    if goal.clear is None:
        return []
    if goal.clear in (ALL, COLORS):
        return colors if goal.clear == COLORS else sorted(set(codes(rules).values()) - {0})
    if not codes(rules).get(goal.clear):
        raise InputError(f"the goal is to clear {goal.clear!r}, which {name_of(rules)} lacks")
    return [codes(rules)[goal.clear]]


class _Search:
    def __init__(
        self, board: Board, pairs: tuple[str, ...], goal: Goal, progress: Callable[[float], object]
    ) -> None:
        self.board, self.pairs, self.goal, self.progress = board, pairs, goal, progress
        self.rules = rules = board.rules
        self.must_go = np.isin(np.arange(256), _codes_to_clear(goal, rules))
        self.batch = max(1, _LEVEL_BYTES // (4 * rules.width * (rules.width * rules.height + 20)))

    def has_hope(self, boards: Bytes, depth: int) -> NDArray[np.bool_]:
        """Whether each board has enough puyos for the goal, counting those still to come."""
        to_come = "".join(self.pairs[depth:])
        hope, groups = np.ones(len(boards), np.bool_), np.zeros(len(boards), np.int64)
        for code, color in enumerate(self.rules.colors, 1):
            present = np.count_nonzero(boards == code, axis=(1, 2))
            possible = (present + to_come.count(color)) // min(self.rules.pop, 2**31)
            groups += possible
            if self.must_go[code]:
                hope &= (present == 0) | (possible > 0)
        return hope & (groups >= (self.goal.chains or 0))

    def is_clear(self, boards: Bytes) -> NDArray[np.bool_]:
        return np.asarray(~self.must_go[boards].any(axis=(1, 2)))

    def winners(self, children: Children, parents: Bytes) -> NDArray[np.intp]:
        chains = self.goal.chains
        if chains is None:
            # Without a pop, only a board that was clear already can be clear now.
            was_clear = self.is_clear(parents)
            found = np.flatnonzero((children.chains > 0) | was_clear[children.parents])
        else:
            found = np.flatnonzero(
                children.chains == chains if self.goal.exact else children.chains >= chains
            )
        if self.goal.clear is None:
            return found
        return found[self.is_clear(children.boards[found])]

    def solutions_from(
        self, boards: Bytes, paths: Bytes, done: float, share: float
    ) -> Iterator[Solution]:
        """The solutions that continue `paths` from `boards`, which are `share` of all work."""
        depth = paths.shape[1]
        children = expand(boards, self.pairs[depth], rules=self.rules, threads=1)

        def extended(chosen: NDArray[np.intp]) -> Bytes:
            last = children.placements[chosen, np.newaxis]
            return np.concatenate([paths[children.parents[chosen]], last], axis=1)

        winners = self.winners(children, boards)
        for child, path in zip(winners, extended(winners), strict=True):
            yield Solution(
                tuple(Placement(*move) for move in path.tolist()),
                int(children.chains[child]),
                int(children.score[child]),
                self.board._with(children.boards[child].tobytes()),
            )

        if depth + 1 < len(self.pairs):
            is_open = ~children.dead
            is_open[winners] = False
            popped = np.flatnonzero(is_open & (children.chains > 0))
            is_open[popped] = self.has_hope(children.boards[popped], depth + 1)
            rest = np.flatnonzero(is_open)
            for start in range(0, len(rest), self.batch):
                chosen, each = rest[start : start + self.batch], share / len(rest)
                yield from self.solutions_from(
                    children.boards[chosen],
                    extended(chosen),
                    done + start * each,
                    len(chosen) * each,
                )
        self.progress(min(done + share, 1.0))
