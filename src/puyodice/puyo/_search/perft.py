"""Counting move sequences, as the authors of chess engines do to check one another."""

from collections.abc import Iterator, Sequence

import numpy as np

from puyodice._base.parallel import for_each_slice, thread_count
from puyodice.puyo._batch.expand import expand
from puyodice.puyo._batch.moves import legal
from puyodice.puyo._batch.simulate import pack
from puyodice.puyo._board import Board, checked_board
from puyodice.puyo._packed import Packed
from puyodice.puyo._pairs import Queue, checked_queue

_CELLS_AT_ONCE = 1 << 22  # Of the children of one batch.


def perft(board: Board, queue: Queue, *, threads: int | None = None) -> list[int]:
    """How many sequences of 1 move there are, of 2, and so on to the length of the queue.

    A move is one of the distinct placements that `Board.placements` lists, with its chain. One
    that leaves the board dead counts, and has no successors. Equal boards are not merged.
    """
    rules = checked_board(board).rules
    pairs, threads = checked_queue(queue, rules), thread_count(threads)
    at_once = max(1, _CELLS_AT_ONCE // (4 * rules.width**2 * rules.height))
    totals = [0] * len(pairs)
    stack = [iter([pack([board])])]  # For each depth, the batches that are still to do.
    while stack:
        depth, boards = len(stack) - 1, next(stack[-1], None)
        if boards is None:
            stack.pop()
        elif len(pairs) - depth <= 2:
            for ahead, count in enumerate(_count_last(boards, pairs[depth:], at_once, threads)):
                totals[depth + ahead] += count
        else:
            children = expand(boards, pairs[depth], packed=True, threads=1).boards
            totals[depth] += len(children)
            is_last = len(pairs) - depth == 3
            stack.append(iter([children]) if is_last else _parts(children, at_once))
    return totals


def _parts(boards: Packed, size: int) -> Iterator[Packed]:
    return (boards[start : start + size] for start in range(0, len(boards), size))


def _count_last(boards: Packed, pairs: Sequence[str], at_once: int, threads: int) -> list[int]:
    """The last two moves are nearly all of the work, and the very last need only be listed."""
    counts = []

    def work(part: slice) -> None:
        some, before = boards[part], []
        if len(pairs) == 2:
            some = expand(some, pairs[0], packed=True, threads=1).boards
            before = [len(some)]
        counts.append([*before, int(np.count_nonzero(legal(some, pairs[-1], threads=1)))])

    for_each_slice(work, len(boards), at_once, threads)
    return list(map(sum, zip(*counts, strict=True)))
