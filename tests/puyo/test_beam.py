import random
import statistics

import numpy as np
from known import board

from puyodice import puyo, reference
from puyodice.puyo import _moves

EMPTY = puyo.Board.empty(rules=puyo.TSU)


def play(rows, pair, placement, rules):
    assert placement in reference.puyo_placements(rows, pair, hidden=rules.hidden)
    placed = reference.puyo_place(rows, pair, placement)
    return reference.puyo_simulate(placed, pop=rules.pop, hidden=rules.hidden)


def assert_replays(start, queue, solution):
    rows = str(start).split()
    for pair, placement in zip(queue, solution.placements, strict=False):
        chains, score, rows, _ = play(rows, pair, placement, start.rules)
    assert (chains, score, rows) == (solution.chains, solution.score, str(solution.board).split())


def random_queue(seed, length=40):
    rng = random.Random(seed)
    return [rng.choice("RGBY") + rng.choice("RGBY") for _ in range(length)]


def test_the_beam_builds_long_chains_that_replay_on_the_reference():
    solutions = [puyo.build_chain(EMPTY, random_queue(seed)) for seed in range(20)]
    for seed, solution in enumerate(solutions):
        assert_replays(EMPTY, random_queue(seed), solution)
    assert statistics.median(solution.chains for solution in solutions) >= 12


def test_the_beam_is_the_same_on_every_back_end(backend):
    solution = puyo.build_chain(EMPTY, random_queue(0, 14), width=20, threads=2)
    assert (solution.chains, solution.score) == (6, 9120)


def test_the_default_evaluation_counts_like_neighbours(backend):
    boards = np.array([board("R##.../RRGG..", puyo.TSU), EMPTY])
    assert _moves.default_evaluation(boards, puyo.TSU, 1).tolist() == [16 * 1 + 3, 0]


def test_the_users_evaluation_steers_a_bounded_beam():
    sizes = []

    def prefer_the_left(boards):
        sizes.append(len(boards))
        return np.count_nonzero(boards[:, :, 0], axis=1).astype(np.uint8)

    solution = puyo.build_chain(EMPTY, "RG BY GB RR RR", width=2, evaluate=prefer_the_left)
    assert [column for column, _ in solution.placements[:4]] == [0] * 4
    assert max(sizes) <= 2 * 22


def test_a_beam_that_dies_gives_the_best_so_far():
    start = puyo.Board.empty(rules=puyo.Rules(width=1, height=6))
    solution = puyo.build_chain(start, "RR RR GB GB GB GB GB")
    assert (len(solution.placements), solution.chains) == (2, 1)
