"""Playing many games at once: the legal moves, a move, and garbage."""

from dataclasses import dataclass
from typing import Any, Generic, NoReturn, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puyodice._base.arrays import Bytes
from puyodice._base.errors import InputError
from puyodice._base.parallel import for_each_slice
from puyodice._base.seeds import checked_seed
from puyodice._base.stored import public_in
from puyodice._core.puyo import batch, moves
from puyodice.puyo._batch import Scored
from puyodice.puyo._board import why_not_placed
from puyodice.puyo._moves import heights
from puyodice.puyo._packed import Packed
from puyodice.puyo._pairs import Garbage
from puyodice.puyo._per_board import Pairs, PairsLike, numbers_for_boards
from puyodice.puyo._rules import Rules, name_of
from puyodice.puyo._source import CHANGED, Boards, Source, Unpacked

_Boards = TypeVar("_Boards", Bytes, Packed)

# Small enough that the boards stay in the cache between packing, playing and unpacking.
_STEP_WORK = 16


@public_in("puyodice.puyo")
@dataclass(frozen=True, eq=False)
class Moved(Scored, Generic[_Boards]):
    """Each board's move and its chain. `boards` holds the final boards, packed if they came so."""

    boards: _Boards
    dead: NDArray[np.bool_]

    def _floors(self) -> NDArray[Any]:
        return heights(self.boards) if isinstance(self.boards, Packed) else super()._floors()


def legal(
    boards: Boards,
    pairs: PairsLike | None = None,
    *,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
) -> NDArray[np.bool_]:
    """Which actions a pair can reach, of shape (N, 4 * width). An action is 4 * column + rotation.

    With `pairs`, one for all the boards or one for each, only distinct actions count: a pair of one
    colour has no rotations 2 and 3. A dead board has no action.
    """
    source = Source(boards, rules, settle, backend)
    given = None if pairs is None else Pairs(pairs, source.rules, source.count)
    masks = np.empty((source.count, 4 * source.rules.width), np.bool_)

    def work(part: slice) -> None:
        codes = given.part(part) if given else None
        moves.legal(source.engine, source.checked(part), part.stop - part.start, codes, masks[part])

    for_each_slice(work, source.count, source.slice_size(work=4), threads)
    return masks


@overload
def step(
    boards: Packed,
    pairs: PairsLike,
    actions: ArrayLike,
    *,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
) -> Moved[Packed]: ...
@overload
def step(
    boards: Unpacked,
    pairs: PairsLike,
    actions: ArrayLike,
    *,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
) -> Moved[Bytes]: ...
def step(
    boards: Boards,
    pairs: PairsLike,
    actions: ArrayLike,
    *,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
) -> Moved[Any]:
    """Drop a pair on each board by its action, which `legal` must allow, and resolve the chain.

    `pairs` and `actions` have an entry for each board, or one for all. `boards` is left as it is;
    if it is a `Packed`, so are the new boards.
    """
    source = Source(boards, rules, settle, backend)
    count, rules = source.count, source.rules
    given = Pairs(pairs, rules, count)
    chosen = numbers_for_boards("action", actions, [(count,)], 4 * rules.width - 1)
    chains, scores = np.empty(count, np.uint16), np.empty(count, np.int64)
    dead = np.empty(count, np.bool_)
    shape = (rules.height, rules.width)
    finals: Any = (
        Packed._blank(count, rules)
        if isinstance(boards, Packed)
        else np.empty((count, *shape), np.uint8)
    )

    def work(part: slice) -> None:
        size, start = part.stop - part.start, source.checked(part)
        if not isinstance(finals, Packed):
            cells, blocks = finals[part], start  # A copy, which the move may change.
        elif source.on_kernel:
            cells, blocks = None, finals._part(part)
        else:
            cells, blocks = np.empty((size, *shape), np.uint8), None
        codes = np.ascontiguousarray(chosen[part], np.uint8)
        if not moves.step(
            source.engine, start, size, given.part(part), codes,
            chains[part], scores[part], dead[part], cells, blocks,
        ):  # fmt: skip
            _refuse_action(source, part, codes)
        if blocks is None:
            batch.pack(finals._engine, cells, size, False, finals._part(part))

    for_each_slice(work, count, source.slice_size(_STEP_WORK), threads)
    return Moved(chains, scores, finals, dead)


def _refuse_action(source: Source, part: slice, actions: Bytes) -> NoReturn:
    masks = np.empty((len(actions), 4 * source.rules.width), np.bool_)
    moves.legal(source.engine, source.checked(part), len(actions), None, masks)
    for index in np.flatnonzero(~masks[np.arange(len(actions)), actions])[:1]:
        action = int(actions[index])
        reason = "the board is dead"
        if masks[index].any():
            reason = why_not_placed(*divmod(action, 4), source.rules)
        raise InputError(f"board {part.start + index}: action {action} is not legal: {reason}")
    raise InputError(CHANGED)


def drop_garbage(
    boards: Boards,
    amounts: ArrayLike | Garbage,
    *,
    seed: int = 0,
    rules: Rules | None = None,
    settle: bool = False,
    threads: int | None = None,
    backend: str | None = None,
) -> Bytes:
    """The boards once garbage has landed on them, as a new uint8 array. Nothing is resolved.

    `amounts` is a total for each board, or of shape (N, width) for each column; one number or a
    `Garbage` serves all. A total falls in whole rows, and the rest in distinct columns that depend
    on `seed` and the board's index. There is no cap, and what does not fit is lost.
    """
    source = Source(boards, rules, settle, backend)
    count, rules, seed = source.count, source.rules, checked_seed(seed)
    if not rules.garbage:
        raise InputError(f"{name_of(rules)} has no garbage: use rules such as puyo.TSU")
    if isinstance(amounts, Garbage):
        amounts = np.broadcast_to(amounts.counts, (count, len(amounts.counts)))
    given = numbers_for_boards("amount", amounts, [(count,), (count, rules.width)], None)
    finals = np.empty((count, rules.height, rules.width), np.uint8)

    def work(part: slice) -> None:
        enough = np.minimum(given[part].astype(np.uint64), rules.height * rules.width)
        moves.drop_garbage(
            source.engine, source.checked(part), len(enough), enough.astype(np.int32, order="C"),
            given.ndim == 2, seed, part.start, finals[part],
        )  # fmt: skip

    for_each_slice(work, count, source.slice_size(_STEP_WORK), threads)
    return finals
