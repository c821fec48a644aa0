import itertools
import random

import pytest
from known import board

from puyodice import InputError, puyo, reference
from puyodice.puyo import Goal
from puyodice.puyo._search import solve as _solve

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


def brute_force(rows, queue, goal, rules):
    must_go = {None: "", "all": rules.colors + "#", "colors": rules.colors}.get(
        goal.clear, goal.clear
    )
    for placement in reference.puyo_placements(rows, queue[0], hidden=rules.hidden):
        chains, _, after, _ = play(rows, queue[0], placement, rules)
        long_enough = chains == goal.chains if goal.exact else chains >= (goal.chains or 0)
        if long_enough and not set(must_go) & set("".join(after)):
            yield (placement,)
        elif queue[1:]:
            yield from ((placement, *rest) for rest in brute_force(after, queue[1:], goal, rules))


SMALL = puyo.Rules(width=4, height=5, colors="RG", hidden=1, garbage=True)
GOALS = [
    Goal(chains=1),
    Goal(chains=2),
    Goal(chains=1, exact=True),
    Goal(clear="all"),
    Goal(clear="colors"),
    Goal(clear="R"),
    Goal(clear="#"),
    Goal(chains=2, clear="G"),
]


@pytest.mark.parametrize("goal", GOALS, ids=repr)
@pytest.mark.parametrize(
    "rules",
    [SMALL, puyo.Rules(width=3, height=4, colors="RG", pop=3, garbage=True)],
    ids=["kernel", "flood"],
)
def test_solve_gives_exactly_what_brute_force_gives(goal, rules, monkeypatch):
    monkeypatch.setattr(_solve, "_LEVEL_BYTES", 3000)
    total = 0
    for seed, cells in enumerate(puyo.random_boards(12, seed=3, kind="stable", rules=rules)):
        start, queue = (
            puyo.Board(cells, rules=rules),
            random.Random(seed).choices(["RG", "RR", "GG"], k=3),
        )
        solutions = list(puyo.solve(start, queue, goal))
        expected = sorted(brute_force(str(start).split(), queue, goal, rules))
        assert sorted(solution.placements for solution in solutions) == expected
        for solution in solutions[:5]:
            assert_replays(start, queue, solution)
        total += len(solutions)
    assert total


def test_too_few_puyos_prove_at_once_that_nothing_works():
    assert list(puyo.solve(EMPTY, ["RG"] * 30, Goal(chains=15))) == []
    assert list(puyo.solve(board("Y....."), ["RG"] * 30, Goal(clear="all"))) == []


def test_solutions_come_lazily():
    [first] = itertools.islice(puyo.solve(EMPTY, ["RG", "RG"] * 20, Goal(chains=1)), 1)
    assert_replays(EMPTY, ["RG"] * 40, first)


def test_progress_rises_to_one():
    shares = []
    list(puyo.solve(board("RRG..."), "RG BB RG GB", Goal(chains=2), progress=shares.append))
    assert shares == pytest.approx(sorted(shares))
    assert len(set(shares)) > 2
    assert shares[-1] == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Goal(), "needs a number of chains"),
        (lambda: Goal(chains=0), "chains must be"),
        (lambda: Goal(clear="red"), "clear must be"),
        (lambda: puyo.solve(board(""), "RG", Goal(clear="#")), "BOJ lacks"),
        (lambda: puyo.solve(EMPTY, "RG", None), "goal must be"),
        (lambda: puyo.solve("......", "RG", Goal(chains=1)), "expected a puyo.Board"),
        (lambda: puyo.solve(EMPTY, "", Goal(chains=1)), "queue is empty"),
        (
            lambda: puyo.solve(EMPTY, "RG R#", Goal(chains=1)),
            "pair 2 of the queue cannot hold garbage",
        ),
        (lambda: puyo.solve(EMPTY, ["RG"] * 101, Goal(chains=1)), "at most 100 pairs"),
        (lambda: puyo.build_chain(EMPTY, itertools.repeat("RG")), "limit"),
        (lambda: puyo.build_chain(EMPTY, 7), "queue must be"),
        (lambda: puyo.build_chain(EMPTY, "RG", width=10**9), "beam width"),
        (lambda: puyo.build_chain(EMPTY, "RG RG", evaluate=len), "must return 22 numbers"),
        (lambda: puyo.build_chain(board("/".join(["..R...", "..G..."] * 6)), "RG"), "dead"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
