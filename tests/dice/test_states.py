"""Walls, dice that do not stamp, shared maps, children, hashes and orientations."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from memory import traced

from puyodice import InputError, dice, reference
from puyodice.reference._dice_states import dice_expand, dice_hash, dice_orientations, dice_spin

DIE = dice.Die(top=1, bottom=6, north=2, south=5, east=3, west=4)


@st.composite
def batches(draw):
    """The arguments, and the same for each game alone."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    games = draw(st.sampled_from([0, 1, 5, 33, 70]))
    shape = tuple(rng.integers(1, 6, 2))
    full = (games, *shape)
    layouts = st.sampled_from([shape, full])
    grids = rng.choice([0, 0, 1, 7, 128, 255], draw(layouts))
    walls = rng.random(draw(layouts)) < 0.3 if draw(st.booleans()) else None
    positions, faces = rng.integers(0, shape, (games, 2)), rng.choice([0, 3, 9, 200], (games, 6))
    options = {"faces": faces, "walls": walls, "stamp": draw(st.booleans())}
    each_walls = [None] * games if walls is None else np.broadcast_to(walls, full)
    alone = [
        (grid, position, options | {"faces": die, "walls": closed})
        for grid, position, die, closed in zip(
            np.broadcast_to(grids, full), positions, faces, each_walls, strict=True
        )
    ]
    return grids, positions, options, alone


def plain(entry):
    return (
        entry.tops[entry.rolled].tolist(),
        entry.grids.tolist(),
        tuple(entry.faces),
        tuple(entry.positions),
    )


@given(batches())
def test_run_follows_the_reference(backend, batch):
    grids, starts, options, alone = batch
    moves = np.random.default_rng(len(starts)).integers(0, 5, (len(starts), 37))
    played = dice.run(grids, starts, moves, **options)
    assert [plain(played[game]) for game in range(len(played))] == [
        reference.dice_run(grid, start, walk[walk > 0], **own)
        for (grid, start, own), walk in zip(alone, moves, strict=True)
    ]


@given(batches())
def test_expand_follows_the_reference(batch):
    grids, positions, options, alone = batch
    children = dice.expand(grids, positions, **options)
    assert [(c.parents, c.moves, plain(c)) for c in children] == [
        (parent, move, outcome)
        for parent, (grid, position, own) in enumerate(alone)
        for move, outcome in dice_expand(grid, position, **own)
    ]


@given(batches())
def test_hashes_follow_the_reference(batch):
    grids, positions, options, alone = batch
    found = dice.hashes(grids, positions, faces=options["faces"])
    assert found.dtype == np.uint64
    assert found.tolist() == [dice_hash(grid, place, own["faces"]) for grid, place, own in alone]


def test_hashes_never_change_and_see_every_part():
    assert dice.hashes([[0, 7, 8], [4, 5, 9]], [(1, 2)], faces=DIE).tolist() == [0x896BDBFC9B50B6D3]
    shapes = [(2, 3), (3, 2), (1, 6), (2, 4)]
    found = [dice.hashes(np.zeros(shape, int), [(0, 0)]) for shape in shapes]
    found += [dice.hashes(np.eye(6, dtype=int).reshape(6, 2, 3), [(0, 0)] * 6)]
    found += [dice.hashes(np.zeros((2, 3), int), [(0, 0)] * 6, faces=np.eye(6, dtype=int))]
    found += [dice.hashes(np.zeros((2, 3), int), [(0, 1), (1, 0)])]
    assert len(set(np.concatenate(found))) == 18


def test_large_batches_on_any_thread_count_type_and_layout():
    grids, starts, _ = dice.random_games(40_000, seed=3, shape=(5, 6), moves=0)
    walls = grids == 3
    other = np.asfortranarray(grids.astype(">i4")), starts.astype(np.uint8)
    children = dice.expand(*other, faces=DIE, walls=np.asfortranarray(walls), threads=3)
    parents, moves = np.divmod(np.arange(4 * len(grids)), 4)
    every = dice.run(
        grids[parents], starts[parents], moves[:, None] + 1, faces=DIE, walls=walls[parents]
    )
    rolled = every.rolled[:, 0]
    expected = vars(every[rolled]) | {"parents": parents[rolled], "moves": moves[rolled] + 1}
    for name, array in vars(children).items():
        np.testing.assert_array_equal(array, expected[name], name)
    assert dice.hashes(*other, threads=3)[-1] == dice_hash(grids[-1], starts[-1])
    assert dice.hashes(grids[0], starts, threads=3)[-1] == dice_hash(grids[0], starts[-1])


