# The C kernels, as _kernels/puyo/kernel.h declares them.
from libc.stdint cimport int64_t, uint8_t, uint16_t

from puyodice.capi cimport puyodice_field, puyodice_rules, puyodice_trigger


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
        PD_NO_ACTION
        PD_CHILD_BELOW

    ctypedef struct pd_block:
        uint16_t lanes[6][3][32]

    ctypedef struct pd_drops:
        int columns[2]
        int colors[2]

    ctypedef struct pd_moves:
        const uint8_t *pairs
        size_t pair_stride
        const uint8_t *actions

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
        int (*simulate_cells)(
            const puyodice_rules *, const uint8_t *, size_t, int, uint16_t *, int64_t *, uint8_t *
        ) noexcept nogil
        void (*legal)(
            const puyodice_rules *, const pd_block *, size_t, const uint8_t *, size_t, uint8_t *
        ) noexcept nogil
        int (*step)(
            const puyodice_rules *, const pd_block *, size_t, const pd_moves *, pd_block *,
            uint16_t *, int64_t *, uint8_t *, uint8_t *,
        ) noexcept nogil
        void (*resolve_children)(
            const puyodice_rules *, const pd_block *, size_t, const uint8_t *, size_t,
            const uint16_t *, size_t, uint16_t *, int64_t *, uint8_t *,
        ) noexcept nogil
        void (*repeat)(uint8_t *, const uint8_t *, size_t, size_t) noexcept nogil
        void (*drop)(const puyodice_rules *, pd_block *, int, int, const uint16_t *) noexcept nogil
        void (*triggers)(
            const puyodice_rules *, const pd_block *, size_t, int, int64_t *
        ) noexcept nogil
        int (*field_chains)(const puyodice_rules *, const puyodice_field *) noexcept nogil
        int (*field_simulate)(const puyodice_rules *, puyodice_field *, int64_t *) noexcept nogil
        void (*field_drop)(const puyodice_rules *, puyodice_field *, int, int) noexcept nogil
        int (*field_floats)(const puyodice_field *) noexcept nogil

    const pd_kernel *pd_kernel_for(int)
    bint pd_fits(const puyodice_rules *)
    int pd_spawn_column(const puyodice_rules *)
    int pd_death_row(const puyodice_rules *)
    int pd_child_column(int)
    pd_drops pd_drops_for(int, int, int)
    int64_t pd_trigger_rank(puyodice_trigger)
    puyodice_trigger pd_trigger_of_rank(int64_t)


cdef extern from "puyo/generators/game_pairs.h" nogil:
    enum:
        PD_DEALT

    void pd_game_pairs(unsigned, int, uint8_t *)


cdef inline size_t blocks_for(size_t boards) noexcept nogil:
    return boards // PD_BLOCK + (boards % PD_BLOCK != 0)
