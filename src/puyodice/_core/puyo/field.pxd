# One board in the kernel's layout. The rules must fit the kernel.
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from puyodice._core.puyo.kernel cimport PD_GARBAGE, PD_PLANES, PD_WIDTH, pd_block, pd_kernel
from puyodice._core.mixing cimport GOLDEN, mix
from puyodice.capi cimport (
    PUYODICE_BAD_CELL,
    PUYODICE_BAD_FLOATING,
    PUYODICE_GARBAGE,
    puyodice_field,
    puyodice_rules,
)


cdef inline unsigned occupied(const puyodice_field *field, int column) noexcept nogil:
    return field.planes[0][column] | field.planes[1][column] | field.planes[2][column]


cdef inline int pack_field(
    const puyodice_rules *rules, const uint8_t *cells, puyodice_field *field
) noexcept nogil:
    """Returns 0 or PUYODICE_BAD_CELL. Puyos may float."""
    cdef int width = rules.width, column, row, plane
    cdef uint8_t code, offset = rules.garbage != 0, largest = 0
    cdef uint64_t planes
    memset(field, 0, sizeof(puyodice_field))
    for column in range(width):
        planes = 0
        for row in range(rules.height):
            code = cells[row * width + column]
            # Adding one wraps garbage round to the smallest code.
            largest = max(largest, <uint8_t>(code + offset))
            # The product moves bit p of the code to bit 16 p.
            planes = 2 * planes + ((code & 7) * <uint64_t>0x40008001 & <uint64_t>0x100010001)
        for plane in range(PD_PLANES):
            field.planes[plane][column] = <uint16_t>(planes >> 16 * plane)
    return PUYODICE_BAD_CELL if largest > rules.colors + offset else 0


cdef inline int pack_settled_field(
    const puyodice_rules *rules, const pd_kernel *kernel, const uint8_t *cells,
    puyodice_field *field,
) noexcept nogil:
    cdef int code = pack_field(rules, cells, field)
    return PUYODICE_BAD_FLOATING if not code and kernel.field_floats(field) else code


cdef inline void unpack_field(
    const puyodice_rules *rules, const puyodice_field *field, uint8_t *cells
) noexcept nogil:
    cdef int width = rules.width, height = rules.height, column, row, plane, code
    cdef uint64_t planes
    for column in range(width):
        planes = 0
        for plane in range(PD_PLANES):
            planes |= <uint64_t>field.planes[plane][column] << 16 * plane
        for row in range(height):
            # The product moves bit 16 p to bit 30 + p.
            code = (planes >> row & <uint64_t>0x100010001) * <uint64_t>0x40008001 >> 30 & 7
            cells[(height - 1 - row) * width + column] = <uint8_t>(
                PUYODICE_GARBAGE if code == PD_GARBAGE else code
            )


cdef inline void field_in_lane(
    const pd_block *block, size_t lane, puyodice_field *field
) noexcept nogil:
    cdef int column, plane
    memset(field, 0, sizeof(puyodice_field))
    for column in range(PD_WIDTH):
        for plane in range(PD_PLANES):
            field.planes[plane][column] = block.lanes[column][plane][lane]


cdef inline uint64_t count_bits(uint64_t bits) noexcept nogil:
    """Of each 16-bit part."""
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    return (bits + (bits >> 8)) & 0x001F001F001F001FULL


cdef inline void field_heights(const puyodice_field *field, int32_t *heights) noexcept nogil:
    """Writes six heights."""
    cdef int column
    for column in range(PD_WIDTH):
        heights[column] = <int32_t>count_bits(occupied(field, column))


cdef inline uint64_t hash_field(const puyodice_field *field) noexcept nogil:
    """Users store these values: they must never change."""
    cdef uint64_t total = 0, word
    cdef int half, plane, i
    for plane in range(PD_PLANES):
        for half in range(2):
            word = 0
            for i in range(3):
                word |= <uint64_t>field.planes[plane][3 * half + i] << 16 * i
            total += mix(word + <uint64_t>(2 * plane + half + 1) * GOLDEN)
    return total
