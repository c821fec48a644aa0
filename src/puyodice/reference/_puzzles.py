"""Puzzles: when a goal is met, and every solution by brute force."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from puyodice.reference._games import puyo_drop_garbage
from puyodice.reference._moves import puyo_place, puyo_placements
from puyodice.reference._puyo import EMPTY, GARBAGE, HARD, fall, find_groups, hit_garbage


class Rules(NamedTuple):
    pop: int = 4
    hidden: int = 0
    clear_hidden_garbage: bool = False


class Goal(NamedTuple):
    """A measure, a clear, or both. A kind is "all", "colors", one colour, or "#"."""

    measure: str | None = None
    n: int = 0
    exact: bool = False
    of: str = "all"
    clear: str | None = None


class Step(NamedTuple):
    """What one step of a chain removes: groups such as "RRRR", and garbage such as "##%"."""

    groups: list[str]
    garbage: str


def is_kind(puyo: str, kind: str) -> bool:
    if puyo in (GARBAGE, HARD):
        return kind in ("all", GARBAGE)
    return puyo != EMPTY and kind in ("all", "colors", puyo)


def measures(goal: Goal, chain: list[Step], earlier: list[Step]) -> list[int]:
    """The values of which one must match, for the `chain` that has just ended."""

    def groups(steps: list[Step]) -> list[str]:
        return [group for step in steps for group in step.groups if is_kind(group[0], goal.of)]

    def colours(steps: list[Step]) -> int:
        return len({group[0] for group in groups(steps)})

    def puyos(steps: list[Step]) -> int:
        garbage = [puyo for step in steps for puyo in step.garbage if is_kind(puyo, goal.of)]
        return sum(map(len, groups(steps))) + len(garbage)

    return {
        "chain_length": [len(chain)],
        "colours_in_one_step": [colours([step]) for step in chain],
        "puyos_in_one_step": [puyos([step]) for step in chain],
        "groups_in_one_step": [len(groups([step])) for step in chain],
        "size_of_one_group": [len(group) for group in groups(chain)],
        "colours_in_total": [colours(earlier + chain)],
        "puyos_in_total": [puyos(earlier + chain)],
    }[str(goal.measure)]


def is_met(goal: Goal, rows: Sequence[str], chain: list[Step], earlier: list[Step]) -> bool:
    """`rows` is the board after `chain`. A measure needs a chain; a clear does not."""
    if goal.clear and any(is_kind(puyo, goal.clear) for puyo in "".join(rows)):
        return False
    if goal.measure is None:
        return True
    values = measures(goal, chain, earlier) if chain else []
    return any(value == goal.n if goal.exact else value >= goal.n for value in values)


def run_chain(rows: Sequence[str], rules: Rules) -> tuple[list[str], list[Step]]:
    height, width = len(rows), len(rows[0])
    puyos = {(r, c): rows[r][c] for r in range(height) for c in range(width) if rows[r][c] != EMPTY}
    chain = []
    while groups := [g for g in find_groups(puyos, rules.hidden) if len(g) >= rules.pop]:
        garbage = hit_garbage(puyos, set().union(*groups), rules.hidden, rules.clear_hidden_garbage)
        taken = ["".join(puyos.pop(cell) for cell in cells) for cells in [*groups, garbage]]
        chain.append(Step(taken[:-1], taken[-1]))
        puyos = fall(puyos, height)
    return ["".join(puyos.get((r, c), EMPTY) for c in range(width)) for r in range(height)], chain


def solutions(
    rows: Sequence[str],
    queue: Sequence[str | Sequence[int]],
    goal: Goal,
    rules: Rules,
    earlier: Sequence[Step] = (),
) -> Iterator[tuple[tuple[int, int], ...]]:
    """In order of placements. A step of the queue is a pair, or garbage for each column. After
    each the goal is tested, and then death."""
    if not queue:
        return
    step = queue[0]
    choices: dict[tuple[tuple[int, int], ...], list[str]]
    if isinstance(step, str):
        placements = puyo_placements(rows, step, hidden=rules.hidden)
        choices = {(placement,): puyo_place(rows, step, placement) for placement in placements}
    else:
        choices = {(): puyo_drop_garbage(rows, step)}
    for choice, landed in choices.items():
        after, chain = run_chain(landed, rules)
        if is_met(goal, after, chain, list(earlier)):
            yield choice
        elif after[rules.hidden][(len(after[0]) - 1) // 2] == EMPTY:
            for rest in solutions(after, queue[1:], goal, rules, [*earlier, *chain]):
                yield choice + rest
