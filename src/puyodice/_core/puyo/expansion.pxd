from libc.stdint cimport int64_t, uint8_t, uint16_t

from puyodice._core.puyo.kernel cimport pd_kernel
from puyodice._core.puyo.packed cimport Packed, Pairs
from puyodice.capi cimport puyodice_rules

# Arrays with `room` for that many children, of which `made` are written.
cdef struct Children:
    size_t made, room
    bint as_actions  # A placement is one byte, rather than a column and a rotation.
    uint16_t *chains
    int64_t *scores
    uint8_t *boards
    int64_t *parents
    uint8_t *placements
    uint8_t *dead


cdef void add_families(
    Children *out, const Packed *boards, const pd_kernel *kernel, const uint8_t *cells,
    size_t readable, Pairs pairs, int64_t first_parent,
) noexcept nogil
cdef void resolve_by_flood(
    const puyodice_rules *rules, size_t count,
    uint16_t *chains, int64_t *scores, uint8_t *children, uint8_t *dead,
) noexcept nogil
