from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t

from puyodice._core.puyo.kernel cimport pd_block, pd_kernel
from puyodice._core.puyo.packed cimport Packed, Pairs

# Where a step writes.
cdef struct Played:
    uint16_t *chains
    int64_t *scores
    uint8_t *dead
    uint8_t *cells
    pd_block *blocks

# A total for each board or, if `by_column`, `width` counts. Board 0 here has the number `first`.
cdef struct Amounts:
    const int32_t *values
    bint by_column
    uint64_t seed, first


cdef void find_legal(
    const Packed *boards, const pd_kernel *kernel, Pairs pairs, uint8_t *masks
) noexcept nogil
cdef bint play(
    const Packed *boards, const pd_kernel *kernel, Pairs pairs, const uint8_t *actions, Played out
) noexcept nogil
cdef void add_garbage(
    const Packed *boards, const pd_kernel *kernel, Amounts amounts, uint8_t *finals
) noexcept nogil
