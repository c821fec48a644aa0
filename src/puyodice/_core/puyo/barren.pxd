# A table of nodes that are known to lead to no solution. It keeps whole nodes, not hashes, so a
# collision can only cost time. A node's last two bytes are its depth and a number that is not zero.
from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from puyodice._core.mixing cimport GOLDEN
from puyodice._core.puyo.nodes cimport copy_node


cdef extern from "platform.h" nogil:
    void PD_PREFETCH(const void *)

cdef enum:
    LOCKS = 256

cdef struct Table:
    uint8_t *nodes  # Two for each bucket: the shallowest seen, and the latest.
    size_t buckets
    size_t node_size  # A multiple of 8.
    PyThread_type_lock *locks  # NULL for one thread.


cdef inline uint64_t word_at(const uint8_t *node, size_t start) noexcept nogil:
    cdef uint64_t value
    memcpy(&value, node + start, 8)
    return value


cdef inline uint32_t hash_node(const uint8_t *node, size_t size) noexcept nogil:
    cdef uint64_t state = 0
    cdef size_t word
    for word in range(size // 8):
        state = (state + word_at(node, 8 * word)) * GOLDEN
        state ^= state >> 32
    return <uint32_t>(state * GOLDEN >> 32)


cdef inline size_t bucket_of(const Table *table, uint64_t key) noexcept nogil:
    return <size_t>(key * table.buckets >> 32)


cdef inline void prefetch_bucket(const Table *table, uint32_t key) noexcept nogil:
    cdef const uint8_t *first = table.nodes + 2 * table.node_size * bucket_of(table, key)
    PD_PREFETCH(first)
    PD_PREFETCH(first + 2 * table.node_size - 1)


cdef inline bint same(const uint8_t *one, const uint8_t *other, size_t size) noexcept nogil:
    cdef size_t word
    for word in range(size // 8):
        if word_at(one, 8 * word) != word_at(other, 8 * word):
            return False
    return True


cdef inline bint is_barren(const Table *table, const uint8_t *node, uint32_t key) noexcept nogil:
    cdef size_t bucket = bucket_of(table, key), size = table.node_size
    cdef const uint8_t *first = table.nodes + 2 * size * bucket
    if table.locks:
        PyThread_acquire_lock(table.locks[bucket % LOCKS], WAIT_LOCK)
    cdef bint found = same(first, node, size) or same(first + size, node, size)
    if table.locks:
        PyThread_release_lock(table.locks[bucket % LOCKS])
    return found


cdef inline void add_barren(const Table *table, const uint8_t *node, uint32_t key) noexcept nogil:
    cdef size_t bucket = bucket_of(table, key), size = table.node_size
    cdef uint8_t *first = table.nodes + 2 * size * bucket
    if table.locks:
        PyThread_acquire_lock(table.locks[bucket % LOCKS], WAIT_LOCK)
    if first[size - 1] != node[size - 1] or node[size - 2] <= first[size - 2]:
        copy_node(first + size, first, size)
        copy_node(first, node, size)
    else:
        copy_node(first + size, node, size)
    if table.locks:
        PyThread_release_lock(table.locks[bucket % LOCKS])
