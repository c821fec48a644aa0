# kernels: dice/solver/search.c
"""The search for a die's shortest moves."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from puyodice._core.dice.roller cimport MAX_SIDE


cdef extern from "dice/solver/search.h" nogil:
    enum:
        PD_ANY
        PD_MOST_MEMORY_BITS

    ctypedef struct pd_dice_puzzle:
        int rows, columns, stamp, start, end, top, bottom, clear
        const uint8_t *cells
        const uint8_t *walls
        uint8_t faces[6]
        uint8_t never_top[256]
        uint32_t max_moves
        size_t memory

    ctypedef enum pd_dice_status:
        PD_SEARCHING, PD_SOLVED, PD_UNSOLVABLE, PD_PAST_MEMORY_LIMIT, PD_OUT_OF_MEMORY

    ctypedef struct pd_dice_search

    pd_dice_search *pd_dice_begin(const pd_dice_puzzle *)
    void pd_dice_end(pd_dice_search *)
    pd_dice_status pd_dice_advance(pd_dice_search *)
    uint32_t pd_dice_least_moves(const pd_dice_search *)
    size_t pd_dice_states(const pd_dice_search *)
    void pd_dice_write_moves(const pd_dice_search *, uint8_t *)


cdef int below(value, Py_ssize_t limit) except -2:
    if value is None:
        return PD_ANY
    cdef int number = value
    if not 0 <= number < limit:
        raise ValueError("the puzzle is not valid")
    return number


def solve(
    bytes cells not None, int columns, bytes walls, bint stamp, int start, bytes faces not None,
    end, top, bottom, bint clear, bytes never_top not None, uint32_t max_moves, size_t memory,
):
    """Returns (the moves or None, the states stored, and a number of moves if memory ran out).

    No answer is shorter than that number. Cells are numbered in reading order.
    """
    cdef pd_dice_puzzle puzzle
    cdef Py_ssize_t size = len(cells)
    cdef uint8_t number
    if not (
        1 <= columns <= MAX_SIDE and size % columns == 0 and size // columns <= MAX_SIDE
        and (walls is None or len(walls) == size) and len(faces) == 6
        and memory <= <size_t>1 << PD_MOST_MEMORY_BITS
    ):
        raise ValueError("the puzzle is not valid")
    memset(&puzzle, 0, sizeof(puzzle))
    puzzle.rows, puzzle.columns, puzzle.cells = <int>(size // columns), columns, cells
    if walls is not None:
        puzzle.walls = walls
    puzzle.stamp, puzzle.start = stamp, below(start, size)
    memcpy(puzzle.faces, <const char *>faces, 6)
    puzzle.end, puzzle.clear = below(end, size), clear
    puzzle.top, puzzle.bottom = below(top, 256), below(bottom, 256)
    for number in never_top:
        puzzle.never_top[number] = 1
    puzzle.max_moves, puzzle.memory = max_moves, memory

    cdef pd_dice_search *search
    with nogil:
        search = pd_dice_begin(&puzzle)
    if not search:
        raise MemoryError()
    try:
        return finish(search)
    finally:
        pd_dice_end(search)


cdef tuple finish(pd_dice_search *search):
    cdef pd_dice_status status = PD_SEARCHING
    while status == PD_SEARCHING:
        PyErr_CheckSignals()
        with nogil:
            status = pd_dice_advance(search)
    if status == PD_OUT_OF_MEMORY:
        raise MemoryError()
    cdef bytearray moves = None
    if status == PD_SOLVED:
        moves = bytearray(pd_dice_least_moves(search))
        pd_dice_write_moves(search, moves)
    unfinished = pd_dice_least_moves(search) if status == PD_PAST_MEMORY_LIMIT else None
    return moves, pd_dice_states(search), unfinished
