"""A histogram whose counts span many powers of ten, as text and as a picture."""

import math
from collections.abc import Sequence

from puyodice.render.palette import ACCENT, FILLED, MUTED, PAPER, TILE
from puyodice.render.svg import _picture, _text

_LEFT, _TOP, _HEIGHT, _WIDTH = 52, 30, 240, 560
_MOST_LABELS = 24


def text_bar(count: int, total: int, room: int) -> str:
    """On a logarithmic scale, where one case has a mark and all cases fill the room."""
    return "#" * (1 + round((room - 1) * math.log(count) / math.log(max(total, 2))))


def picture(counts: Sequence[int], intervals: Sequence[tuple[float, float]], title: str) -> str:
    """A bar for the share of each value, on a logarithmic scale, and a whisker for its interval."""
    total = sum(counts)
    smallest = min((low for low, _ in intervals if low), default=1)
    decades = 1 + math.floor(-math.log10(smallest))
    step = _WIDTH / max(len(counts), 8)

    def y(share: float) -> float:
        return _TOP + _HEIGHT * min(-math.log10(share) / decades if share else 1, 1)

    parts = [_text((_LEFT + _WIDTH) / 2, 8, title, PAPER)]
    for decade in range(decades + 1):
        level = y(10.0**-decade)
        parts.append(f'<path d="M{_LEFT} {level:.1f}h{_WIDTH}" stroke="{TILE}"/>')
        parts.append(_text(_LEFT / 2 - 4, level, f"1e-{decade}" if decade else 1, MUTED, size=11))
    for value, (count, (low, high)) in enumerate(zip(counts, intervals, strict=True)):
        middle = _LEFT + (value + 0.5) * step
        if value % math.ceil(len(counts) / _MOST_LABELS) == 0:
            parts.append(_text(middle, _TOP + _HEIGHT + 14, value, PAPER, size=11))
        if not count:
            continue
        top, half = y(count / total), 0.38 * step
        parts.append(
            f'<rect x="{middle - half:.1f}" y="{top:.1f}" width="{2 * half:.1f}"'
            f' height="{_TOP + _HEIGHT - top:.1f}" fill="{FILLED}">'
            f"<title>{value}: {count:,}</title></rect>"
        )
        if low < high:
            caps = "".join(
                f"M{middle - half / 2:.1f} {y(end):.1f}h{half:.1f}" for end in (low, high)
            )
            stem = f"M{middle:.1f} {y(low):.1f}V{y(high):.1f}"
            parts.append(f'<path d="{caps}{stem}" stroke="{ACCENT}" stroke-width="1.5"/>')
    listed = "\n".join(f"{value}: {count:,}" for value, count in enumerate(counts) if count)
    return _picture(_LEFT + _WIDTH, _TOP + _HEIGHT + 24, f"{title}\n{listed}", parts)
