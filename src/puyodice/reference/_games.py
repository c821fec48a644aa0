"""What whole games need beside moves: the pairs that are dealt, garbage, and triggers."""

from collections.abc import Sequence
from typing import NamedTuple

from puyodice.reference._moves import ABOVE, drop, puyo_placements
from puyodice.reference._puyo import EMPTY, GARBAGE, puyo_simulate


class Trigger(NamedTuple):
    chains: int
    score: int
    column: int
    color: str
    added: int


def puyo_game_pairs(seed: int, *, colors: int = 4) -> list[str]:
    """The 128 pairs that the modern games deal, pivot first.

    >>> puyo_game_pairs(1)[:4]
    ['GP', 'RP', 'PP', 'RB']
    """
    state = seed

    def draw(limit: int) -> int:
        nonlocal state
        state = (state * 0x5D588B65 + 0x269EC3) % 2**32
        return (state >> 16) * limit >> 16

    unused = list("RGBYP")
    letters = [unused.pop(draw(count)) for count in (5, 4, 3, 2, 1)]
    pools = {count: [letters[i % count] for i in range(256)] for count in (3, 4, 5)}
    for pool in pools.values():
        for length in (16, 32, 64):
            for start in range(0, 256 - length, length):
                for _ in range(length // 2):
                    one, other = start + draw(length), start + length + draw(length)
                    pool[one], pool[other] = pool[other], pool[one]
    dealt = pools[3][:4] + pools[colors][4:]
    return [dealt[i] + dealt[i + 1] for i in range(0, 256, 2)]


def puyo_drop_garbage(rows: Sequence[str], counts: Sequence[int]) -> list[str]:
    """The rows once each column has had its count of garbage. What does not fit is discarded."""
    return drop(rows, [(GARBAGE, column) for column, n in enumerate(counts) for _ in range(n)])


def puyo_trigger(
    rows: Sequence[str],
    k: int,
    *,
    colors: str = "RGBPY",
    pop: int = 4,
    hidden: int = 0,
    clear_hidden_garbage: bool = False,
) -> Trigger | None:
    """The best chain that a pair can fire, by 1 to `k` puyos of one colour in one column."""

    def fired(column: int, color: str, added: int) -> Trigger:
        board = drop(rows, [(color, column)] * added)
        end = puyo_simulate(
            board, pop=pop, hidden=hidden, clear_hidden_garbage=clear_hidden_garbage
        )
        return Trigger(end.chains, end.score, column, color, added)

    def can_add(column: int, color: str, added: int) -> bool:
        """They all fit, and the last two may come as one pair."""
        earlier = max(added - 2, 0)
        before = drop(rows, [(color, column)] * earlier)
        return (
            added <= sum(row[column] == EMPTY for row in rows)
            and (column, ABOVE) in puyo_placements(before, 2 * color, hidden=hidden)
            and not (earlier and fired(column, color, earlier).chains)
        )

    tried = [
        fired(column, color, added)
        for added in range(1, min(k, len(rows)) + 1)
        for column in range(len(rows[0]))
        for color in colors
        if can_add(column, color, added)
    ]
    # Of equals, the first is taken.
    return max((t for t in tried if t.chains), key=lambda t: (t.chains, t.score), default=None)
