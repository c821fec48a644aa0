from libc.stdint cimport int64_t, uint8_t, uint16_t

from puyodice._core.puyo.kernel cimport pd_kernel
from puyodice.capi cimport puyodice_rules


cdef int run_flood(
    const puyodice_rules *rules, const uint8_t *cells, size_t count, bint settle,
    uint16_t *chains, int64_t *scores, uint8_t *finals,
) noexcept nogil
cdef int resolve_cells(
    const puyodice_rules *rules, const pd_kernel *kernel, const uint8_t *cells, size_t count,
    bint settle, uint16_t *chains, int64_t *scores, uint8_t *finals,
) noexcept nogil
