"""Writes cases with the flood fill's answers for replay.c, as little-endian 32-bit numbers."""

import sys
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from puyodice import capi, dice, puyo

BOARDS, CHILDREN, GAMES = 1, 2, 3
PARENTS = 256
PLACEMENTS = [(c, turn) for c in range(6) for turn in range(4) if (c, turn) not in [(0, 3), (5, 1)]]


def write(*values: ArrayLike) -> None:
    for value in values:
        sys.stdout.buffer.write(np.asarray(value).astype("<u4").tobytes())


def write_boards(rules: puyo.Rules, count: int) -> None:
    boards = puyo.random_boards(count, seed=count, rules=rules)
    if rules == puyo.BOJ:
        boards[:19] = [puyo.board_with_chains(chains, seed=0) for chains in range(19)]
    outcomes = puyo.simulate(boards, rules=rules, backend="flood")
    write(BOARDS, capi.rules_array(rules), count, boards)
    write(outcomes.chains, outcomes.score, outcomes.boards)


def write_children(rules: puyo.Rules, kind: str, count: int) -> None:
    """Every placement of colours 1 and 2, with the drops and families that kernel.h describes."""
    boards = puyo.random_boards(count, seed=1, kind=kind, colors=3, rules=rules)
    children = puyo.expand(boards, rules.colors[:2], rules=rules, backend="flood")
    assert children.chains.any()
    drops = [
        (column, column + (turn == 1) - (turn == 3), *((2, 1) if turn == 2 else (1, 2)))
        for column, turn in PLACEMENTS
    ]
    used = np.zeros(PARENTS, np.uint32)
    for parent, placement in zip(children.parents, children.placements.tolist(), strict=True):
        used[parent] |= 1 << PLACEMENTS.index(tuple(placement))
    starts = np.searchsorted(children.parents, np.arange(PARENTS))
    write(CHILDREN, capi.rules_array(rules), count, boards, len(drops), drops)
    write(starts, used & 0xFFFF, used >> 16)
    write(len(children.chains), children.chains, children.score, children.boards)


def write_games(shape: tuple[int, int], length: int, count: int = 64) -> None:
    grids, starts, moves = dice.random_games(count, seed=length, shape=shape, moves=length)
    random = np.random.default_rng(length)
    faces = random.integers(0, 256, (count, 6), np.uint8)
    moves[random.random(moves.shape) < 0.05] = 0
    played = dice.run(grids, starts, moves, faces=faces, backend="flood")
    write(GAMES, count, shape, length, grids, np.hstack([starts, faces]), moves)
    write(played.tops, played.rolled, np.hstack([played.positions, played.faces]), played.grids)


write_boards(puyo.BOJ, 40_003)  # More than one segment, and a part of a block.
write_boards(puyo.TSU, 20_001)
write_boards(replace(puyo.TSU, clear_hidden_garbage=True), 5_000)
write_boards(puyo.Rules(width=4, height=7, colors="RGB"), 5_000)
for rules in (puyo.BOJ, puyo.TSU):
    write_children(rules, "stable", PARENTS)
    write_children(rules, "mixed", 203)
for shape, length in [((20, 20), 1000), ((1, 7), 5), ((181, 181), 333), ((3, 2), 32)]:
    write_games(shape, length)
