"""A chain step, stated plainly. A board has three bits of a code at each (column, row from 0)."""

from itertools import combinations, product
from typing import NamedTuple

from circuit import FALSE, TRUE, Circuit

WIDTH, COLORS, HARD, GARBAGE = 6, range(1, 6), 6, 7
SYMBOLS = ".RGBPY%#"

Cell = tuple[int, int]
Code = list[int]
Board = dict[Cell, Code]


class Rules(NamedTuple):
    name: str
    height: int
    hidden: int = 0
    garbage: bool = False
    clear_hidden_garbage: bool = False
    hard: bool = False

    @property
    def cells(self) -> list[Cell]:
        return list(product(range(WIDTH), range(self.height)))

    @property
    def codes(self) -> list[int]:
        return [0, *COLORS, *[HARD] * self.hard, *[GARBAGE] * self.garbage]

    def is_visible(self, cell: Cell) -> bool:
        return cell[1] < self.height - self.hidden


BOJ = Rules("BOJ", 12)
TSU = Rules("TSU", 13, hidden=1, garbage=True)
TSU_CLEARING = TSU._replace(name="TSU, clearing hidden garbage", clear_hidden_garbage=True)
TSU_HARD = TSU._replace(name="TSU with hard puyos", hard=True)


def neighbours(cell: Cell) -> list[Cell]:
    column, row = cell
    return [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)]


def tetrominoes(cells: set[Cell]) -> set[frozenset[Cell]]:
    shapes = {frozenset([cell]) for cell in cells}
    for _ in range(3):
        shapes = {
            shape | {beside}
            for shape in shapes
            for cell in shape
            for beside in neighbours(cell)
            if beside in cells - shape
        }
    return shapes


def holds(gates: Circuit, code: Code, value: int) -> int:
    return gates.all_of(bit if value >> place & 1 else -bit for place, bit in enumerate(code))


def pops(gates: Circuit, rules: Rules, board: Board) -> dict[Cell, int]:
    """A cell pops if a visible tetromino of one colour covers it."""
    popped = dict.fromkeys(board, FALSE)
    for shape in sorted(map(sorted, tetrominoes(set(filter(rules.is_visible, board))))):
        of_one_color = gates.any_of(
            gates.all_of(holds(gates, board[cell], color) for cell in shape) for color in COLORS
        )
        for cell in shape:
            popped[cell] = gates.either(popped[cell], of_one_color)
    return popped


def cleared(gates: Circuit, rules: Rules, board: Board, popped: dict[Cell, int]) -> Board:
    """One pop beside garbage takes it. A hard puyo turns into garbage by one, and goes by two."""
    after = {}
    for cell, code in board.items():
        hits = [popped[beside] for beside in neighbours(cell) if beside in board]
        once = gates.any_of(hits)
        twice = gates.any_of(gates.both(*two) for two in combinations(hits, 2))
        is_garbage, is_hard = holds(gates, code, GARBAGE), holds(gates, code, HARD)
        if not rules.is_visible(cell):
            is_garbage, is_hard = is_garbage if rules.clear_hidden_garbage else FALSE, FALSE
        goes = gates.any_of(
            [popped[cell], gates.both(is_garbage, once), gates.both(is_hard, twice)]
        )
        softened = [gates.choose(gates.both(is_hard, once), TRUE, bit) for bit in code]
        after[cell] = [gates.both(bit, -goes) for bit in softened]
    return after


def fallen(gates: Circuit, rules: Rules, board: Board) -> Board:
    """From the top down, each empty cell is closed by moving all that is above it down one row."""
    after = {}
    for column in range(WIDTH):
        stack: list[Code] = []
        for row in reversed(range(rules.height)):
            code = board[column, row]
            is_filled = gates.any_of(code)
            stack = [
                [gates.choose(is_filled, x, y) for x, y in zip(kept, moved, strict=True)]
                for kept, moved in zip([code, *stack], [*stack, [FALSE] * 3], strict=True)
            ]
        after |= {(column, row): code for row, code in enumerate(stack)}
    return after
