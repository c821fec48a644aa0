"""Writes cases with the flood fill's answers for replay.c, as little-endian 32-bit numbers."""

import sys
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from puyodice import capi, dice, puyo

BOARDS, CHILDREN, MOVES, TRIGGERS, PAIRS, GAMES = range(1, 7)
BLOCK = 32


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


def random_pairs(count: int) -> np.ndarray:
    return np.random.default_rng(count).integers(1, 4, (count, 2))


def write_children(rules: puyo.Rules, kind: str, count: int) -> None:
    boards = puyo.random_boards(count, seed=1, kind=kind, colors=3, rules=rules)
    pairs = random_pairs(count)
    children = puyo.expand(boards, pairs, rules=rules, backend="flood")
    assert children.chains.any()
    write(CHILDREN, capi.rules_array(rules), count, boards, pairs)
    write(len(children), children.chains, children.score, children.boards)
    write(children.parents, children.actions, children.dead)


def write_moves(rules: puyo.Rules, count: int) -> None:
    """A random action on each board. Those that are not legal leave it as it is."""
    options, random = {"rules": rules, "backend": "flood"}, np.random.default_rng(0)
    boards, pairs = puyo.random_boards(count, seed=2, rules=rules), random_pairs(count)
    actions = random.integers(0, 4 * rules.width + 1, count)
    played = np.pad(puyo.legal(boards, **options), [(0, 0), (0, 1)])[np.arange(count), actions]
    moved = puyo.step(boards[played], pairs[played], actions[played], **options)
    chains, scores, finals = np.zeros(count), np.zeros(count), boards.copy()
    chains[played], scores[played], finals[played] = moved.chains, moved.score, moved.boards
    write(MOVES, capi.rules_array(rules), count, boards, pairs)
    write(puyo.legal(boards, pairs, **options), actions, chains, scores, finals)
    write(~puyo.legal(finals, **options).any(axis=1), ~played)
    amounts = np.zeros((BLOCK, rules.width), int)
    amounts[:, -1] = np.arange(BLOCK) % (rules.height + 1)
    write(amounts[:, -1], puyo.drop_garbage(boards[:BLOCK], amounts, **options))


def write_triggers(rules: puyo.Rules, kind: str, most: int, count: int = 203) -> None:
    boards = puyo.random_boards(count, seed=most, kind=kind, rules=rules)
    found = puyo.triggers(boards, most, rules=rules, backend="flood")
    write(TRIGGERS, capi.rules_array(rules), count, boards, most)
    write(np.stack(list(vars(found).values()), axis=1))


def write_games(shape: tuple[int, int], length: int, count: int = 64) -> None:
    grids, starts, moves = dice.random_games(count, seed=length, shape=shape, moves=length)
    random = np.random.default_rng(length)
    faces = random.integers(0, 256, (count, 6), np.uint8)
    moves[random.random(moves.shape) < 0.05] = 0
    played = dice.run(grids, starts, moves, faces=faces, backend="flood")
    write(GAMES, count, shape, length, grids, np.hstack([starts, faces]), moves)
    write(played.tops, played.rolled, np.hstack([played.positions, played.faces]), played.grids)


# Not last: the check that spoils the last answer also runs on back ends without a roller.
for shape, length in [((20, 20), 1000), ((1, 7), 5), ((181, 181), 333), ((3, 2), 32)]:
    write_games(shape, length)
write_boards(puyo.BOJ, 40_003)  # More than one segment, and a part of a block.
write_boards(puyo.TSU, 20_001)
write_boards(replace(puyo.TSU, clear_hidden_garbage=True), 5_000)
write_boards(puyo.Rules(width=4, height=7, colors="RGB"), 5_000)
for rules in (puyo.BOJ, puyo.TSU):
    write_children(rules, "stable", 1100)
    write_children(rules, "mixed", 203)
    write_triggers(rules, "stable", 4)
    write_triggers(rules, "mixed", 2)
write_moves(puyo.TSU, 33_003)
write_moves(puyo.Rules(width=4, height=7, colors="RGB", garbage=True), 1_001)
# The general kernel: low, tall and colourful, and each rule for groups.
for rules in (
    puyo.Rules(width=7, height=5, colors="RGB", garbage=True),
    puyo.Rules(width=8, height=16, pop=3, hidden=1, garbage=True),
    puyo.Rules(width=5, height=21, colors="RGB", pop=5, hidden=2, garbage=True),
    puyo.Rules(width=6, height=12, colors="RGB", pop=8, garbage=True),
    puyo.Rules(width=4, height=9, colors="RGBPYCMKW", pop=2, garbage=True),
):
    write_boards(rules, 2_003)
    write_children(rules, "mixed", 203)
    write_triggers(rules, "stable", 3)
    write_moves(rules, 1_001)
for seed, colors in [(0, 3), (34_066, 4), (65_535, 5)]:
    write(PAIRS, seed, colors, puyo.game_pairs(seed, colors=colors))
