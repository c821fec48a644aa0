"""Puzzles, goals and placements as values."""

import pickle

import numpy as np
import pytest
from known import board

from puyodice import InputError, puyo
from puyodice.puyo import Goal, Placement, Puzzle

EMPTY = puyo.Board.empty(rules=puyo.TSU)
GOAL = Goal(chains=2)


@pytest.mark.parametrize("queue", ["GP RP", "gprp", ["GP", (1, 4)], puyo.game_pairs(1)[:2]])
def test_a_puzzle_equals_itself_however_its_queue_is_written(queue):
    puzzle = Puzzle(EMPTY, queue, GOAL)
    assert puzzle == (EMPTY, ("GP", "RP"), GOAL) == Puzzle.from_url(puzzle.to_url())
    assert {puzzle} == {pickle.loads(pickle.dumps(puzzle)), puzzle._replace(queue=queue)}
    assert repr(puzzle).startswith("Puzzle(board=")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"board": "RR...."}, "Board"), ({"queue": "ZZ"}, "pair 1"), ({"goal": 3}, "Goal")],
)
def test_a_puzzle_checks_itself(change, message):
    good = Puzzle(EMPTY, "RG", GOAL)
    with pytest.raises(InputError, match=message):
        Puzzle(**good._asdict() | change)
    with pytest.raises(InputError, match=message):
        good._replace(**change)


def test_text_is_not_taken_for_a_yes():
    with pytest.raises(InputError, match="exact must be True or False"):
        Goal(chains=1, exact="false")
    with pytest.raises(InputError, match="settle must be True or False"):
        puyo.Board.parse("R.....\n......", settle="false")
    assert Goal(chains=1, exact=np.True_) == Goal(chains=1, exact=1) == Goal(chains=1, exact=True)


def test_a_goal_takes_other_spellings():
    for name in ("colours_in_total", "colours_in_one_step"):
        assert Goal(measure=name.replace("colours", "colors"), count=2).measure == name
    assert [Goal(clear=kind).clear for kind in ("赤", "🟢\ufe0f", "@", "O")] == list("RG#O")


@pytest.mark.parametrize("queue", ["#100000 RG", "#100000 #010000 RG"])
def test_the_replay_of_a_solution_without_a_move_ends_on_its_board(queue):
    (solution,) = puyo.solve(EMPTY, queue, Goal(clear="R"))
    game = puyo.Replay(EMPTY, queue, solution.placements)
    assert game.final == solution.board == board("#.....", puyo.TSU)


def test_placements_and_actions_meet():
    for placement in EMPTY.placements("RG"):
        assert Placement.from_action(placement.action) == placement
        assert EMPTY.place("RG", placement.action) == EMPTY.place("RG", placement)


@pytest.mark.parametrize("counts", [np.array(1), 1, None, "211111"], ids=repr)
def test_garbage_that_is_no_list_of_counts(counts):
    with pytest.raises(InputError, match="garbage"):
        puyo.Garbage(counts)
