import pytest
from known import BOARDS, GAMES

from puyodice import reference


@pytest.mark.parametrize(("rows", "chains", "score", "final"), BOARDS)
def test_known_boards(rows, chains, score, final):
    outcome = reference.puyo_simulate(rows.split("/"))
    assert (outcome.chains, outcome.score) == (chains, score)
    assert "/".join(row for row in outcome.rows if row.strip(".")) == final
    assert reference.puyo_chains(rows.split("/")) == chains


@pytest.mark.parametrize(("text", "tops"), GAMES)
def test_known_games(text, tops):
    header, *grid, moves = ([int(word) for word in line.split()] for line in text.split("/"))
    assert reference.dice_tops(grid, header[2:4], moves) == tops


def test_a_hidden_row_joins_no_group_until_it_falls():
    assert reference.puyo_chains(["R", "R", "R", "R"], hidden=1) == 0
    assert reference.puyo_chains(["RRRR", "GGGG"], hidden=1) == 2


def test_garbage_goes_beside_a_pop_but_stays_in_a_hidden_row():
    rows = ["#.....", "RRRR##"]
    assert reference.puyo_simulate(rows).rows == ["......", ".....#"]
    assert reference.puyo_simulate(rows, hidden=1).rows == ["......", "#....#"]
    assert reference.puyo_simulate(rows, hidden=1, clear_hidden_garbage=True).rows[1] == ".....#"


def test_one_string_is_not_taken_for_a_column():
    with pytest.raises(TypeError, match="list of strings"):
        reference.puyo_chains("RR\nRR")
