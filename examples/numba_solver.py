"""Depth-first searches on both puzzles, compiled by Numba and run without the GIL."""

import numpy as np
from numba import njit

from puyodice import capi, dice, puyo
from puyodice.capi import dice_step, field_place, field_placements, field_simulate


@njit(nogil=True)
def _longest_chain(rules, fields, score, queue, depth):
    """`fields` has a place for each depth."""
    if depth == len(queue):
        return 0
    pivot, child = queue[depth]
    here, below = fields[depth:].ctypes.data, fields[depth + 1 :].ctypes.data
    reachable, longest = field_placements(rules.ctypes.data, here, pivot, child), 0
    for placement in range(24):
        if reachable > 0 and reachable >> placement & 1:
            fields[depth + 1] = fields[depth]
            field_place(rules.ctypes.data, below, pivot, child, placement)
            chains = field_simulate(rules.ctypes.data, below, score.ctypes.data)
            longest = max(longest, chains, _longest_chain(rules, fields, score, queue, depth + 1))
    return longest


def longest_chain(board: puyo.Board, queue: list[str]) -> int:
    rules, fields = capi.rules_array(board.rules), np.zeros(len(queue) + 1, capi.FIELD)
    cells = np.asarray(board)
    if capi.field_pack(rules.ctypes.data, cells.ctypes.data, fields.ctypes.data) < 0:
        raise ValueError("these rules do not fit a field")
    codes = [[board.rules.colors.index(color) + 1 for color in pair] for pair in queue]
    return _longest_chain(rules, fields, np.zeros(1, np.int64), np.array(codes, np.int32), 0)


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
