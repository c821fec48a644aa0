/* Boards that popped wait, packed together, in a pool that stays in the first-level cache. New
 * boards top it up, so nearly every lane of every step does useful work. */

enum {
    POOL = 384,
    POOL_SPACE = POOL + 32 /* Packing writes a whole vector. */
};

/* A vector of boards, and what travels with each. The score is in tens. */
typedef struct {
    boards boards;
    lanes index, steps, score;
} runners;

typedef struct {
    uint16_t lanes[PD_WIDTH][PD_PLANES][POOL_SPACE];
    uint16_t index[POOL_SPACE], steps[POOL_SPACE], score[POOL_SPACE];
} pool;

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

PD_INLINE void load_runners(runners *r, const pd_block *blocks, size_t first) {
    load_boards(&r->boards, blocks, first);
    r->index = numbered_from(first);
    r->steps = r->score = NO_LANES;
}

/* Appends the chosen lanes at `size`, and returns the new size. */
PD_INLINE size_t append(pool *to, size_t size, const runners *r, uint32_t chosen, int with_score) {
    const picker pick = lanes_picker(chosen);
    EACH_COLUMN(c) EACH_PLANE(p)
        lanes_store_picked(to->lanes[c][p] + size, r->boards.column[c].plane[p], pick);
    lanes_store_picked(to->index + size, r->index, pick);
    lanes_store_picked(to->steps + size, r->steps, pick);
    if (with_score) lanes_store_picked(to->score + size, r->score, pick);
    return size + count_chosen(chosen);
}

/* Makes the last vector of a pool whole. */
PD_INLINE void pad_pool(pool *live, size_t size, int with_score) {
    EACH_COLUMN(c) EACH_PLANE(p) lanes_store(live->lanes[c][p] + size, NO_LANES);
    lanes_store(live->index + size, lanes_splat(PD_NO_BOARD));
    lanes_store(live->steps + size, NO_LANES);
    if (with_score) lanes_store(live->score + size, NO_LANES);
}

PD_INLINE void load_pooled(boards *b, const pool *from, size_t first) {
    EACH_COLUMN(c) EACH_PLANE(p) b->column[c].plane[p] = lanes_load(from->lanes[c][p] + first);
}

/* Takes a vector out of the pool and lets it fall. A board that is still afloat, where the result
 * is not zero, sits the next step out: that costs less than a branch to finish its fall. */
PD_INLINE lanes resume(runners *r, const pool *live, size_t first, int with_score) {
    load_pooled(&r->boards, live, first);
    lanes afloat = fall(&r->boards);
    r->index = lanes_load(live->index + first);
    r->steps = lanes_load(live->steps + first);
    r->score = with_score ? lanes_load(live->score + first) : NO_LANES;
    return afloat;
}
