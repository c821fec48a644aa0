"""What a search is asked, and what it answers."""

from dataclasses import dataclass
from typing import NamedTuple

from puyodice._base.errors import InputError, brief, whole_number
from puyodice._base.stored import public_in
from puyodice.puyo._board import Board
from puyodice.puyo._formats.urls import DIGITS, FIELD_CODES, Link, read_link
from puyodice.puyo._pairs import Placement, checked_queue
from puyodice.puyo._rules import Rules

ALL, COLORS = "all", "colors"

TAKES_A_KIND = {
    "chain_length": False,
    "colours_in_one_step": False,
    "puyos_in_one_step": True,
    "groups_in_one_step": True,
    "size_of_one_group": True,
    "colours_in_total": False,
    "puyos_in_total": True,
}
"""The measures, and whether each takes `of`."""

_PAIR_COLORS = FIELD_CODES[1:6]
_CLEARED = [ALL, *FIELD_CODES[1:], COLORS]
_OTHER_GOALS = {
    "EF": "colours in one link",
    "GH": "puyos in one link",
    "IJ": "groups in one link",
    "QR": "size of a group",
    "ab": "colours in total",
    "cd": "puyos in total",
}


@public_in("puyodice.puyo")
@dataclass(frozen=True, kw_only=True)
class Goal:
    """What a puzzle asks for: a measure, a clear, or both.

    `chains` is a least length, or with `exact` the length. Any other `measure` is compared with
    `count` in the same way, and counts only puyos `of` one kind if that is given. `clear` is what
    must be gone afterwards. A kind is "all", "colors" (not garbage), a colour such as "R", or "#".
    """

    chains: int | None = None
    exact: bool = False
    clear: str | None = None
    measure: str | None = None
    count: int | None = None
    of: str | None = None

    def __post_init__(self) -> None:
        if self.measure == "chain_length" and self.chains is None and self.count is not None:
            vars(self).update(chains=self.count, measure=None, count=None)
        if self.measure is not None:
            self._check_measure()
        elif self.count is not None or self.of is not None:
            raise InputError("count and of need a measure that takes them")
        elif self.chains is not None:
            vars(self)["chains"] = whole_number("chains", self.chains, 1, 2**16 - 1)
        elif self.clear is None or self.exact:
            raise InputError(
                "the goal needs a number of chains or a measure" + (not self.exact) * ", or a clear"
            )
        for name, kind in (("clear", self.clear), ("of", self.of)):
            if kind not in (None, ALL, COLORS) and not (isinstance(kind, str) and len(kind) == 1):
                raise InputError(f"{name} must be 'all', 'colors' or one colour, not {brief(kind)}")

    def _check_measure(self) -> None:
        if not isinstance(self.measure, str) or self.measure not in TAKES_A_KIND:
            raise InputError(
                f"measure must be one of {', '.join(TAKES_A_KIND)}, not {brief(self.measure)}"
            )
        if self.chains is not None:
            raise InputError("a goal has one measure: give chains, or measure and count")
        vars(self)["count"] = whole_number("count", self.count, 0, 2**16 - 1)
        if TAKES_A_KIND[self.measure]:
            vars(self)["of"] = ALL if self.of is None else self.of
        elif self.of is not None:
            raise InputError(f"{self.measure} takes no colour, so leave out of")


@public_in("puyodice.puyo")
@dataclass(frozen=True)
class Solution:
    """A placement for each of the first pairs of a queue, and what the last one sets off."""

    placements: tuple[Placement, ...]
    chains: int
    score: int
    board: Board


@public_in("puyodice.puyo")
class Puzzle(NamedTuple):
    """A board, a queue and a goal: the arguments of `solve`."""

    board: Board
    queue: tuple[str, ...]
    goal: Goal | None

    @classmethod
    def from_url(cls, url: str, *, rules: Rules | None = None, settle: bool = False) -> "Puzzle":
        """Read a share URL. Its queue may be empty, and its goal None."""
        board, link = Board.from_url(url, rules=rules, settle=settle), read_link(url)
        return cls(board, queue_in(link, board.rules), goal_in(link))


def queue_in(link: Link, rules: Rules) -> tuple[str, ...]:
    if len(link.steps) % 2:
        raise InputError("the URL's queue is cut off: each step has two characters")
    pairs = []
    for number, code in enumerate(link.steps[::2], 1):
        value = DIGITS.find(code)
        if link.host == "puyop.com":
            pivot, child = divmod(value, 5)
        elif code in "amyKW":
            raise InputError(
                f"step {number} of the URL's queue drops garbage, which is not supported"
            )
        else:
            child, pivot = divmod(value // 2 if value % 2 == 0 else -1, 6)
        if not (0 <= pivot < 5 and 0 <= child < 5):
            raise InputError(f"step {number} of the URL's queue, {code!r}, is garbage or no pair")
        pairs.append(_PAIR_COLORS[pivot] + _PAIR_COLORS[child])
    return checked_queue(pairs, rules) if pairs else ()


def goal_in(link: Link) -> Goal | None:
    if not link.goal:
        return None
    for kinds, name in _OTHER_GOALS.items():
        if link.goal[0] in kinds:
            raise InputError(
                f"the URL's goal is about {name}; only chains and clears are supported"
            )
    kind, color, count = link.goal[0], *(DIGITS.find(code) for code in link.goal[1:3].ljust(2))
    if len(link.goal) != 3 or kind not in "2uvwx" or not 0 <= color < len(_CLEARED) or count < 0:
        raise InputError(f"the URL's goal, {brief(link.goal)}, is unknown")
    return Goal(
        chains=None if kind == "2" else count,
        exact=kind in "uw",
        clear=None if kind in "uv" else _CLEARED[color],
    )
