"""Depth-first searches on both puzzles, compiled by Numba and run without the GIL."""

import numpy as np
from numba import njit

from puyodice import capi, dice, puyo
from puyodice.capi import dice_step, field_expand


@njit(nogil=True)
def _longest_chain(rules, field, children, queue):
    """`field` is an address, and `children` has a row for each pair of the queue."""
    if not len(queue):
        return 0
    row, longest = children[0], 0
    for i in range(
        field_expand(rules.ctypes.data, field, queue[0, 0], queue[0, 1], row.ctypes.data)
    ):
        below = _longest_chain(rules, row[i:].ctypes.data, children[1:], queue[1:])
        longest = max(longest, row[i].chains, below)
    return longest


def longest_chain(board: puyo.Board, queue: list[str]) -> int:
    rules, field = capi.rules_array(board.rules), np.zeros(1, capi.FIELD)
    cells = np.asarray(board)
    if capi.field_pack(rules.ctypes.data, cells.ctypes.data, field.ctypes.data) < 0:
        raise ValueError("these rules do not fit a field")
    codes = [[board.rules.colors.index(color) + 1 for color in pair] for pair in queue]
    children = np.zeros((len(queue), 22), capi.CHILD)
    return _longest_chain(rules, np.uintp(field.ctypes.data), children, np.array(codes, np.int32))


@njit(nogil=True)
def _best_total(grids, dies, depth):
    if depth + 1 == len(grids):
        return 0
    (_, rows, columns), best = grids.shape, 0
    for move in range(1, 5):
        grids[depth + 1], dies[depth + 1] = grids[depth], dies[depth]
        grid, die = grids[depth + 1 :].ctypes.data, dies[depth + 1 :].ctypes.data
        if dice_step(grid, rows, columns, die, move) == 1:
            top = np.int64(dies[depth + 1].faces[0])
            best = max(best, top + _best_total(grids, dies, depth + 1))
    return best


def best_total(game: dice.Game, rolls: int) -> int:
    """The largest sum of top faces that so many rolls can show."""
    grids = np.array([game.grid] * (rolls + 1), np.uint8)
    dies = np.array([(*game.position, tuple(game.die))] * (rolls + 1), capi.DIE)
    return _best_total(grids, dies, 0)


if __name__ == "__main__":
    start = puyo.Board.parse(".YG...\nRRYG..\nRYYGG.", rules=puyo.TSU)
    print(longest_chain(start, ["YY", "BR", "RY", "YY"]))
    print(best_total(dice.Game([[0, 7, 8], [4, 5, 9]], (0, 0)), 7))
