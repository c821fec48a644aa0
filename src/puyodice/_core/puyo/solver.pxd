cimport cython
from libc.stdint cimport uint8_t, uint16_t

from puyodice._core.memory cimport Borrowed
from puyodice._core.puyo.barren cimport Table
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.goals cimport Stock, pd_goal
from puyodice._core.puyo.nodes cimport PD_CHANGED, PD_OPEN, Layout, pd_brood, pd_turn

cdef enum:
    MAX_PAIRS = 100
    MAX_BATCH = 128
    # Work is counted in rough nanoseconds.
    WORK_OF_A_CHILD = 25
    WORK_OF_A_CELL = 10


@cython.final
cdef class Search:
    cdef Engine engine
    cdef Layout layout
    cdef pd_goal goal
    cdef pd_turn *turns
    cdef Stock *supplied  # By the first 0, 1, 2... turns.
    cdef uint8_t *root
    cdef size_t batch  # The most nodes to expand at once.
    cdef Table table
    cdef Borrowed table_memory
    cdef readonly unsigned long long remembered  # Nodes added to the table in use.
    cdef readonly int pairs
    cdef readonly object opening_win  # (chains, score, cells), if the opening meets the goal.

    cdef int read_garbage(self, garbage, uint16_t *counts) except -1
    cdef add_turn(self, int depth, garbage, int pivot, int child)
    cdef open(self, bytes board, garbage)
    cdef void count_to_come(self, int depth, int last, Stock *to_come) noexcept nogil
    cdef bint has_hope(self, const uint8_t *node, int depth, int last) noexcept nogil
    cdef size_t stride_for(self, size_t count) noexcept nogil
    cdef size_t expand(self, int depth, int last, pd_brood *brood, size_t *work) noexcept nogil
    cdef tuple outcome(self, const uint8_t *node, int depth, int placement)


cdef inline bint is_open(
    Search search, const pd_brood *brood, size_t index, int depth, int last
) noexcept nogil:
    if brood.verdicts[index] == PD_CHANGED:
        return search.has_hope(brood.children + index * search.layout.node_size, depth, last)
    return brood.verdicts[index] == PD_OPEN


cdef inline void *checked(void *memory) except NULL:
    if not memory:
        raise MemoryError()
    return memory
