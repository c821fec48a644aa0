"""Building a long chain from a known queue."""

from collections.abc import Callable, Sequence

from puyodice._base.errors import InputError, brief, whole_number
from puyodice._core.puyo.beam import ORIGIN_RADIX, WIDTH_LIMIT
from puyodice.puyo._board import Board, checked_board
from puyodice.puyo._pairs import Placement, Queue, checked_queue, pair_codes
from puyodice.puyo._puzzle import Solution
from puyodice.puyo._search.layers import (
    ArrayBeam,
    Codes,
    Evaluate,
    KernelBeam,
    fits_kernel,
    room_on,
)
from puyodice.puyo._search.weights import for_length

DEFAULT_WIDTH = 8000
_ARRAY_WIDTH = 2000
_MEMORY_LIMIT = 1 << 32


def build_chain(
    board: Board,
    queue: Queue,
    *,
    width: int | None = None,
    evaluate: Evaluate | None = None,
    threads: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> Solution:
    """The moves up to the longest chain found, keeping the best `width` boards after each pair.

    If no chain is found, the moves lead to the best-valued board. `width` is 8,000 by default, or
    2,000 with `evaluate` or with rules that do not fit the kernel.

    `evaluate` takes uint8 boards of shape (N, height, width), and returns N numbers: higher is
    better. `progress` is called with the share of the queue that is done, from 0 to 1.
    """
    rules = checked_board(board).rules
    pairs = checked_queue(queue, rules)
    in_kernel = evaluate is None and fits_kernel(rules)
    if width is None:
        width = DEFAULT_WIDTH if in_kernel else _ARRAY_WIDTH
    bytes_per_board = 10 * rules.width * (rules.width * rules.height + 40) + 10 * len(pairs)
    width = whole_number("the beam width", width, 1, _MEMORY_LIMIT // bytes_per_board)
    if evaluate is not None and not callable(evaluate):
        raise InputError(f"evaluate must be a function, not {brief(evaluate)}")
    first_moves = checked_placements(board, pairs[0])

    codes = [pair_codes(pair, rules) for pair in pairs]
    width = min(width, (4 * rules.width) ** len(pairs))
    weights = for_length(2 * len(pairs), room_on(board))
    beam = (
        KernelBeam(board, width, weights, queue=codes, threads=threads)
        if in_kernel and width <= WIDTH_LIMIT
        else ArrayBeam(board, width, evaluate, threads=threads)
    )
    if moves := _search(beam, codes, progress):
        return _played(board, pairs, moves)
    last_moves = (_played(board, pairs, [move]) for move in first_moves)
    return max(last_moves, key=lambda solution: (solution.chains, solution.score))


def checked_placements(board: Board, pair: str) -> list[Placement]:
    if placements := board.placements(pair):
        return placements
    raise InputError("the board is dead: no pair can be placed")


def _search(
    beam: KernelBeam | ArrayBeam, pairs: Sequence[Codes], progress: Callable[[float], object] | None
) -> list[Placement]:
    """No moves, if every first one dies."""
    history: list[Sequence[int]] = []
    best, depth, origin = (0, 0), 0, 0
    for pair in pairs:
        layer = beam.advance(pair)
        if progress:
            progress((len(history) + 1) / len(pairs))
        if layer.fired[:2] > best:
            best, depth, origin = layer.fired[:2], len(history) + 1, layer.fired.origin
        if not layer.origins:
            break
        history.append(layer.origins)
        if not best[0]:
            depth, origin = len(history), layer.origins[layer.leader]

    moves = []
    for earlier in reversed(range(depth)):
        parent, action = divmod(origin, ORIGIN_RADIX)
        moves.append(Placement(*divmod(action, 4)))
        if earlier:
            origin = history[earlier - 1][parent]
    return moves[::-1]


def _played(board: Board, pairs: Sequence[str], moves: Sequence[Placement]) -> Solution:
    for pair, move in zip(pairs, moves, strict=False):
        outcome = board.place(pair, move).simulate()
        board = outcome.board
    return Solution(tuple(moves), outcome.chains, outcome.score, board)
