"""A replay as one page that needs nothing else."""

import base64
import json
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from string import Template

from puyodice.render import layout, palette
from puyodice.render.captions import dice_steps
from puyodice.render.replay import AnyReplay, Cell, DiceReplay, GameReplay, PuyoReplay
from puyodice.render.scenes import UPCOMING, film_of


def page(
    replay: AnyReplay | GameReplay, *, title: str, notes: Sequence[tuple[str, str]] = ()
) -> str:
    """`title` and `notes`, which are pairs of heading and text, are shown as they are."""
    data = _dice(replay) if isinstance(replay, DiceReplay) else _puyo(replay)
    theme = ("INK", "PANEL", "TILE", "MUTED", "PAPER", "ACCENT", "FILLED", "HARD_SHELL")
    return Template(_asset("page.html")).substitute(
        title=escape(title),
        # A parser drops the first newline in a <pre>, so the text's own must be the second.
        notes="".join(
            f"<section><h2>{escape(heading)}</h2><pre>\n{escape(text)}</pre></section>"
            for heading, text in notes
        ),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        theme="".join(f"--{name.lower()}:{getattr(palette, name)};" for name in theme),
        style=_asset("page.css"),
        script=_asset("page.js"),
    )


def embedded(replay: PuyoReplay | GameReplay) -> str:
    """The page in a frame of its own, which keeps its keys and styles apart from a notebook's."""
    return (
        f'<iframe srcdoc="{escape(page(replay, title=""))}" sandbox="allow-scripts" title="Replay"'
        ' style="width:100%;max-width:640px;height:700px;border:0;border-radius:12px"></iframe>'
    )


def _asset(name: str) -> str:
    return files("puyodice.render").joinpath(name).read_text(encoding="utf-8")


def _puyo(replay: PuyoReplay | GameReplay) -> dict[str, object]:
    scenes, colors, top, queue, death_cell = film_of(replay)
    start = scenes[0].frame
    width = len(start.rows[0])

    def numbers(cells: Iterable[Cell]) -> list[int]:
        return sorted((row - top) * width + column for row, column in cells)

    return {
        "kind": "puyo",
        "width": width,
        "hidden": max(0, start.hidden - top),
        "deadly": numbers([death_cell] if death_cell else []),
        "colors": colors,
        "queue": [step if isinstance(step, str) else sum(step) for step in queue],
        "upcoming": UPCOMING,
        "steps": [
            {
                "caption": scene.caption,
                "cells": "".join(scene.frame.rows[top:]),
                "popping": numbers(layout.popping(scene.frame)),
                "landed": numbers(scene.landed),
                "played": scene.played,
                "score": scene.score,
            }
            for scene in scenes
        ],
    }


def _dice(replay: DiceReplay) -> dict[str, object]:
    steps = list(dice_steps(replay))
    # Only the part of the map that some step shows goes into the page.
    rows, columns = zip(*(frame.position for frame, _ in steps), strict=True)
    north, west = (span.start for span in layout.window(replay.grid, (min(rows), min(columns))))
    south, east = (span.stop for span in layout.window(replay.grid, (max(rows), max(columns))))
    cells = b"".join(bytes(list(replay.grid[row][west:east])) for row in range(north, south))
    return {
        "kind": "dice",
        "area": {"north": north, "west": west, "height": south - north, "width": east - west},
        "cells": base64.b64encode(cells).decode(),
        "window": layout.WINDOW,
        "net": list(zip(layout.FACE_NAMES, layout.NET, strict=True)),
        "steps": [
            {
                "caption": caption,
                "at": frame.position,
                "faces": list(frame.faces),
                "cell": frame.cell,
                "rolled": frame.rolled,
            }
            for frame, caption in steps
        ],
    }
