/* The numbers of lanes, and sets of lanes as bits. */

PD_UNUSED static const uint16_t LANE_INDEX[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                                  11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                                  22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

PD_INLINE size_t at_most(size_t count, size_t limit) { return count < limit ? count : limit; }

PD_INLINE uint32_t first_lanes(size_t count) {
    return (uint32_t)((UINT64_C(1) << at_most(count, LANES)) - 1);
}

/* The same as a mask. */
PD_INLINE lanes in_first_lanes(size_t count) {
    return lanes_greater(lanes_splat((unsigned)at_most(count, LANES)), lanes_load(LANE_INDEX));
}

PD_INLINE lanes numbered_from(size_t first) {
    return lanes_add(lanes_load(LANE_INDEX), lanes_splat((unsigned)first));
}

#ifndef LANES_CAN_PICK
PD_INLINE uint32_t lanes_nonzero(lanes v) {
    uint16_t each[LANES];
    uint32_t chosen = 0;
    lanes_store(each, v);
    PD_UNROLL for (int i = 0; i < LANES; i++) chosen |= (uint32_t)(each[i] != 0) << i;
    return chosen;
}
#endif
