import numpy as np
import pytest

from puyodice import InputError, dice, puyo

BOARD = np.ma.masked_equal(np.ones((12, 6), np.uint8), 1)
GRID = np.ma.masked_equal([[0, 7]], 7)


@pytest.mark.parametrize(
    "call",
    [
        lambda: puyo.Board(BOARD),
        lambda: puyo.Board(list(BOARD)),
        lambda: puyo.chains(BOARD[np.newaxis]),
        lambda: puyo.chains([BOARD]),
        lambda: dice.run(GRID[np.newaxis], [[0, 0]], [[1]]),
        lambda: dice.Game(GRID, (0, 0)),
    ],
)
def test_a_mask_is_never_ignored(call):
    with pytest.raises(InputError, match="masked"):
        call()


def test_a_memoryview_is_not_searched_for_masks():
    assert puyo.chains(memoryview(np.ones((2, 12, 6), np.uint8))).tolist() == [1, 1]
