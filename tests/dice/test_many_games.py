import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puyodice import InputError, dice, reference


def assert_agrees_with_the_reference(grids, starts, moves, faces, got):
    for game in range(len(grids)):
        played = moves[game][moves[game] > 0]
        tops, grid, die, position = reference.dice_run(
            grids[game], starts[game], played, faces=faces[game]
        )
        assert got.tops[game][got.rolled[game]].tolist() == tops
        assert (got.grids[game].tolist(), got.faces[game].tolist()) == (grid, list(die))
        assert tuple(got.positions[game]) == position
    before = np.concatenate([faces[:, :1], got.tops], axis=1)[:, :-1]
    assert (got.tops == before)[~got.rolled].all()
    assert not got.rolled[moves == 0].any()


@settings(max_examples=40)
@given(
    st.sampled_from([0, 1, 15, 16, 17, 31, 32, 33, 70]),
    st.sampled_from([0, 1, 15, 16, 17, 100]),
    st.tuples(st.integers(1, 6), st.integers(1, 6)),
)
def test_batches_around_each_vector_width(backend, games, length, shape):
    rng = np.random.default_rng(games + length)
    grids = rng.integers(0, 256, (games, *shape), np.uint8) * rng.integers(
        0, 2, (games, *shape), np.uint8
    )
    inputs = (
        grids,
        rng.integers(0, shape, (games, 2)),
        rng.integers(0, 5, (games, length), np.uint8),
    )
    faces, before = rng.integers(0, 256, (games, 6)), grids.copy()
    assert_agrees_with_the_reference(*inputs, faces, dice.run(*inputs, faces=faces))
    assert np.array_equal(grids, before)


@pytest.mark.parametrize("shape", [(129, 129), (256, 256), (257, 3), (3, 257), (7, 4096)])
def test_the_far_corner_of_large_maps(backend, shape):
    grids, starts, moves = dice.random_games(32, seed=0, shape=shape, moves=60)
    starts[:] = np.array(shape) - 1
    got = dice.run(grids, starts, moves)
    few = dice.Outcomes(*(array[::8] for array in vars(got).values()))
    assert_agrees_with_the_reference(
        grids[::8], starts[::8], moves[::8], np.zeros((4, 6), int), few
    )


def test_any_thread_count_type_and_layout():
    grids, starts, moves = dice.random_games(5000, seed=1)
    expected = dice.run(grids, starts, moves, threads=1, backend="flood")
    other = (
        np.asfortranarray(grids.astype(">i4")),
        starts.astype(np.uint8),
        np.repeat(moves, 2, axis=1)[:, ::2],
    )
    for name, array in vars(dice.run(*other, faces=dice.Die(), threads=3)).items():
        np.testing.assert_array_equal(array, getattr(expected, name), name)


@pytest.mark.parametrize(
    ("which", "index", "value", "dtype", "message"),
    [
        (0, (1, 2), 256, "i2", "the cell at row 1, column 2 must be from 0 to 255, not 256"),
        (1, (0,), 3, "u1", "off the map: its row"),
        (1, (1,), -1, "i8", "off the map: its column"),
        (1, (1,), 2**32, "u8", "off the map"),
        (2, (18,), 5, "u1", "move 18 must be from 0 to 4, not 5"),
        (2, (0,), 257, "i4", "move 0 .* not 257"),
    ],
)
def test_the_bad_game_is_named(backend, which, index, value, dtype, message):
    inputs = list(dice.random_games(70, seed=0, shape=(3, 4), moves=20))
    inputs[which] = inputs[which].astype(dtype)
    inputs[which][(41, *index)] = value
    with pytest.raises(InputError, match=f"game 41: .*{message}"):
        dice.run(*inputs)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0], [[0, 0]], [[1]]), "grids must have shape"),
        (([[[0]]], [0, 0], [[1]]), "starts must have shape"),
        (([[[0]]], [[0, 0]], [[1], [1]]), "moves must have shape"),
        (([[[0.0]]], [[0, 0]], [[1]]), "integers"),
        ((np.broadcast_to(0, (1, 10**6, 10**6)), [[0, 0]], [[1]]), "4,096"),
        (([[[0]]], [[0, 0]], np.broadcast_to(1, (1, 10**12))), "100,000,000"),
    ],
)
def test_bad_shapes(arguments, message):
    with pytest.raises(InputError, match=message):
        dice.run(*arguments)


def test_random_games_never_change():
    arrays = dice.random_games(200, seed=7, start=2**40, shape=(5, 9), moves=50)
    assert zlib.crc32(b"".join(array.astype(np.uint8).tobytes() for array in arrays)) == 0xB26BA55E
    assert (
        zlib.crc32("".join(str(dice.random_game(seed=7, index=i)) for i in range(200)).encode())
        == 0xA02AE2F9
    )
    alone = dice.random_games(1, seed=7, start=2**40 + 150, shape=(5, 9), moves=50)
    assert all(np.array_equal(one[0], many[150]) for one, many in zip(alone, arrays, strict=True))


def test_random_games_are_within_the_judges_limits_and_reach_them():
    games = [dice.random_game(seed=0, index=index) for index in range(2000)]
    shapes = {np.shape(game.grid) for game in games}
    assert {(1, 1), (1, 20), (20, 1)} <= shapes
    assert (np.max(list(shapes)), max(np.max(game.grid) for game in games)) == (20, 9)
    assert (min(len(game.moves) for game in games), max(len(game.moves) for game in games)) == (
        1,
        1000,
    )
    assert not any(game.grid[game.position[0]][game.position[1]] for game in games)


def test_some_walks_hug_the_edges_and_some_turn_back():
    grids, starts, moves = dice.random_games(400, seed=0, moves=200)
    ends = dice.run(grids, starts, moves).positions
    assert np.isin(ends, [0, 19]).any(axis=1).mean() > 0.3  # At random it would be 0.19.
    assert ((moves[:, 1:] - 1 == (moves[:, :-1] - 1) ^ 1).mean(axis=1) > 0.5).mean() > 0.15


def test_outcomes_have_a_length_and_an_index():
    played = dice.run([[[0, 7]], [[0, 8]], [[0, 9]]], [(0, 0)] * 3, [[1, 2]] * 3)
    assert (len(played), len(played[1:]), bool(played[:0])) == (3, 2, True)
    for name, array in vars(played).items():
        np.testing.assert_array_equal(getattr(played[1], name), array[1])
