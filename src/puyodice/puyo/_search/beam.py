"""Building a long chain by beam search."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puyodice._base.arrays import Bytes
from puyodice._base.errors import InputError, brief, whole_number
from puyodice.puyo._board import Board, checked_board
from puyodice.puyo._moves import Children, default_evaluation, expand, hashes
from puyodice.puyo._pairs import Placement, checked_queue
from puyodice.puyo._puzzle import Solution

DEFAULT_WIDTH = 2000
_MEMORY_LIMIT = 1 << 32

Evaluate = Callable[[Bytes], ArrayLike]


def build_chain(
    board: Board,
    queue: str | Iterable[str],
    *,
    width: int = DEFAULT_WIDTH,
    evaluate: Evaluate | None = None,
    threads: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> Solution:
    """The moves up to the longest chain found, keeping the best `width` boards after each pair.

    `evaluate` takes uint8 boards of shape (N, height, width), and returns N numbers: higher is
    better. `progress` is called with the share of the queue that is done, from 0 to 1.
    """
    rules = checked_board(board).rules
    pairs = checked_queue(queue, rules)
    bytes_per_board = 10 * rules.width * (rules.width * rules.height + 40) + 10 * len(pairs)
    width = whole_number("the beam width", width, 1, _MEMORY_LIMIT // bytes_per_board)
    if evaluate is not None and not callable(evaluate):
        raise InputError(f"evaluate must be a function, not {brief(evaluate)}")
    if not board.placements(pairs[0]):
        raise InputError("the board is dead: no pair can be placed")

    beam = np.asarray(board)[np.newaxis]
    history: list[tuple[NDArray[np.int64], Bytes]] = []
    found: list[tuple[tuple[bool, int, int], Solution]] = []
    for depth, pair in enumerate(pairs):
        children = expand(beam, pair, rules=rules, threads=threads)
        if not children.chains.size:
            break
        rank, child = _best_child(children)
        if not found or rank > found[0][0]:
            final = board._with(children.boards[child].tobytes())
            found = [(rank, Solution(_path(history, children, child), *rank[1:], final))]
        if progress:
            progress((depth + 1) / len(pairs))
        if depth + 1 == len(pairs) or children.dead.all():
            break

        _, distinct = np.unique(
            hashes(children.boards, rules=rules, threads=threads), return_index=True
        )
        alive = distinct[~children.dead[distinct]]
        boards = children.boards[alive]
        values = (
            default_evaluation(boards, rules, threads)
            if evaluate is None
            else _values(evaluate, boards)
        )
        kept = alive[np.argsort(-values, kind="stable")[:width]]
        beam = children.boards[kept]
        history.append((children.parents[kept], children.placements[kept]))
    return found[0][1]


def _best_child(children: Children) -> tuple[tuple[bool, int, int], int]:
    """Staying alive comes first, then the chain, then the score."""
    choices = np.flatnonzero(children.dead == children.dead.min())
    choices = choices[children.chains[choices] == children.chains[choices].max()]
    child = int(choices[children.score[choices].argmax()])
    return (
        not children.dead[child],
        int(children.chains[child]),
        int(children.score[child]),
    ), child


def _path(
    history: list[tuple[NDArray[np.int64], Bytes]], children: Children, child: int
) -> tuple[Placement, ...]:
    moves = []
    for parents, placements in [(children.parents, children.placements), *reversed(history)]:
        moves.append(Placement(*placements[child].tolist()))
        child = parents[child]
    return tuple(reversed(moves))


def _values(evaluate: Evaluate, boards: Bytes) -> NDArray[np.float64]:
    values = np.asarray(evaluate(boards))
    if values.shape != (len(boards),) or values.dtype.kind not in "biuf" or np.isnan(values).any():
        raise InputError(
            f"evaluate must return {len(boards)} numbers, none of them NaN; "
            f"it returned {values.dtype.name} of shape {values.shape}"
        )
    return values.astype(np.float64)
