from libc.stdint cimport uint8_t

from puyodice.capi cimport puyodice_die

cdef enum:
    MAX_SIDE = 4096

cdef enum:
    PADDING, EAST, WEST, NORTH, SOUTH

cdef int step_once(uint8_t *grid, int rows, int columns, puyodice_die *die, int move) noexcept nogil
cdef int roll_games(
    int backend, uint8_t *grids, size_t games, int rows, int columns,
    puyodice_die *dice, const uint8_t *moves, size_t length, uint8_t *tops, uint8_t *rolled,
) noexcept nogil
