from libc.stdint cimport uint64_t


cdef extern from "mixing.h" nogil:
    const uint64_t GOLDEN "PD_GOLDEN"

    uint64_t mix "pd_mix" (uint64_t)
    uint64_t stream_for "pd_stream_for" (uint64_t seed, uint64_t index)
    uint64_t draw "pd_draw" (uint64_t *state)
    int draw_below "pd_draw_below" (uint64_t *state, int limit)
