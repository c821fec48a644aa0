/* Hashing and seeded randomness, on the SplitMix64 constants. Users replay cases from seeds and
 * store hashes, so nothing here may ever change. */
#pragma once
#include <stddef.h>

#include "platform.h"

#define PD_GOLDEN UINT64_C(0x9E3779B97F4A7C15)

PD_INLINE uint64_t pd_mix(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return value ^ value >> 31;
}

/* The random state of one case, which depends on no other case. */
PD_INLINE uint64_t pd_stream_for(uint64_t seed, uint64_t index) {
    return pd_mix(pd_mix(seed + PD_GOLDEN) + index * PD_GOLDEN);
}

PD_INLINE uint64_t pd_draw(uint64_t *state) { return pd_mix(*state += PD_GOLDEN); }

PD_INLINE int pd_draw_below(uint64_t *state, int limit) {
    return (int)((pd_draw(state) >> 32) * (uint32_t)limit >> 32);
}

PD_INLINE uint64_t pd_hash_bytes(const uint8_t *data, size_t size) {
    uint64_t state = 0, word = 0;
    for (size_t i = 0; i < size; i++) {
        word = word << 8 | data[i];
        if (i % 8 == 7 || i == size - 1) state = pd_mix((state + PD_GOLDEN) ^ word), word = 0;
    }
    return state;
}