def test_a_search_of_a_maze_never_copies_its_map_for_each_state():
    grid = np.zeros((500, 500), np.uint8)
    with traced() as used:
        children = dice.expand(grid, [(9, 9)] * 1000, faces=DIE, stamp=False)
        kept = children[children.moves != dice.EAST][[0, 1, 2] * 500]
        again = dice.expand(kept.grids, kept.positions, faces=kept.faces, stamp=False)
        dice.hashes(again.grids, again.positions, faces=again.faces)
        played = dice.run(again.grids, again.positions, again.moves[:, None], stamp=False)
    assert used.peak < 20 * grid.size
    grid[0, 0] = 1
    assert (played.grids.shape, played[5].grids.shape) == ((6000, 500, 500), (500, 500))
    assert (played.grids[5, 0, 0], played.grids.flags.writeable) == (0, False)


def test_children_pickle():
    children = pickle.loads(pickle.dumps(dice.expand([[0, 7]], [(0, 0)], stamp=False)))
    assert (children.moves.tolist(), children.grids.tolist()) == ([1], [[[0, 7]]])


def test_a_die_may_leave_a_wall_but_not_come_back():
    played = dice.run([[0, 0]], [(0, 0)], [[1, 2]], walls=[[1, 0]])
    assert played.rolled.tolist() == [[True, False]]


def run(grids, positions, **options):
    return dice.run(grids, positions, [[1]] * len(positions), **options)


@pytest.mark.parametrize("function", [run, dice.expand, dice.hashes])
@pytest.mark.parametrize(
    ("grids", "positions", "faces", "message"),
    [
        ([0, 0], [(0, 0)], None, r"grids must have shape \(G, N, M\) or \(N, M\), not \(2,\)"),
        ([[]], [(0, 0)], None, "the number of columns"),
        ([[0, 0]], (0, 0), None, r"s must have shape \(G, 2\), not \(2,\)"),
        ([[[0, 0]]], [(0, 0)] * 2, None, r"s must have shape \(1, 2\), not \(2, 2\)"),
        ([[0, 256]], [(0, 0)], None, "^the cell at row 0, column 1 must be from 0 to 255"),
        ([[[0]], [[-1]]], [(0, 0)] * 2, None, "game 1: the cell at row 0, column 0"),
        ([[0, 0]], [(0, 0), (0, 2)], None, "game 1: .* off the map: its column"),
        ([[0, 0]], [(0, 0), (2**32, 0)], None, "game 1: .* off the map: its row"),
        ([[0, 0]], np.array([(0, 2**64 - 1)], np.uint64), None, "game 0: .* off the map"),
        ([[0, 0]], np.array([(1, 0)], np.uint8), None, "game 0: .* off the map"),
        ([[0, 0]], [(0, 0)], [1] * 5, r"faces must have shape \(1, 6\)"),
        ([[0, 0]], [(0, 0)], [0, 0, 256, 0, 0, 0], "game 0: face 2"),
    ],
)
def test_bad_states_are_named(function, grids, positions, faces, message):
    with pytest.raises(InputError, match=message):
        function(grids, positions, faces=faces)


@pytest.mark.parametrize("function", [run, dice.expand])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"walls": [[False], [True]]}, r"walls must have the map's shape, \(1, 2\) or \(1, 1, 2\)"),
        ({"walls": True}, "walls must have the map's shape"),
        ({"walls": [[0, 256]]}, r"walls must be True or False, not 256 at \(0, 1\)"),
        ({"walls": [[0.0, 0.5]]}, "walls must hold booleans, not float64"),
        ({"walls": [[".", "#"]]}, "walls must hold booleans"),
        ({"walls": [[True], []]}, "walls must be an array of booleans"),
        ({"walls": np.ma.masked_array([[True, False]], [[1, 0]])}, "walls must not be masked"),
        ({"stamp": "no"}, "stamp must be True or False"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_options_are_named(function, options, message):
    with pytest.raises(InputError, match=message):
        function([[0, 0]], [(0, 0)], **options)


def test_the_tables_follow_the_reference_and_are_read_only():
    orientations, rolls = dice_orientations()
    assert (dice.ORIENTATIONS.shape, dice.ROLLS.shape) == ((24, 6), (24, 4))
    assert list(map(tuple, dice.ORIENTATIONS)) == orientations
    assert dice.ROLLS.tolist() == rolls
    assert list(map(tuple, np.array(DIE)[dice.ORIENTATIONS])) == DIE.orientations()
    for table in (dice.ORIENTATIONS, dice.ROLLS):
        assert table.dtype == np.uint8
        with pytest.raises(ValueError, match="WRITEABLE"):
            table.flags.writeable = True


def test_spin():
    for turns in [*range(-5, 6), 10**30 + 1, -(10**30) - 1, np.int8(3)]:
        assert DIE.spin(turns) == dice_spin(DIE, turns)
    assert DIE.spin(1).east == DIE.north
    assert DIE.spin(1).roll(dice.EAST) == DIE.roll(dice.NORTH).spin(1)
    with pytest.raises(InputError, match="quarter_turns"):
        DIE.spin(0.5)
