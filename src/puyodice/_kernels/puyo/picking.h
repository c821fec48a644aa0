/* Choosing some lanes of a vector, and numbering them. */

#ifdef LANES_CAN_PICK
enum { ENDS_WITH_PADDING = 0 };
PD_INLINE uint32_t chosen_lanes(lanes v) { return lanes_nonzero(v); }
#else
/* Boards cannot change lanes cheaply here, so a vector runs until all of its boards have ended. */
enum { ENDS_WITH_PADDING = 1 };
typedef int picker;
#define lanes_picker(chosen) 0
#define lanes_store_picked(to, v, chosen) ((void)(chosen), lanes_store(to, v))
#define count_chosen(chosen) ((size_t)((chosen) ? LANES : 0))
PD_INLINE uint32_t chosen_lanes(lanes v) { return lanes_any(v) ? (1u << LANES) - 1 : 0; }
#endif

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
