from libc.stdint cimport int64_t, uint8_t, uint16_t

from puyodice.capi cimport puyodice_rules

cdef enum:
    MAX_WIDTH = 32
    MAX_HEIGHT = 256
    MAX_COLORS = 16
    MAX_CELLS = MAX_WIDTH * MAX_HEIGHT
    PADDED_CELLS = (MAX_WIDTH + 2) * (MAX_HEIGHT + 1) + 1

# Columns lie one after another, floor first, with an empty border all round.
cdef struct Flood:
    puyodice_rules rules
    int stride
    int steps
    int64_t score
    int fault  # The cell that `load` refused, in reading order.
    int groups  # Group g is popped[group_ends[g - 1]:group_ends[g]]; garbage follows the last.
    int removed
    uint8_t cells[PADDED_CELLS]
    uint8_t unseen[PADDED_CELLS]
    uint16_t popped[MAX_CELLS + 1]
    uint16_t group_ends[MAX_CELLS + 1]


cdef inline bint valid_rules(const puyodice_rules *rules) noexcept nogil:
    return (
        1 <= rules.width <= MAX_WIDTH
        and 0 <= rules.hidden < rules.height <= MAX_HEIGHT
        and 1 <= rules.colors <= MAX_COLORS
        and rules.pop >= 1
    )


cdef void start(Flood *flood, const puyodice_rules *rules) noexcept nogil
cdef int load(Flood *flood, const uint8_t *cells, bint settle) noexcept nogil
cdef void store(const Flood *flood, uint8_t *cells) noexcept nogil
cdef bint step(Flood *flood) noexcept nogil
cdef int resolve(Flood *flood) noexcept nogil
