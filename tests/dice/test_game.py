import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from known import GAMES, lines

from puyodice import InputError, dice, reference
from puyodice.dice import Die, Game
from puyodice.fuzz import strategies

NUMBERED = Die(1, 2, 3, 4, 5, 6)
CLEAN = "2 3 0 1 5\n1 0 3\n4 5 6\n1 4 2 2 3\n"


@pytest.mark.parametrize(("text", "tops"), GAMES)
def test_known_games(text, tops):
    assert Game.parse(lines(text)).run().tops == tops


@given(
    strategies.games(max_side=5, max_cell=255),
    st.binary(min_size=6, max_size=6),
    st.integers(0, 255),
)
def test_running_and_stepping_agree_with_the_reference(game, faces, under):
    grid = np.array(game.grid)
    grid[game.position] = under
    game = stepped = Game(grid, game.position, game.moves, die=faces)
    expected = reference.dice_run(grid, game.position, game.moves, faces=faces)
    for move in game.moves:
        stepped = stepped.step(move)
    assert game.run().tops == expected.tops
    for end in (game.run(), stepped):
        assert (list(map(list, end.grid)), end.die, end.position) == expected[1:]
    assert np.array_equal(game.grid, grid)


@given(strategies.games(max_side=4))
def test_round_trips(game):
    assert Game.parse(str(game)) == game
    turned = Game(game.grid, game.position, game.moves, die=NUMBERED)
    assert {turned, eval(repr(turned)), pickle.loads(pickle.dumps(turned))} == {turned} != {game}


@pytest.mark.parametrize(("move", "back"), [(1, 2), (2, 1), (3, 4), (4, 3)])
def test_four_rolls_one_way_restore_the_die(move, back):
    assert NUMBERED.roll(move).roll(move).roll(move).roll(move) == NUMBERED != NUMBERED.roll(move)
    assert NUMBERED.roll(move).roll(back) == NUMBERED
    for die in NUMBERED.orientations():
        assert Game([[0] * 3] * 3, (1, 1), die=die).step(move).die == die.roll(move)


def test_a_die_lies_in_24_ways():
    assert len(set(NUMBERED.orientations())) == len(NUMBERED.orientations()) == 24
    assert NUMBERED.roll(dice.EAST).east == NUMBERED.roll(dice.NORTH).north == NUMBERED.top


def test_a_step_off_the_map_changes_nothing():
    game = Game([[0, 1]], (0, 0))
    assert game.step(dice.WEST) is game


def test_a_large_map_and_ten_million_moves():
    text = (
        "1000 1000 0 0 10000000\n"
        + ("255 " * 1000 + "\n") * 1000
        + ("1 " * 1000 + "2 " * 1000) * 5000
    )
    game = Game.parse(text)
    outcome = game.run()
    assert len(outcome.tops) == 9_990_000
    assert outcome.tops[:5994] == reference.dice_tops(
        game.grid[:1], (0, 0), ([1] * 1000 + [2] * 1000) * 3
    )
    assert len(repr(game)) < 100
    assert game._repr_svg_().startswith("<svg")
    with pytest.raises(InputError, match="at most 100,000 commands"):
        game._replay()


FORMS = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "tabs": CLEAN.replace(" ", "\t"),
    "blanks": CLEAN.replace("\n", "  \n\n "),
    "no final newline": CLEAN.rstrip(),
    "commands over several lines": CLEAN.replace("1 4 2 2 3", "1\n4 2\n\n2\n3"),
    "one line": CLEAN.replace("\n", " "),
    "leading zeros": CLEAN.replace("4", "004"),
    "Korean heading": "예제 입력 1\n" + CLEAN,
    "two headings": "14499 Dice\nTest 1 of 2, 2024\n" + CLEAN,
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_that_mean_the_same(form):
    assert str(Game.parse(FORMS[form])) + "\n" == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "empty"),
        ("예제 입력 1", "line 1, column 1: expected five numbers"),
        ("1 2 0 0/0 0/1", "line 1, column 8: too few numbers"),
        ("1 2 0 0 1 1/0 0/1", "line 1, column 11: too many numbers"),
        ("1 2 O 0 1/0 0/1", "line 1, column 5: x, the row, must be"),
        ("1 2 1 0 1/0 0/1", "line 1, column 5: .* off the map"),
        ("1 2 0 -1 1/0 0/1", "line 1, column 7: .* off the map"),
        ("2 1 0 0 1/0 0/1", "line 2, column 3: too many numbers: row 1 of the map needs 1"),
        ("2 2 0 0 1/0 0/0/0 1", "line 3, column 2: too few numbers: row 2"),
        ("2 2 0 0 1/0 0", "line 2, .* ends after 1 of 2 rows"),
        ("1 2 0 0 1/0 256/1", "line 2, column 3: a cell must be from 0 to 255"),
        ("1 2 0 0 1/0 1.0/1", "line 2, column 3: a cell"),
        ("1 2 0 0 1/0 1_0/1", "line 2, column 3: a cell"),
        ("1 2 0 0 2/0 0/1 5", "line 3, column 3: a command must be from 1 to 4"),
        ("1 2 0 0 2/0 0/0 1", "line 3, column 1: a command"),
        ("1 2 0 0 2 0 0 1 7", "line 1, column 17: a command"),
        ("1 2 0 0 3/0 0/1 2", "line 3, column 4: too few numbers: K is 3"),
        ("1 2 0 0 1/0 0/1/2", "line 4, column 1: too many numbers: K is 1"),
        ("999999 999999 0 0 1/0", "line 1, column 1: N, .* 4,096"),
        ("1 1 0 0 " + "9" * 5000, "line 1, column 9: K, .* 100,000,000"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_refusals_name_the_place(text, message):
    with pytest.raises(InputError, match=message):
        Game.parse(lines(text))


@settings(max_examples=300)
@given(st.text() | st.binary() | st.text("0112 \n-x").map("1 2 0 0 1\n".__add__))
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        shown = repr(Game.parse(text).run())
    except InputError as error:
        shown = str(error)
    assert len(shown.splitlines()) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], (0, 0)), "empty"),
        ((5, (0, 0)), "sequence"),
        (([[0], [0, 0]], (0, 0)), "row 1 of the grid has length 2"),
        (([[0, 256]], (0, 0)), "item 1 of row 0 of the grid"),
        ((np.zeros((1, 2)), (0, 0)), "whole number"),
        (([[0]], (0, 1)), "column of the start"),
        (([[0]], (0,)), r"\(row, column\)"),
        (([[0]], (0, 0), [1, 0]), "item 1 of the moves"),
        (([[0]], (0, 0), range(10**12)), "at most 100,000,000"),
    ],
)
def test_bad_games(arguments, message):
    with pytest.raises(InputError, match=message):
        Game(*arguments)
