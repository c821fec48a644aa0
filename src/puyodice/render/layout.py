"""What part of a board or a map is drawn, and where the faces of a die go."""

from collections.abc import Sequence

from puyodice.render.palette import EMPTY
from puyodice.render.replay import Cell, PuyoFrame

WINDOW = 20
"""The most rows and columns of a map in one picture: all of any map that the judge allows."""

FACE_NAMES = ("top", "bottom", "north", "south", "east", "west")
TOP, BOTTOM = 0, 1
NET = ((1, 1), (3, 1), (0, 1), (2, 1), (1, 2), (1, 0))
"""The row and column of each face when the die is unfolded round its top."""


def window(grid: Sequence[Sequence[int]], center: Cell) -> tuple[range, range]:
    """The rows and columns to draw round the die."""

    def span(length: int, middle: int) -> range:
        first = max(0, min(middle - WINDOW // 2, length - WINDOW))
        return range(first, min(length, first + WINDOW))

    return span(len(grid), center[0]), span(len(grid[0]), center[1])


def face_texts(faces: Sequence[int | None]) -> list[str]:
    return ["?" if face is None else str(face) for face in faces]


def first_row(rows: Sequence[str], *, keep: int) -> int:
    """Where to start drawing: empty top rows are left out, as long as `keep` rows remain."""
    highest = next((index for index, row in enumerate(rows) if row.strip(EMPTY)), len(rows))
    return max(0, min(highest, len(rows) - keep))


def popping(frame: PuyoFrame) -> set[Cell]:
    """The cells that are about to go."""
    return {cell for group in (*frame.groups, frame.garbage) for cell in group}


def bonds(frame: PuyoFrame, row: int, column: int) -> tuple[Cell, ...]:
    """The steps, as (down, right), to the neighbours that a puyo is joined to."""
    rows, symbol = frame.rows, frame.rows[row][column]
    if not symbol.isalnum() or row < frame.hidden:
        return ()
    return tuple(
        (down, right)
        for down, right in ((1, 0), (0, 1), (-1, 0), (0, -1))
        if frame.hidden <= row + down < len(rows)
        and 0 <= column + right < len(rows[0])
        and rows[row + down][column + right] == symbol
    )
