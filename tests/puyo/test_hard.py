import numpy as np
import pytest
from known import board

from puyodice import InputError, capi, puyo, reference

HARD = puyo.Rules(height=13, hidden=1, garbage=True, hard=True)


@pytest.mark.parametrize(
    ("start", "final"),
    [
        ("RRRR%%", "....#%"),
        ("RR..../R%..../RG....", ".G...."),
    ],
)
def test_one_pop_softens_a_hard_puyo_and_two_remove_it(start, final):
    outcome = board(start, HARD).simulate()
    assert (outcome.board, outcome.score) == (board(final, HARD), 40)


@pytest.mark.parametrize("clear_hidden_garbage", [False, True])
def test_the_flood_fill_agrees_with_the_reference(clear_hidden_garbage):
    rules = puyo.Rules(
        width=5,
        height=6,
        hidden=1,
        garbage=True,
        hard=True,
        clear_hidden_garbage=clear_hidden_garbage,
    )
    cells = np.random.default_rng(0).choice([1, 1, 1, 2, 2, 254, 255], (300, 6, 5))
    outcomes = puyo.simulate(cells, rules=rules)
    for start, score, final in zip(cells, outcomes.score, outcomes.boards, strict=True):
        rows = str(puyo.Board(start, rules=rules)).split()
        right = reference.puyo_simulate(rows, hidden=1, clear_hidden_garbage=clear_hidden_garbage)
        assert (score, str(puyo.Board(final, rules=rules)).split()) == (right.score, right.rows)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: puyo.Rules(hard=True), "needs garbage"),
        (lambda: capi.rules_array(HARD), "no hard"),
        (lambda: puyo.Board(np.full((13, 6), 254), rules=puyo.TSU), "unknown cell code 254"),
        (lambda: puyo.Board(np.full((13, 6), 510), rules=HARD), "unknown cell code 510"),
        (lambda: puyo.Board.parse("%.....", rules=puyo.TSU), "hard puyos need"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
