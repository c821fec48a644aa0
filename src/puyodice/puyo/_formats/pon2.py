"""The studio of Pon!通 (pon2): `?field=RULE_CELLS&steps=STEPS&goal=GOAL`. It holds any puzzle."""

import re
from urllib.parse import SplitResult, parse_qsl

from puyodice._base.errors import InputError, brief
from puyodice.puyo._formats.link import (
    COLORS,
    MEASURES,
    Aim,
    Link,
    Steps,
    Turn,
    placed,
    unknown_cell,
    unknown_goal,
    unknown_step,
)
from puyodice.puyo._pairs import Garbage, Placement
from puyodice.puyo._rules import EMPTY, TSU, Rules

_CELLS = dict(zip(".rgbypoh", f".{COLORS}#%", strict=True))
_CODES = {cell: code for code, cell in _CELLS.items()}
_OTHER_GAMES = {"1": "Spinner", "2": "Cross Spinner", "3": "Water"}
_PLAY_MODE, _EDIT_MODE, _REPLAY_MODE = 0, 2, 4

# The pivot's column from 1, then the child: north, south, or in the column named.
_PLACEMENTS: dict[str, Placement | None] = {"": None} | {
    f"{column + 1}{child}": Placement(column, rotation)
    for column in range(TSU.width)
    for rotation, child in enumerate(("N", column + 2, "S", column))
}
_PLACEMENT_CODES = {placement: code for code, placement in _PLACEMENTS.items()}
_STEP = re.compile(r"(?P<pair>[rgbyp]{2})(?P<at>[0-9].)?|o(?P<counts>[0-9_]*)o|.", re.DOTALL)

_MEASURES = {measure.pon2: name for name, measure in MEASURES.items()}
_GOAL_COLORS = ("all", "#", "colors", *COLORS)


def read(url: SplitResult) -> Link:
    if not re.fullmatch(r"/pon2/[^/]+/studio(/|/index\.html)?", url.path):
        raise InputError(
            f"expected {url.hostname}/pon2/stable/studio/, not the page {brief(url.path)}"
        )
    pairs = parse_qsl(url.query, keep_blank_values=True)
    query = dict(pairs)
    if len(query) < len(pairs):
        raise InputError("the pon2 URL gives a key twice")
    game, separator, field = (query.get("field") or "0_").partition("_")
    if game in _OTHER_GAMES:
        raise InputError(f"the URL is a game of {_OTHER_GAMES[game]}, and only Tsu is supported")
    if game != "0" or not separator:
        raise InputError(f"expected field=0_CELLS in the URL, not {brief(query['field'])}")
    if strangers := field.strip("".join(_CELLS)):
        raise unknown_cell(strangers[0])
    goal = query.get("goal", "")
    cells = "".join(_CELLS[code] for code in field)
    return Link(TSU, cells, query.get("steps", ""), "" if goal == "_" else goal)


def read_steps(steps: str) -> Steps:
    return [_read_step(number, step) for number, step in enumerate(_STEP.finditer(steps), 1)]


def _read_step(number: int, step: re.Match[str]) -> Turn | Garbage:
    if step["pair"] and (step["at"] or "") in _PLACEMENTS:
        return Turn(step["pair"].upper(), _PLACEMENTS[step["at"] or ""])
    if re.fullmatch(r"[0-9]{1,9}(_[0-9]{1,9}){5}", step["counts"] or ""):
        return Garbage(tuple(map(int, step["counts"].split("_"))))
    if action := {"h": "drops hard puyos", "R": "turns the board", "C": "turns the board"}.get(
        step[0]
    ):
        raise InputError(f"step {number} of the URL's queue {action}, which is not supported")
    raise unknown_step(number, step[0])


def read_goal(goal: str) -> Aim:
    found = re.fullmatch(r"(?:([0-6])_([0-7])_([0-9]{1,9})_([01]))?_([0-7])?", goal)
    if not found:
        raise unknown_goal(goal)
    kind, color, count, at_least, cleared = found.groups()
    clear = _GOAL_COLORS[int(cleared)] if cleared else None
    if kind is None:
        return Aim(clear=clear)
    return Aim(_MEASURES[kind], int(count), at_least == "0", _GOAL_COLORS[int(color)], clear)


def write(cells: str, rules: Rules, steps: Steps, aim: Aim | None) -> str:
    mode = _REPLAY_MODE if placed(steps) else _PLAY_MODE if steps else _EDIT_MODE
    field = "".join(_CODES[cell] for cell in cells.lstrip(EMPTY))
    queue = "".join(map(_write_step, steps))
    goal = _write_goal(aim or Aim())
    return f"/pon2/stable/studio/?mode={mode}&field=0_{field}&steps={queue}&goal={goal}"


def _write_step(step: Turn | Garbage) -> str:
    if isinstance(step, Turn):
        return step.pair.lower() + _PLACEMENT_CODES[step.placement]
    return f"o{'_'.join(map(str, step.counts))}o"


def _write_goal(aim: Aim) -> str:
    clear = "" if aim.clear is None else _GOAL_COLORS.index(aim.clear)
    if aim.measure is None:
        return f"_{clear}"
    kind, color = MEASURES[aim.measure].pon2, _GOAL_COLORS.index(aim.of)
    return f"{kind}_{color}_{aim.number}_{int(not aim.exact)}_{clear}"
