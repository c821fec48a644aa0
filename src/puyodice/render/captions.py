"""What happens in each step, in words."""

from collections.abc import Iterator
from typing import NamedTuple

from puyodice._base.language import Message, say
from puyodice.render.layout import BOTTOM, TOP
from puyodice.render.replay import Cell, DiceFrame, DiceReplay, PuyoFrame, PuyoReplay

_GROUPS_LISTED = 4
DIRECTIONS = {1: Message("east"), 2: Message("west"), 3: Message("north"), 4: Message("south")}


class Caption(NamedTuple):
    heading: str
    detail: str


def puyo_captions(replay: PuyoReplay) -> list[Caption]:
    *steps, _ = replay.frames
    score = sum(step.score for step in steps)
    total = say(
        "{count:,} chain, score {score:,}",
        "{count:,} chains, score {score:,}",
        count=len(steps),
        score=score,
    )
    details = [f"{_popped(step)}: +{step.score:,}" for step in steps]
    if not replay.scored:
        total = say("{count:,} chain", "{count:,} chains", count=len(steps))
        details = list(map(_popped, steps))
    return [
        *(
            Caption(say("Chain {number}", number=number), detail)
            for number, detail in enumerate(details, 1)
        ),
        Caption(say("End"), total),
    ]


def _popped(step: PuyoFrame) -> str:
    if len(step.groups) > _GROUPS_LISTED:
        puyos, groups = sum(map(len, step.groups)), len(step.groups)
        parts = [say("{puyos:,} puyos in {groups:,} groups", puyos=puyos, groups=groups)]
    else:
        parts = []
        for group in step.groups:
            row, column = min(group)
            color = step.rows[row][column]
            if color.isdigit():
                parts.append(say("{size} of colour {color}", size=len(group), color=color))
            else:
                parts.append(say("{size} {color}", size=len(group), color=color))
    if step.garbage:
        parts.append(say("{size} garbage", size=len(step.garbage)))
    return ", ".join(parts)


def dice_steps(replay: DiceReplay) -> Iterator[tuple[DiceFrame, Caption]]:
    """The first state as a frame, then each command's frame, with what it did."""
    row, column = replay.position
    size = f"{len(replay.grid)}x{len(replay.grid[0])}"
    start = say("Row {row}, column {column} of a {size} map.", row=row, column=column, size=size)
    yield (
        DiceFrame(0, False, replay.position, replay.faces, replay.grid[row][column]),
        Caption(say("Start"), start),
    )
    changed: dict[Cell, int] = {}
    for number, frame in enumerate(replay.frames, 1):
        heading = say(
            "Command {number:,}: {way} ({move})",
            number=number,
            way=DIRECTIONS[frame.move],
            move=frame.move,
        )
        if not frame.rolled:
            yield frame, Caption(heading, say("Off the map: ignored, nothing is printed."))
            continue
        row, column = frame.position
        before = changed.get(frame.position, replay.grid[row][column])
        changed[frame.position] = frame.cell
        values = {"cell": (row, column), "bottom": frame.faces[BOTTOM], "top": frame.faces[TOP]}
        if before:
            detail = say(
                "Cell {cell} gives its {bottom} to the bottom and becomes 0. Prints {top}.",
                **values,
            )
        else:
            detail = say(
                "Cell {cell} is 0 and copies the bottom's {bottom}. Prints {top}.", **values
            )
        yield frame, Caption(heading, detail)
