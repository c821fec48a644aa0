"""A run, step by step, on standard output. It is ASCII, and reads the same without colour."""

import os
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from puyodice.render import layout
from puyodice.render.captions import Caption, dice_steps
from puyodice.render.palette import ACCENT, EMPTY, INK, puyo_colors
from puyodice.render.replay import (
    AnyReplay,
    Cell,
    DiceReplay,
    DiceState,
    GameReplay,
    Labelled,
    PuyoFrame,
    PuyoState,
)
from puyodice.render.scenes import Film, Scene, film_of

Line = list[Segment]

_BOLD = Style(bold=True)
_DIM = Style(dim=True)
_DIE = Style(color=INK, bgcolor=ACCENT, bold=True)
_GAP = 3


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which here means a failed check.


def console() -> Console:
    """Standard output, with no escape codes at all unless it is a terminal that wants colour."""
    colored = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return _Console(
        color_system="auto" if colored else None,
        force_terminal=colored,
        force_jupyter=False,
        width=None if sys.stdout.isatty() else 100,
        markup=False,
        emoji=False,
        highlight=False,
        soft_wrap=True,
    )


def explain(replay: AnyReplay | GameReplay) -> None:
    out = console()
    _print(
        out, _dice(replay) if isinstance(replay, DiceReplay) else _puyo(film_of(replay), out.width)
    )


def compare(states: Labelled) -> None:
    """The states side by side where they fit."""
    out = console()
    scenes = [
        Scene(PuyoFrame(state.rows, groups=[state.marked]), Caption(heading, ""))
        for heading, state in states
        if isinstance(state, PuyoState)
    ]
    if scenes:
        colors = puyo_colors([row for scene in scenes for row in scene.frame.rows])
        return _print(out, _puyo(Film(scenes, colors, 0), out.width))
    panels = [
        [[Segment(heading, _BOLD)], *_die_on_map(state)]
        for heading, state in states
        if isinstance(state, DiceState)
    ]
    width = max(Segment.get_line_length(line) for panel in panels for line in panel)
    fits = len(panels) * (width + _GAP) <= out.width
    return _print(out, [_side_by_side(panels, width)] if fits else panels)


def _die_on_map(state: DiceState) -> list[Line]:
    area = _map(state.grid, {}, state.position) if state.grid else []
    net = _net(state.faces) if set(state.faces) != {None} else []
    return _side_by_side([area, net], Segment.get_line_length(area[0])) if area else net


def _print(out: Console, blocks: Iterable[list[Line]]) -> None:
    for block in blocks:
        segments = [part for line in [*block, []] for part in (*_trimmed(line), Segment.line())]
        out.print(Segments(Segment.simplify(segments)))


def _puyo(film: Film, room: int) -> Iterator[list[Line]]:
    start, colors = film.scenes[0].frame.rows, film.colors
    styles = {symbol: Style(color=color, bold=True) for symbol, color in colors.items()}
    popping = {symbol: Style(color=INK, bgcolor=color) for symbol, color in colors.items()}
    width = max(3 * len(start[0]) + 2, 20, *(len(scene.caption.heading) for scene in film.scenes))
    per_line = max(1, (room + _GAP) // (width + _GAP))

    def panel(scene: Scene, top: int) -> list[Line]:
        frame, caption, marked = scene.frame, scene.caption, layout.popping(scene.frame)
        lines = [[Segment(caption.heading, _BOLD)]]
        for row in range(top, len(frame.rows)):
            wall = Segment(":" if row < frame.hidden else "|", _DIM)
            cells = [
                Segment(f"[{symbol}]", popping.get(symbol, _BOLD))
                if (row, column) in marked
                else Segment(f"({symbol})", styles[symbol])
                if (row, column) in scene.landed
                else Segment(f" {symbol} ", _DIM if symbol == EMPTY else styles[symbol])
                for column, symbol in enumerate(frame.rows[row])
            ]
            lines.append([wall, *cells, wall])
        lines.append([Segment(f"+{'---' * len(start[0])}+", _DIM)])
        return lines + [[Segment(text)] for text in textwrap.wrap(caption.detail, width)]

    for first in range(0, len(film.scenes), per_line):
        shown = film.scenes[first : first + per_line]
        top = min(layout.first_row(scene.frame.rows, keep=1) for scene in shown)
        yield _side_by_side((panel(scene, top) for scene in shown), width)


def _dice(replay: DiceReplay) -> Iterator[list[Line]]:
    changed: dict[Cell, int] = {}
    for frame, caption in dice_steps(replay):
        lines = [[Segment(f"{caption.heading}. ", _BOLD), Segment(caption.detail)]]
        if frame.rolled or frame.move == 0:
            changed[frame.position] = frame.cell
            area = _map(replay.grid, changed, frame.position)
            lines += _side_by_side([area, _net(frame.faces)], Segment.get_line_length(area[0]))
        yield lines


def _map(grid: Sequence[Sequence[int]], changed: dict[Cell, int], die: Cell | None) -> list[Line]:
    rows, columns = layout.window(grid, die or (0, 0))
    values = [[changed.get((r, c), grid[r][c]) for c in columns] for r in rows]
    digits = len(str(max(map(max, values))))
    lines = []
    for row, numbers in zip(rows, values, strict=True):
        texts = [f" {value:>{digits}} " for value in numbers]
        line = [Segment("".join(texts))]
        if die and row == die[0] and die[1] in columns:
            place = die[1] - columns.start
            line = [
                Segment("".join(texts[:place])),
                Segment(f"[{texts[place][1:-1]}]", _DIE),
                Segment("".join(texts[place + 1 :])),
            ]
        lines.append([Segment("  "), *line])
    if (len(rows), len(columns)) != (len(grid), len(grid[0])):
        where = f"  rows {rows[0]}-{rows[-1]}, columns {columns[0]}-{columns[-1]}"
        lines.append([Segment(where, _DIM)])
    return lines


def _net(faces: Sequence[int | None]) -> list[Line]:
    texts = layout.face_texts(faces)
    digits = max(map(len, texts))
    lines = [[Segment(" " * (digits + 4))] * 3 for _ in range(4)]
    for name, (row, column), value in zip(layout.FACE_NAMES, layout.NET, texts, strict=True):
        label = f"{name[0].upper()}:{value:<{digits}}"
        lines[row][column] = Segment(f"[{label}]", _DIE) if name == "top" else Segment(f" {label} ")
    return lines


def _side_by_side(panels: Iterable[list[Line]], width: int) -> list[Line]:
    return [
        [
            part
            for line in lines
            for part in (*line, Segment(" " * (width + _GAP - Segment.get_line_length(line))))
        ]
        for lines in zip_longest(*panels, fillvalue=Line())
    ]


def _trimmed(line: Line) -> Line:
    """`line` without blanks at its end."""
    for end in reversed(range(len(line))):
        if text := line[end].text.rstrip():
            return [*line[:end], Segment(text, line[end].style)]
    return []
