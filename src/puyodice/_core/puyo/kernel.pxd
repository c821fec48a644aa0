# The C kernels, as _kernels/puyo/kernel.h declares them.
from libc.stdint cimport int64_t, uint8_t, uint16_t

from puyodice.capi cimport puyodice_field, puyodice_rules


cdef extern from "puyo/kernel.h" nogil:
    enum:
        PD_WIDTH
        PD_PLANES
        PD_GARBAGE
        PD_BLOCK
        PD_PARENTS
        PD_PADDED_BOARD
        PD_WITH_HARD
        PD_HARD_CELL

    ctypedef struct pd_block:
        uint16_t lanes[6][3][32]

    ctypedef struct pd_drops:
        int columns[2]
        int colors[2]

    ctypedef struct pd_families:
        uint16_t start[256]
        uint16_t drops[2][256]

    ctypedef struct pd_kernel:
        int (*pack)(
            const puyodice_rules *, const uint8_t *, size_t, int, pd_block *
        ) noexcept nogil
        void (*unpack)(const puyodice_rules *, const pd_block *, size_t, uint8_t *) noexcept nogil
        void (*chains)(
            const puyodice_rules *, const pd_block *, size_t, uint16_t *, const uint8_t *
        ) noexcept nogil
        void (*simulate)(
            const puyodice_rules *, const pd_block *, size_t, uint16_t *, int64_t *, uint8_t *
        ) noexcept nogil
        void (*resolve_children)(
            const puyodice_rules *, const pd_block *, size_t, const pd_drops *, int,
            const pd_families *, uint16_t *, int64_t *, uint8_t *,
        ) noexcept nogil
        void (*repeat)(uint8_t *, const uint8_t *, size_t, size_t) noexcept nogil
        int (*field_chains)(const puyodice_rules *, const puyodice_field *) noexcept nogil
        int (*field_simulate)(const puyodice_rules *, puyodice_field *, int64_t *) noexcept nogil

    const pd_kernel *pd_kernel_for(int)
    bint pd_fits(const puyodice_rules *)


cdef inline size_t blocks_for(size_t boards) noexcept nogil:
    return boards // PD_BLOCK + (boards % PD_BLOCK != 0)
