from libc.stdint cimport int64_t

from puyodice._core.puyo.packed cimport Packed


cdef int64_t rank_by_flood(
    const Packed *boards, size_t board, int most, bint by_pairs, size_t first, size_t end
) noexcept nogil
