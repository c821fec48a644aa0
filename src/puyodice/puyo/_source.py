"""The one way in for every function that takes a batch of boards."""

from collections.abc import Mapping, Sequence, Sized, ValuesView
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from puyodice._base.arrays import Bytes, Integers
from puyodice._base.errors import InputError
from puyodice._core.backend import FLOOD
from puyodice._core.puyo import batch as native
from puyodice.puyo._board import Board
from puyodice.puyo._cells import as_bytes, board_array, find_fault
from puyodice.puyo._packed import Packed
from puyodice.puyo._rules import BOJ, Rules, checked_rules, engine_for, name_of

Unpacked = ArrayLike | Sequence[Board]
Boards = Packed | Unpacked

CHANGED = "the boards were changed while they were being read"

# Slices take a millisecond or so, and need a few megabytes at most where cells are converted.
_KERNEL_SLICE = 1 << 17
_COPIED_SLICE = 1 << 13
_FLOOD_SLICE_CELLS = 1 << 17


class Source:
    """A caller's boards, handed to the core a slice at a time."""

    def __init__(
        self, boards: Boards, rules: Rules | None, settle: bool, backend: str | None = None
    ) -> None:
        self.boards, self.rules = _with_rules(boards, rules)
        self.count = len(self.boards)
        self.settle = bool(settle)
        self.engine = engine_for(self.rules, backend)
        self.on_kernel = self.engine.backend != FLOOD

    def slice_size(self, work: int = 1) -> int:
        """How many boards to take at once, if each costs `work` times a chain count."""
        boards, size = self.boards, _KERNEL_SLICE // work
        if not self.on_kernel:
            size = _FLOOD_SLICE_CELLS // (work * self.rules.width * self.rules.height)
        if not isinstance(boards, Packed) and (
            boards.dtype != np.uint8 or not boards.flags.c_contiguous
        ):
            size = min(size, _COPIED_SLICE)
        unit = native.BLOCK_BOARDS if self.engine.fits_kernel else 1
        return max(1, size // unit) * unit

    def raw(self, part: slice) -> tuple[Bytes, bool]:
        """The slice with the least work, and whether it is packed. Cells are not yet checked."""
        if not isinstance(self.boards, Packed):
            return as_bytes(self.boards[part]), False
        if self.engine.fits_kernel and not self.on_kernel:
            return self.boards._unpacked(part), True
        return self.boards._part(part), True

    def checked(self, part: slice) -> Bytes:
        """The slice as the engine takes it packed: blocks on a kernel, else settled cells."""
        data, packed = self.raw(part)
        if packed:
            return data
        count = len(data)
        blocks = -(-count // native.BLOCK_BOARDS)
        result = np.empty(blocks * native.BLOCK_BYTES if self.on_kernel else data.size, np.uint8)
        if not native.pack(self.engine, data, count, self.settle, result):
            self.refuse(part)
        return result

    def refuse(self, part: slice) -> NoReturn:
        """Raise the error for a slice that the core turned down."""
        assert not isinstance(self.boards, Packed)
        fault = find_fault(self.boards[part], self.rules, self.settle)
        if fault is None:
            raise InputError(CHANGED)
        raise InputError(f"board {part.start + fault[0]}, {fault[1]}")


def _with_rules(boards: Boards, rules: Rules | None) -> tuple[Packed | Integers, Rules]:
    if rules is not None:
        checked_rules(rules)
    if isinstance(boards, Packed):
        if rules is not None and rules != boards.rules:
            raise InputError(
                f"the boards were packed for {name_of(boards.rules)}, not {name_of(rules)}"
            )
        return boards, boards.rules
    given = _listed(boards)
    if isinstance(given, list):
        values = {i: board for i, board in enumerate(given) if isinstance(board, Board)}
        for index, board in values.items():
            rules = rules or board.rules
            if board.rules is not rules and board.rules != rules:
                raise InputError(
                    f"board {index} has rules {name_of(board.rules)}, not {name_of(rules)}"
                )
        if rules and len(values) == len(given):
            cells = np.frombuffer(b"".join(board._cells for board in values.values()), np.uint8)
            return cells.reshape(-1, rules.height, rules.width), rules
    return board_array(given, rules or BOJ), rules or BOJ


def _listed(boards: Any) -> Any:
    """Any container that may hold `Board`s, as a list: NumPy would take their cells alone."""
    if hasattr(boards, "__array__"):
        array = np.asanyarray(boards)
        return array.tolist() if array.dtype == object and array.ndim == 1 else array
    ordered = isinstance(boards, ValuesView) or (
        isinstance(boards, Sized) and hasattr(boards, "__getitem__")
    )
    if ordered and not isinstance(boards, list | str | bytes | memoryview | range | Mapping):
        return list(boards)
    return boards
