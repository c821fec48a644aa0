"""What happens in each step, in words."""

from collections.abc import Iterator
from typing import NamedTuple

from puyodice._base.errors import counted
from puyodice.render.layout import BOTTOM, TOP
from puyodice.render.replay import Cell, DiceFrame, DiceReplay, PuyoFrame, PuyoReplay

_GROUPS_LISTED = 4
_DIRECTIONS = {1: "east", 2: "west", 3: "north", 4: "south"}


class Caption(NamedTuple):
    heading: str
    detail: str


def puyo_captions(replay: PuyoReplay) -> list[Caption]:
    *steps, _ = replay.frames
    score = sum(step.score for step in steps)
    return [
        *(
            Caption(f"Chain {number}", f"{_popped(step)}: +{step.score:,}")
            for number, step in enumerate(steps, 1)
        ),
        Caption("End", f"{counted(len(steps), 'chain')}, score {score:,}"),
    ]


def _popped(step: PuyoFrame) -> str:
    if len(step.groups) > _GROUPS_LISTED:
        parts = [f"{sum(map(len, step.groups)):,} puyos in {len(step.groups):,} groups"]
    else:
        parts = []
        for group in step.groups:
            row, column = min(group)
            color = step.rows[row][column]
            parts.append(f"{len(group)} {'of colour ' if color.isdigit() else ''}{color}")
    if step.garbage:
        parts.append(f"{len(step.garbage)} garbage")
    return ", ".join(parts)


def dice_steps(replay: DiceReplay) -> Iterator[tuple[DiceFrame, Caption]]:
    """The first state as a frame, then each command's frame, with what it did."""
    row, column = replay.position
    size = f"{len(replay.grid)}x{len(replay.grid[0])}"
    yield (
        DiceFrame(0, False, replay.position, replay.faces, replay.grid[row][column]),
        Caption("Start", f"Row {row}, column {column} of a {size} map."),
    )
    changed: dict[Cell, int] = {}
    for number, frame in enumerate(replay.frames, 1):
        heading = f"Command {number:,}: {_DIRECTIONS[frame.move]} ({frame.move})"
        if not frame.rolled:
            yield frame, Caption(heading, "Off the map: ignored, nothing is printed.")
            continue
        row, column = frame.position
        before = changed.get(frame.position, replay.grid[row][column])
        changed[frame.position] = frame.cell
        if before:
            copy = f"gives its {before} to the bottom and becomes 0"
        else:
            copy = f"is 0 and copies the bottom's {frame.faces[BOTTOM]}"
        yield frame, Caption(heading, f"Cell ({row}, {column}) {copy}. Prints {frame.faces[TOP]}.")
