"""Hypothesis strategies for boards and games. They need the `hypothesis` extra."""

from hypothesis import strategies as st

from puyodice._base.errors import whole_number
from puyodice.dice import Game
from puyodice.dice.internal import CELL_LIMIT, MOVE_LIMIT, SIDE_LIMIT
from puyodice.puyo import BOJ, Board, Rules
from puyodice.puyo.internal import checked_rules, symbols

__all__ = ["boards", "games"]


def boards(*, rules: Rules = BOJ) -> st.SearchStrategy[Board]:
    """Settled boards, which shrink towards fewer puyos and the first colours."""
    cells = [code for code in symbols(checked_rules(rules)) if code]

    def columns(kinds: list[int]) -> st.SearchStrategy[list[list[int]]]:
        # Drawing the height first makes tall columns as likely as short ones.
        column = st.integers(0, rules.height).flatmap(lambda n: _exactly(n, st.sampled_from(kinds)))
        return st.lists(column, min_size=rules.width, max_size=rules.width)

    def board(stacks: list[list[int]]) -> Board:
        padded = [[0] * (rules.height - len(stack)) + stack[::-1] for stack in stacks]
        return Board(list(zip(*padded, strict=True)), rules=rules)

    palettes = st.just(cells) | st.lists(st.sampled_from(cells), min_size=1, unique=True)
    return palettes.flatmap(columns).map(board)


def games(
    *, max_side: int = 20, max_moves: int = 100, max_cell: int = 9
) -> st.SearchStrategy[Game]:
    """Games that start on a cell of 0. The defaults are within the judge's limits."""
    sides = st.integers(1, whole_number("max_side", max_side, 1, SIDE_LIMIT))
    lengths = st.integers(1, whole_number("max_moves", max_moves, 1, MOVE_LIMIT))
    cells = st.integers(0, whole_number("max_cell", max_cell, 0, CELL_LIMIT))

    @st.composite
    def game(draw: st.DrawFn) -> Game:
        rows, columns = draw(sides), draw(sides)
        grid = [draw(_exactly(columns, cells)) for _ in range(rows)]
        row, column = draw(st.integers(0, rows - 1)), draw(st.integers(0, columns - 1))
        grid[row][column] = 0
        return Game(grid, (row, column), draw(_exactly(draw(lengths), st.integers(1, 4))))

    return game()


def _exactly(count: int, values: st.SearchStrategy[int]) -> st.SearchStrategy[list[int]]:
    return st.lists(values, min_size=count, max_size=count)
