"""Seeded random boards. Case i of a seed must never change: tests pin them.

A row is made eight cells at a time, one in each byte of a word.
"""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from puyodice._core.puyo.batch cimport resolve_cells
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.flood cimport MAX_HEIGHT, MAX_WIDTH
from puyodice._core.memory cimport Borrowed
from puyodice._core.mixing cimport draw_below, draw, stream_for
from puyodice.capi cimport puyodice_rules

cdef enum:
    MIXED, RAGGED, FULL, CLUSTERED, STABLE

cdef enum:
    STRIPS = MAX_WIDTH // 8
    RESOLVED_AT_ONCE = 128


cdef inline uint64_t each_byte(uint64_t value) noexcept nogil:
    return value * 0x0101010101010101ULL


cdef inline uint64_t where_less(uint64_t word, uint64_t limit) noexcept nogil:
    """All ones in the bytes below `limit`. Bytes are below 128, and `limit` at most that."""
    return ((each_byte(127 + limit) - word) >> 7 & each_byte(1)) * 255


cdef inline uint64_t eight_colors(uint64_t bits, uint64_t colors) noexcept nogil:
    """Two digits, in base `colors`, of each of four 12-bit fractions."""
    cdef uint64_t fractions = 0x0FFF0FFF0FFF0FFFULL
    cdef uint64_t first = (bits & fractions) * colors, second = (first & fractions) * colors
    return ((first & ~fractions) >> 12 | (second & ~fractions) >> 4) + each_byte(1)


cdef inline uint64_t clustered(uint64_t cells, uint64_t above, uint64_t bits) noexcept nogil:
    """A quarter of the cells copy the one above, and then a quarter the one to the left."""
    cells ^= (cells ^ above) & where_less(bits & each_byte(3), 1)
    return cells ^ (cells ^ cells << 8) & where_less(bits >> 2 & each_byte(3), 1) & ~<uint64_t>255


cdef inline int random_board(
    const puyodice_rules *rules, const uint8_t *row_limits, uint64_t state, int kind, int colors,
    uint8_t *board,
) noexcept nogil:
    """Writes up to 7 bytes too many. Returns the kind; a stable board is not yet resolved."""
    cdef uint64_t depths[STRIPS]
    cdef uint64_t above[STRIPS]
    cdef uint64_t cells, bits = 0, sixteenths = 0
    cdef Py_ssize_t width = rules.width, strips = (width + 7) // 8, row, strip, i
    cdef int eighth
    cdef bint ragged
    if kind == MIXED:
        eighth = draw_below(&state, 8)
        kind = RAGGED + (eighth >= 3) + (eighth >= 5) + (eighth >= 7)
    if not colors:
        colors = rules.colors - draw_below(&state, max(1, rules.colors - 1))
    if rules.garbage:
        sixteenths = <uint64_t>draw_below(&state, 5)
    ragged = (kind == RAGGED) | ((kind != FULL) & draw_below(&state, 2))
    for strip in range(strips):
        depths[strip] = draw(&state) & each_byte(127 * ragged)
        above[strip] = eight_colors(draw(&state), colors)
    for row in range(rules.height):
        for strip in range(strips):
            cells = eight_colors(draw(&state), colors)
            if kind == CLUSTERED or sixteenths:
                bits = draw(&state)
                if kind == CLUSTERED:
                    cells = above[strip] = clustered(cells, above[strip], bits)
                cells |= where_less(bits >> 4 & each_byte(15), sixteenths)
            cells &= where_less(depths[strip], row_limits[row])
            for i in range(8):
                board[row * width + 8 * strip + i] = <uint8_t>(cells >> 8 * i)
    return kind


def boards(
    Engine engine not None, uint64_t seed, uint64_t start, size_t count, int kind, int colors, out
):
    """With `colors` 0, each board draws its own number of colours."""
    if not 0 <= colors <= engine.rules.colors:
        raise ValueError("too many colours")
    cdef const puyodice_rules *rules = &engine.rules
    cdef size_t size = engine.size, waiting = 0, i, j
    cdef Borrowed memory = Borrowed()
    cdef uint8_t *cells = <uint8_t *>memory.write(out, count, size)
    cdef uint8_t *drafts = <uint8_t *>memory.scratch(min(count, <size_t>RESOLVED_AT_ONCE) + 8, size)
    cdef uint8_t row_limits[MAX_HEIGHT]
    cdef size_t homes[RESOLVED_AT_ONCE]
    cdef uint16_t chains[RESOLVED_AT_ONCE]
    cdef int64_t scores[RESOLVED_AT_ONCE]
    cdef int row, made
    # A column's depth is drawn from 0 to 127, and it is filled in the rows whose limit is higher.
    for row in range(rules.height):
        row_limits[row] = <uint8_t>((128 * (row + 1) + rules.height) // (rules.height + 1))
    with nogil:
        for i in range(count):
            made = random_board(
                rules, row_limits, stream_for(seed, start + i), kind, colors,
                drafts + waiting * size,
            )
            memcpy(cells + i * size, drafts + waiting * size, size)
            homes[waiting] = i
            waiting += made == STABLE
            if waiting == RESOLVED_AT_ONCE or i == count - 1:
                resolve_cells(rules, engine.kernel, drafts, waiting, False, chains, scores, drafts)
                for j in range(waiting):
                    memcpy(cells + homes[j] * size, drafts + j * size, size)
                waiting = 0
