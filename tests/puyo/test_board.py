import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from known import ANY_BOARD, board

from puyodice import InputError, puyo


@given(ANY_BOARD)
def test_round_trips(case):
    names = {name: getattr(puyo, name) for name in ("Board", "Rules", "TSU")}
    copies = [
        puyo.Board.parse(str(case), rules=case.rules),
        puyo.Board(np.asarray(case), rules=case.rules),
        puyo.Board(np.asarray(case).tolist(), rules=case.rules),
        eval(repr(case), names),
        pickle.loads(pickle.dumps(case)),
        copy.deepcopy(case),
    ]
    assert {case, *copies} == {case}


def test_a_board_cannot_be_changed():
    cells = np.zeros((12, 6), np.uint8)
    case = puyo.Board(cells)
    cells[-1] = np.array(case)[-1] = 1
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(case)[-1] = 1
    with pytest.raises(AttributeError):
        case.rules = puyo.TSU
    assert case == puyo.Board.empty()


def test_rules_tell_boards_apart():
    assert board("RRR...") != board("RRR...", puyo.Rules(pop=3))
    assert board("RRR...") != "RRR..."


def test_reprs_are_readable():
    assert repr(board("R...../RG#...", puyo.TSU)) == "Board.parse('R.....\\nRG#...', rules=TSU)"
    assert repr(board("RRRR..").simulate()) == "Outcome(chains=1, score=40, board=Board.empty())"
    assert repr(puyo.pack([board("")])) == "<Packed: 1 board, rules=BOJ>"


def test_notebooks_get_pictures():
    assert board("RRRR..")._repr_svg_().startswith("<svg")
    assert "Chain 1" in board("RRRR..").simulate()._repr_svg_()


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("RRRR..", "Board.parse"),
        (None, "integers"),
        (np.zeros((6, 12), int), r"shape \(12, 6\)"),
        (np.full((12, 6), 257), "row 0, column 0: unknown cell code 257"),
        (np.eye(12, 6, dtype=int), "row 0, column 0: this puyo floats.*settle=True"),
    ],
)
def test_bad_cells(cells, message):
    with pytest.raises(InputError, match=message):
        puyo.Board(cells)


@pytest.mark.parametrize(
    "options",
    [
        {"width": 0},
        {"width": 33},
        {"height": 10**5000},
        {"height": 12.0},
        {"hidden": 12},
        {"pop": 0},
        {"colors": 4},
        {"colors": ""},
        {"colors": "Rr"},
        {"colors": "R."},
        {"colors": "빨강"},
        {"colors": "ABCDEFGHIJKLMNOPQ"},
        {"garbage": "no"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_bad_rules(options):
    with pytest.raises(InputError, match=next(iter(options))):
        puyo.Rules(**options)


def test_threads_can_share_boards():
    cells = puyo.random_boards(300, seed=3)
    boards, packed = [puyo.Board(each) for each in cells], puyo.pack(cells)

    def work(_):
        singly = [(b.chains(), len(b.simulate().steps), b.placements("RG")) for b in boards]
        return singly, puyo.chains(packed).tolist(), puyo.expand(packed, "RG").score.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [work(None)] * 8
