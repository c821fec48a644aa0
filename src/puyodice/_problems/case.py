"""One input of a problem."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

Case: TypeAlias = Any
"""Any hashable value whose `str` is the judge's text, less its last LF."""


class Reading(NamedTuple):
    case: Case
    notes: Sequence[str]
    """What was assumed or left out, for standard error."""
