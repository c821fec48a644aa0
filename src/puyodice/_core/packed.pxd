# Checked boards, as an engine takes them packed: blocks on a kernel, else cells.
from libc.stdint cimport int32_t, uint8_t, uint16_t

from puyodice._core.engine cimport Engine
from puyodice._core.field cimport count_bits
from puyodice._core.kernel cimport PD_BLOCK, PD_PLANES, blocks_for, pd_block
from puyodice._core.memory cimport Borrowed
from puyodice._core.placing cimport cell_heights
from puyodice.capi cimport puyodice_rules

cdef struct Packed:
    const puyodice_rules *rules
    const pd_block *blocks
    const uint8_t *cells
    size_t count, size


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


cdef inline void heights_of(const Packed *boards, size_t board, int32_t *heights) noexcept nogil:
    cdef int column
    if boards.cells:
        cell_heights(boards.rules, boards.cells + board * boards.size, heights)
        return
    for column in range(boards.rules.width):
        heights[column] = count_bits(
            occupied_in(boards.blocks + board // PD_BLOCK, column, board % PD_BLOCK)
        )


cdef inline void drop_on_block(
    const puyodice_rules *rules, pd_block *block, int column, int color
) noexcept nogil:
    """Add a puyo to every board, where it fits. Compilers turn these loops into vector code."""
    cdef uint16_t tops[32]
    cdef uint16_t rows = <uint16_t>((1u << rules.height) - 1)
    cdef int lane, plane
    for lane in range(PD_BLOCK):
        tops[lane] = <uint16_t>(occupied_in(block, column, lane) + 1) & rows
    for plane in range(PD_PLANES):
        if color >> plane & 1:
            for lane in range(PD_BLOCK):
                block.lanes[column][plane][lane] |= tops[lane]
