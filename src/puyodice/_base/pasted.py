"""What stands round an input that was pasted from a post.

A line is left out only where that cannot change the answer. Each format says which lines those are.
"""

import re
from collections.abc import Sequence

from puyodice._base.errors import InputError
from puyodice._base.text import Line

MOST_LINES_AROUND = 100
DATE = r"\d{4}(?:[-/.]\d\d?[-/.]\d\d?|[년年] ?\d\d?[월月] ?\d\d?[일日])"


def fence_language(text: str) -> str | None:
    """What follows a Markdown fence, which may be nothing. None if the line is no fence."""
    found = re.fullmatch(r"(?:`{3,}|~{3,})\s*([A-Za-z][\w+#-]*|)", text.strip())
    return found[1] if found else None


def no_data(first: Line | None, expected: str) -> InputError:
    if first is None:
        return InputError(f"the input is empty: expected {expected}")
    return first.error(0, f"expected {expected}")


def left_out(above: Sequence[Line], below: Sequence[Line]) -> list[str]:
    """The note on those lines, if there are any."""
    spans = [sorted({lines[0].number, lines[-1].number}) for lines in (above, below) if lines]
    if not spans:
        return []
    numbers = ", ".join("-".join(map(str, span)) for span in spans)
    return [f"left out line{'s' * (not numbers.isdecimal())} {numbers}"]
