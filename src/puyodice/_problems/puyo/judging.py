"""Puyo Puyo, as the checker sees it."""

import hashlib
from collections.abc import Iterator
from itertools import count

from puyodice import puyo
from puyodice._base.errors import whole_number
from puyodice._problems.judging import Case, Judging
from puyodice._problems.puyo import cases, chosen, mistakes, shrink, traits

MAX_CHAINS = 18

_DEEP_AT_ONCE = 512


def _boards_with_chains(chains: int, seed: int) -> Iterator[tuple[str, Case]]:
    chains = whole_number("chains", chains, 0, MAX_CHAINS)
    for index in count():
        digest = hashlib.sha256(f"{seed} {index}".encode()).digest()
        board = puyo.board_with_chains(chains, seed=int.from_bytes(digest[:8]) if index else seed)
        yield f"chains-{chains}-{seed}-{index}", board


def _deep_boards(seed: int) -> Iterator[tuple[str, Case]]:
    for start in count(0, _DEEP_AT_ONCE):
        boards = puyo.random_boards(_DEEP_AT_ONCE, seed=seed, start=start, kind="deep", threads=1)
        for index, cells in enumerate(boards, start):
            yield f"deep-{seed}-{index}", puyo.Board(cells)


JUDGING = Judging(
    answer=lambda board: [board.chains()],
    directed=cases.directed,
    random=lambda seed, index: puyo.Board(puyo.random_boards(1, seed=seed, start=index)[0]),
    chosen=tuple(map(int, chosen.NUMBERS.split())),
    smaller=shrink.smaller,
    mistakes=mistakes.MISTAKES,
    traits=traits.traits,
    relatives=traits.relatives,
    with_chains=_boards_with_chains,
    deep_cases=_deep_boards,
)
