# Hashing and seeded randomness, on the SplitMix64 constants. Users replay cases from seeds and
# store hashes, so nothing here may ever change.
from libc.stdint cimport uint8_t, uint32_t, uint64_t


cdef extern from *:
    const uint64_t GOLDEN "UINT64_C(0x9E3779B97F4A7C15)"


cdef inline uint64_t mix(uint64_t value) noexcept nogil:
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL
    return value ^ (value >> 31)


cdef inline uint64_t stream_for(uint64_t seed, uint64_t index) noexcept nogil:
    """The random state of one case, which depends on no other case."""
    return mix(mix(seed + GOLDEN) + index * GOLDEN)


cdef inline uint64_t draw(uint64_t *state) noexcept nogil:
    state[0] += GOLDEN
    return mix(state[0])


cdef inline int draw_below(uint64_t *state, int limit) noexcept nogil:
    return <int>((draw(state) >> 32) * <uint32_t>limit >> 32)


cdef inline uint64_t hash_bytes(const uint8_t *data, size_t size) noexcept nogil:
    cdef uint64_t state = 0, word = 0
    cdef size_t i
    for i in range(size):
        word = word << 8 | data[i]
        if i % 8 == 7 or i == size - 1:
            state = mix((state + GOLDEN) ^ word)
            word = 0
    return state
