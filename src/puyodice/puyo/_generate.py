"""Seeded random boards."""

from typing import Literal, get_args

import numpy as np

from puyodice._base.arrays import Bytes
from puyodice._base.errors import InputError, brief, whole_number
from puyodice._base.parallel import for_each_slice
from puyodice._base.seeds import checked_cases, checked_seed
from puyodice._core.puyo import long_chains
from puyodice._core.puyo import random_boards as native
from puyodice.puyo._board import Board
from puyodice.puyo._rules import BOJ, Rules, checked_rules, engine_for

Kind = Literal["mixed", "ragged", "full", "clustered", "stable"]

KINDS: tuple[Kind, ...] = get_args(Kind)  # The core numbers them in this order.

_SLICE_CELLS = 1 << 20
_ATTEMPTS = 40
_SEARCH_CELLS = 128


def random_boards(
    n: int,
    *,
    seed: int,
    start: int = 0,
    kind: Kind = "mixed",
    colors: int | None = None,
    rules: Rules = BOJ,
    threads: int | None = None,
) -> Bytes:
    """Cases `start` to `start + n - 1` of a seed, as uint8 of shape (n, height, width).

    A case is the same on every machine and in every release. Without `colors`, each board draws
    its own number of colours. Under rules with garbage, up to a quarter of a board is garbage.
    """
    engine = engine_for(checked_rules(rules))
    size = rules.width * rules.height
    seed, start, n = checked_seed(seed), *checked_cases(start, n, size)
    if not isinstance(kind, str) or kind not in KINDS:
        raise InputError(f"kind must be one of {', '.join(KINDS)}, not {brief(kind)}")
    count = 0 if colors is None else whole_number("colors", colors, 1, len(rules.colors))
    boards = np.empty((n, rules.height, rules.width), np.uint8)

    def work(part: slice) -> None:
        out, code = boards[part], KINDS.index(kind)
        native.boards(engine, seed, start + part.start, len(out), code, count, out)

    for_each_slice(work, n, _SLICE_CELLS // size, threads)
    return boards


def board_with_chains(k: int, *, seed: int, rules: Rules = BOJ) -> Board:
    """A board with exactly `k` chain steps, found by search. A seed always gives the same one."""
    size = checked_rules(rules).width * rules.height
    if size > _SEARCH_CELLS:
        raise InputError(f"board_with_chains takes boards of at most {_SEARCH_CELLS} cells")
    k = whole_number("the number of chains", k, 0, size // rules.pop)
    seed = checked_seed(seed)
    for attempt in range(_ATTEMPTS):
        population = min(4 << (attempt + k // 6), 512)
        stream = (k * _ATTEMPTS + attempt) * _SEARCH_CELLS
        boards = _leftovers(size - k * rules.pop, seed, stream, rules)
        for chains in range(1, k + 1):
            longer = np.empty((population, rules.height, rules.width), np.uint8)
            found = long_chains.lengthen(
                engine_for(rules),
                seed,
                stream + chains,
                chains,
                boards,
                len(boards),
                longer,
                population,
            )
            if not (boards := longer[:found]).size:
                break
        else:
            return Board(boards[0], rules=rules)
    raise InputError(f"the search found no board with {k} chains under these rules")


def _leftovers(spare: int, seed: int, stream: int, rules: Rules) -> Bytes:
    """One stable board for the chain to be built into, in at most half of the spare cells."""
    colors = len(rules.colors)
    boards = random_boards(1, seed=seed, start=stream, kind="stable", colors=colors, rules=rules)
    cells = boards.reshape(-1)
    cells[np.flatnonzero(cells)[::-1][spare // 2 :]] = 0
    return boards
