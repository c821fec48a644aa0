/* The highest of many values, and the first of equal boards. */
#pragma once
#include <string.h>

#include "platform.h"

enum { NUMBER_BITS = 24, COUNTED_AT_ONCE = 32768 };

/* Compilers make vector code of this. */
static size_t count_above(const uint16_t *values, size_t count, uint16_t limit) {
    size_t total = 0;
    for (size_t first = 0; first < count; first += COUNTED_AT_ONCE) {
        const size_t end = pd_least(count, first + COUNTED_AT_ONCE);
        uint16_t found = 0;
        for (size_t i = first; i < end; i++) found = (uint16_t)(found + (values[i] > limit));
        total += found;
    }
    return total;
}

/* Lists, in order, where the `wanted` highest values are, but none of 0. Returns how many. `picks`
 * needs room for one more. */
static size_t pick_highest(const uint16_t *values, size_t count, size_t wanted, uint32_t *picks) {
    unsigned low = 0, high = UINT16_MAX;
    size_t above = 0, picked = 0;
    while (low < high) { /* For the lowest limit that at most `wanted` values are above. */
        const unsigned middle = (low + high) / 2;
        const size_t found = count_above(values, count, (uint16_t)middle);
        if (found <= wanted) high = middle, above = found;
        else low = middle + 1;
    }
    size_t ties = low ? wanted - above : 0;
    for (size_t i = 0; i < count; i++) {
        picks[picked] = (uint32_t)i;
        picked += values[i] > low;
        if (ties && values[i] == low) picked++, ties--;
    }
    return picked;
}

static int table_bits(size_t entries) {
    int bits = 4;
    while ((size_t)1 << bits < 2 * entries) bits++;
    return bits;
}

/* Empties a table for that many hashes, and returns its `bits`. */
static int forget_hashes(uint64_t *seen, size_t entries) {
    const int bits = table_bits(entries);
    memset(seen, 0, sizeof *seen << bits);
    return bits;
}

/* The number under which this hash was first seen: `number`, if it is new. */
PD_INLINE size_t first_seen(uint64_t *seen, int bits, uint64_t hash, size_t number) {
    const uint64_t check = hash << NUMBER_BITS;
    for (size_t at = (size_t)(hash >> (64 - bits));; at = (at + 1) & (((size_t)1 << bits) - 1)) {
        if (!seen[at]) seen[at] = check | (number + 1);
        if (!((seen[at] ^ check) >> NUMBER_BITS)) return (size_t)(seen[at] ^ check) - 1;
    }
}
