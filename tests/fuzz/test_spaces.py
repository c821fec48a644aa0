"""`puyo.all_boards` and `dice.all_walks`, against their documented orders."""

import itertools
import pickle

import numpy as np
import pytest

from puyodice import InputError, dice, puyo

SIZE = {"width": 4, "height": 4, "colors": 3}


def sequences(symbols, lengths):
    """Shorter ones first, and the first item changes fastest."""
    return [items[::-1] for n in lengths for items in itertools.product(symbols, repeat=n)]


def plain_boards(width, height, colors):
    stacks = sequences(range(1, colors + 1), range(height + 1))
    columns = [(0,) * (height - len(stack)) + stack[::-1] for stack in stacks]
    return np.array(sequences(columns, [width]), np.uint8).transpose(0, 2, 1)


@pytest.mark.parametrize(
    "size", [(1, 1, 1), (1, 7, 2), (3, 3, 2), (3, 2, 4), (8, 1, 2), (2, 14, 1)]
)
def test_boards_come_in_the_documented_order_however_they_are_sliced(size):
    boards, expected = puyo.all_boards(**dict(zip(SIZE, size, strict=True))), plain_boards(*size)
    assert boards.size == len(expected)
    cuts = np.random.default_rng(1).integers(-boards.size, boards.size + 9, (40, 2)).tolist()
    steps = [slice(None, None, step) for step in (1, 7, -1, 10**30)]
    for part in [*itertools.starmap(slice, cuts), *steps]:
        np.testing.assert_array_equal(boards[part], expected[part], strict=True)
    assert boards[-1] == puyo.Board(expected[-1], rules=boards.rules)


@pytest.mark.parametrize("column", range(4))
def test_a_window_stands_on_the_floor(column):
    boards = puyo.all_boards(width=3, height=2, colors=2, rules=puyo.TSU, column=column)
    expected = np.pad(plain_boards(3, 2, 2), [(0, 0), (11, 0), (column, 3 - column)])
    np.testing.assert_array_equal(boards[:], expected)
    assert list(pickle.loads(pickle.dumps(boards))) == [
        puyo.Board(cells, rules=puyo.TSU) for cells in expected
    ]


def test_walks_come_in_the_documented_order():
    walks, expected = dice.all_walks(4), sequences([1, 2, 3, 4], range(1, 5))
    assert (walks.size, list(walks)) == (340, expected)
    padded = np.array([walk + (0,) * (4 - len(walk)) for walk in expected], np.uint8)
    for part in (slice(None), slice(19, 90), slice(None, None, -3), slice(5, 5)):
        np.testing.assert_array_equal(walks[part], padded[part], strict=True)


def test_the_largest_spaces_are_indexed_to_their_ends():
    boards, walks = puyo.all_boards(width=1, height=62, colors=2), dice.all_walks(31)
    assert (boards.size, str(boards[-1]).split()) == (2**63 - 1, ["G"] * 62)
    assert boards[-2:][:, -1, 0].tolist() == [1, 2]
    assert walks[-1] == (4,) * 31
    for space in (boards, walks):
        with pytest.raises(IndexError, match="no case"):
            space[space.size]
        with pytest.raises(InputError, match="shorter slices"):
            space[:]
        for index in (1.0, "1", slice(0, 1, 0), slice(0.5), (1, 2)):
            with pytest.raises(InputError, match="whole number or a slice"):
                space[index]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"width": 21, "height": 1, "colors": 7}, r"2\^63"),
        ({"column": 1}, "column must be from 0 to 0"),
        ({"rules": puyo.BOJ, "column": 3}, "column must be from 0 to 2"),
        ({"rules": puyo.BOJ, "width": 7}, "width must be from 1 to 6"),
        ({"rules": puyo.BOJ, "height": 13}, "height must be from 1 to 12"),
        ({"rules": puyo.BOJ, "colors": 6}, "colors must be from 1 to 5"),
        ({"rules": "boj"}, "puyo.Rules"),
    ],
)
def test_refused_boards(options, message):
    with pytest.raises(InputError, match=message):
        puyo.all_boards(**SIZE | options)


@pytest.mark.parametrize("moves", [0, 32, 10**30, 2.0])
def test_refused_walks(moves):
    with pytest.raises(InputError, match="moves must be"):
        dice.all_walks(moves)
