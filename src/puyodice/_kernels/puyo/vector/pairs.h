/* A pair in each lane. Pairs, actions and flags come and go as arrays of bytes. */
#pragma once
#include "reach.h"

/* Lanes from `count` on get 0. */
PD_INLINE lanes load_bytes(const uint8_t *from, size_t count) {
    uint16_t words[LANES] = {0};
    if (count >= LANES)
        for (size_t i = 0; i < LANES; i++) words[i] = from[i];
    else
        for (size_t i = 0; i < count % LANES; i++) words[i] = from[i];
    return lanes_load(words);
}

/* Writes 0 or 1 for each of the first `count` lanes of a mask. */
static void store_flags(uint8_t *to, const lanes *mask, size_t count) {
    uint16_t words[LANES];
    uint8_t bytes[LANES];
    lanes_store(words, where(*mask, 1));
    for (size_t i = 0; i < LANES; i++) bytes[i] = (uint8_t)words[i];
    if (count >= LANES) memcpy(to, bytes, LANES);
    else memcpy(to, bytes, count);
}

typedef struct {
    lanes pivot, child;
} pair_lanes;

/* The pairs of `count` boards from `first` on. No pair counts as one of two colours. */
static void load_pairs(pair_lanes *to, pd_pairs pairs, size_t first, size_t count) {
    static const uint8_t TWO_COLORS[2] = {1, 2};
    const size_t stride = pairs.codes ? pairs.stride : 0;
    const uint8_t *from = pairs.codes ? pairs.codes + first * stride : TWO_COLORS;
    uint8_t last[2 * LANES] = {0};
    if (stride && count < LANES) from = memcpy(last, from, 2 * count);
    const lanes both = stride ? lanes_load_pieces(from, 16) : lanes_splat(from[0] | from[1] << 8);
    to->pivot = where(both, 0xFF);
    to->child = lanes_shr(both, 8);
}

/* Where an action is legal, and differs from those before it. */
PD_INLINE lanes is_allowed(const reach *r, int columns, const pair_lanes *pair, int action) {
    const lanes possible = allows(r, columns, action);
    if (pd_is_distinct(action, 0, 0)) return possible;
    return lanes_and(possible, above(lanes_xor(pair->pivot, pair->child), 0));
}

/* The colours of the puyo that lands first, and of the other. */
PD_INLINE void order_pair(column *two, const landing *l, pair_lanes pair) {
    two[0] = spread_color(choose_first_if(pair.child, pair.pivot, l->child_first));
    two[1] = spread_color(choose_first_if(pair.pivot, pair.child, l->child_first));
}
