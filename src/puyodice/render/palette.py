"""The colours that every picture shares. Each puyo also shows its letter."""

from collections.abc import Sequence

EMPTY = "."
GARBAGE = "#"
HARD = "%"

INK = "#14171f"
PANEL = "#1d2230"
TILE = "#2a3145"
MUTED = "#98a2ba"
PAPER = "#f4f6fb"
ACCENT = "#ffd23f"
FILLED = "#3d5a99"
HARD_SHELL = "#5f86a8"

_GARBAGE_COLOR = "#9aa0ab"
_HARD_COLOR = "#cfe3f2"
_NAMED = "RGBPY"
# All light enough to carry a letter in INK.
_COLORS = (
    *("#ff6b6b", "#51cf66", "#4dabf7", "#c792f7", "#ffd43b", "#ff9f43", "#3bdbd0", "#ff9ecd"),
    *("#c0eb75", "#c9a27e", "#b3c2ff", "#f1ead8", "#1fb592", "#ee63e0", "#b5b52a", "#8187ff"),
)


def puyo_colors(rows: Sequence[str]) -> dict[str, str]:
    """A different colour for each of up to 16 symbols, and the same one on most boards."""
    symbols = set().union(*rows) - {EMPTY, GARBAGE, HARD}
    colors = {GARBAGE: _GARBAGE_COLOR, HARD: _HARD_COLOR}
    for symbol in sorted(symbols, key=lambda symbol: (symbol not in _NAMED, symbol)):
        first = _favorite(symbol)
        choices = _COLORS[first:] + _COLORS[:first]
        colors[symbol] = next(color for color in choices if color not in colors.values())
    return colors


def _favorite(symbol: str) -> int:
    if symbol.upper() in _NAMED:
        return _NAMED.index(symbol.upper())
    if symbol.isdigit():
        return (int(symbol) - 1) % len(_COLORS)
    return len(_NAMED) + ord(symbol) % (len(_COLORS) - len(_NAMED))
