# Checked boards, as an engine takes them packed: blocks on a kernel, else cells.
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t

from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.field cimport count_bits
from puyodice._core.puyo.kernel cimport PD_BLOCK, blocks_for, pd_block
from puyodice._core.memory cimport Borrowed
from puyodice._core.puyo.placing cimport cell_heights
from puyodice.capi cimport puyodice_rules

cdef struct Packed:
    const puyodice_rules *rules
    const pd_block *blocks
    const uint8_t *cells
    size_t count, size

# Board i's pivot and child are at `codes + i * stride`.
cdef struct Pairs:
    const uint8_t *codes
    size_t stride


cdef inline Pairs borrow_pairs(Borrowed memory, pairs, size_t count) except *:
    """`bytes` are one pair for all the boards, and None is no pair."""
    if pairs is None:
        return Pairs(NULL, 0)
    if isinstance(pairs, bytes):
        return Pairs(<const uint8_t *>memory.read(pairs, 1, 2), 0)
    return Pairs(<const uint8_t *>memory.read(pairs, count, 2), 2)


cdef inline Packed borrow_packed(Borrowed memory, Engine engine, boards, size_t count) except *:
    cdef Packed packed = Packed(&engine.rules, NULL, NULL, count, engine.size)
    if engine.kernel:
        packed.blocks = <const pd_block *>memory.read(boards, blocks_for(count), sizeof(pd_block))
    else:
        packed.cells = <const uint8_t *>memory.read(boards, count, engine.size)
    return packed


cdef inline uint16_t occupied_in(const pd_block *block, int column, size_t lane) noexcept nogil:
    return (
        block.lanes[column][0][lane] | block.lanes[column][1][lane] | block.lanes[column][2][lane]
    )


cdef inline void lane_heights(const pd_block *block, size_t lane, int32_t *heights) noexcept nogil:
    """Writes six heights, counting three columns at a time."""
    cdef uint64_t three
    cdef int half, i
    for half in range(2):
        three = 0
        for i in range(3):
            three |= <uint64_t>occupied_in(block, 3 * half + i, lane) << 16 * i
        three = count_bits(three)
        for i in range(3):
            heights[3 * half + i] = <uint16_t>(three >> 16 * i)


cdef inline void heights_of(const Packed *boards, size_t board, int32_t *heights) noexcept nogil:
    """`heights` needs room for six, however narrow the board is."""
    if boards.cells:
        cell_heights(boards.rules, boards.cells + board * boards.size, heights)
    else:
        lane_heights(boards.blocks + board // PD_BLOCK, board % PD_BLOCK, heights)
