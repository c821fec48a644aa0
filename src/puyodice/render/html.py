"""A replay as one page that needs nothing else."""

import base64
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from puyodice.render import layout, palette
from puyodice.render.captions import dice_steps, puyo_captions
from puyodice.render.replay import AnyReplay, DiceReplay, PuyoReplay


def page(replay: AnyReplay, *, title: str, notes: Sequence[tuple[str, str]] = ()) -> str:
    """`title` and `notes`, which are pairs of heading and text, are shown as they are."""
    data = _puyo(replay) if isinstance(replay, PuyoReplay) else _dice(replay)
    theme = ("INK", "PANEL", "TILE", "MUTED", "PAPER", "ACCENT", "FILLED")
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


def _asset(name: str) -> str:
    return files("puyodice.render").joinpath(name).read_text(encoding="utf-8")


def _puyo(replay: PuyoReplay) -> dict[str, object]:
    start = replay.frames[0]
    top = layout.first_row(start.rows, keep=16)
    width = len(start.rows[0])
    return {
        "kind": "puyo",
        "width": width,
        "hidden": max(0, start.hidden - top),
        "colors": palette.puyo_colors(start.rows),
        "steps": [
            {
                "caption": caption,
                "cells": "".join(frame.rows[top:]),
                "popping": [
                    (row - top) * width + column
                    for group in (*frame.groups, frame.garbage)
                    for row, column in group
                ],
            }
            for frame, caption in zip(replay.frames, puyo_captions(replay), strict=True)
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
