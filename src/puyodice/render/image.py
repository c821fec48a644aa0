"""A position as a Pillow image: the board, the next pairs, the score and a caption."""

import functools
from collections.abc import Sequence

from puyodice.render import layout
from puyodice.render.captions import Caption
from puyodice.render.palette import (
    ACCENT,
    EMPTY,
    GARBAGE,
    HARD,
    HARD_SHELL,
    INK,
    MUTED,
    PANEL,
    PAPER,
    TILE,
    puyo_colors,
)
from puyodice.render.replay import Cell, PuyoFrame, QueueStep

try:
    from PIL import Image, ImageColor, ImageDraw, ImageFont
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "pictures and GIFs need Pillow: install puyodice with its [gif] extra", name=error.name
    ) from None

_CELL = 32
_MARGIN = 16
_SIDE = 80
_CAPTION = 48
_LEAST_WIDTH, _LEAST_HEIGHT = 6 * _CELL, 8 * _CELL
_SCORE = 56
_SLOT = 2 * _CELL + 12
_ZOOM = 4
"""Pillow draws hard edges, so each puyo is drawn this much larger and then reduced."""


def position(
    frame: PuyoFrame,
    upcoming: Sequence[QueueStep] = (),
    *,
    score: int = 0,
    caption: Caption | None = None,
    colors: dict[str, str] | None = None,
    top: int = 0,
    death_cell: Cell | None = None,
) -> Image.Image:
    """An RGB image, whose size depends only on the rows drawn and on whether there is a caption."""
    colors = colors or puyo_colors([*frame.rows, *(s for s in upcoming if isinstance(s, str))])
    field = _field(frame, top, colors, death_cell)
    width, height = max(field.width, _LEAST_WIDTH), max(field.height, _LEAST_HEIGHT)
    below = _CAPTION if caption else 0
    image = Image.new("RGB", (width + _SIDE + 3 * _MARGIN, height + below + 2 * _MARGIN), PANEL)
    draw = ImageDraw.Draw(image)
    left, bottom = _MARGIN + (width - field.width) // 2, _MARGIN + height
    box = (left - 4, bottom - field.height - 4, left + field.width + 3, bottom + 3)
    draw.rounded_rectangle(box, 5, TILE)
    image.paste(field, (left, bottom - field.height))

    middle = width + 2 * _MARGIN + _SIDE // 2
    if upcoming:
        draw.text((middle, _MARGIN), "NEXT", MUTED, _font(12), "mt")
    for slot, step in enumerate(upcoming[: (height - _SCORE - 20) // _SLOT]):
        y = _MARGIN + 20 + slot * _SLOT
        symbols = step[::-1] if isinstance(step, str) else GARBAGE  # The child is on top.
        for line, symbol in enumerate(symbols):
            tile = _puyo(symbol, colors[symbol], PANEL, (), False)
            image.paste(tile, (middle - _CELL // 2, y + line * _CELL))
        if not isinstance(step, str):
            draw.text((middle, y + _CELL + 6), f"x {sum(step):,}", PAPER, _font(14), "mt")
    draw.text((middle, bottom - 26), "SCORE", MUTED, _font(12), "ms")
    draw.text((middle, bottom - 2), f"{score:,}", ACCENT, _font(20 if score < 1e6 else 14), "ms")
    if caption:
        draw.text((_MARGIN - 2, bottom + 31), caption.heading, PAPER, _font(17), "ls")
        draw.text((_MARGIN - 2, bottom + 51), caption.detail, MUTED, _font(14), "ls")
    return image


def swatches(colors: dict[str, str]) -> Image.Image:
    """Every shade that a position in these colours can have, to choose a palette from."""
    tiles = [
        _puyo(symbol, color, ground, (), pops)
        for symbol, color in colors.items()
        for ground, pops in ((TILE, False), (TILE, True), (PANEL, False), (INK, False))
    ]
    sample = position(
        PuyoFrame([EMPTY] * 2, 1), caption=Caption("Move 1", "4 R"), death_cell=(1, 0)
    )
    sheet = Image.new("RGB", (max(sample.width, len(tiles) * _CELL), sample.height + _CELL), PANEL)
    sheet.paste(sample, (0, _CELL))
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index * _CELL, 0))
    return sheet


def _field(
    frame: PuyoFrame, top: int, colors: dict[str, str], death_cell: Cell | None
) -> Image.Image:
    rows = frame.rows
    field = Image.new("RGB", (len(rows[0]) * _CELL, (len(rows) - top) * _CELL))
    popping = layout.popping(frame)
    for row in range(top, len(rows)):
        ground = INK if row < frame.hidden else TILE
        for column, symbol in enumerate(rows[row]):
            if symbol == EMPTY:
                tile = _empty(ground, (row, column) == death_cell)
            else:
                bonds = layout.bonds(frame, row, column)
                tile = _puyo(symbol, colors[symbol], ground, bonds, (row, column) in popping)
            field.paste(tile, (column * _CELL, (row - top) * _CELL))
    return field


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _box(radius: float, x: float = 0, y: float = 0) -> tuple[float, float, float, float]:
    """The square round a point that is `x` and `y` from the middle of an enlarged cell."""
    x, y, radius = (_CELL / 2 + x) * _ZOOM, (_CELL / 2 + y) * _ZOOM, radius * _ZOOM
    return x - radius, y - radius, x + radius - 1, y + radius - 1


def _canvas(ground: str) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    tile = Image.new("RGB", (_CELL * _ZOOM, _CELL * _ZOOM), ground)
    return tile, ImageDraw.Draw(tile)


@functools.cache
def _empty(ground: str, deadly: bool) -> Image.Image:
    tile, draw = _canvas(ground)
    if deadly:
        left, upper, right, lower = _box(6)
        draw.line((left, upper, right, lower), MUTED, 2 * _ZOOM)
        draw.line((left, lower, right, upper), MUTED, 2 * _ZOOM)
    else:
        draw.ellipse(_box(2), PANEL)
    return tile.reduce(_ZOOM)


@functools.lru_cache(maxsize=4096)
def _puyo(symbol: str, color: str, ground: str, bonds: Sequence[Cell], pops: bool) -> Image.Image:
    tile, draw = _canvas(ground)
    layers = [("#fff", 16, 10.5), (color, 12.5, 7)] if pops else [(color, 14, 7)]
    for fill, radius, neck in layers:
        for down, right in bonds:
            draw.rectangle(_box(neck, 12 * right, 12 * down), fill)
        if symbol == HARD:
            draw.rounded_rectangle(_box(radius), 5 * _ZOOM, fill if fill != color else HARD_SHELL)
        else:
            draw.ellipse(_box(radius), fill)
    if symbol == HARD:
        draw.ellipse(_box(10.5), color)
    else:
        red, green, blue = ((part + 255) // 2 for part in ImageColor.getrgb(color)[:3])
        draw.ellipse(_box(2, -7, -7), (red, green, blue))
    middle = _CELL * _ZOOM / 2
    draw.text((middle, middle), symbol, INK, _font(15 * _ZOOM), "mm", stroke_width=_ZOOM // 2)
    return tile.reduce(_ZOOM)
