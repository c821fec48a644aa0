/* Boards that popped wait, packed together, in a pool that stays in the first-level cache. New
 * boards top it up, so nearly every lane of every step does useful work. Wherever `full` is set,
 * scores and final boards are wanted as well as counts. */

enum {
    POOL = 384,
    POOL_SPACE = POOL + 32 /* Packing writes a whole vector. */
};

/* A vector of boards, and what travels with each. */
typedef struct {
    boards boards;
    lanes index, steps, score;
} runners;

typedef struct {
    uint16_t lanes[PD_WIDTH][PD_PLANES][POOL_SPACE];
    uint16_t index[POOL_SPACE], steps[POOL_SPACE], score[POOL_SPACE];
} pool;

typedef struct {
    const puyodice_rules *rules;
    size_t limit; /* Boards with an index from here on are not reported. */
    uint16_t *chains;
    int64_t *scores;
    uint8_t *finals;
} results;

/* Input is read in bursts, between which the CPU's own prefetching stops. So each step asks for a
 * few more lines of it, and the wait for main memory hides behind the work. */
typedef struct {
    uintptr_t next, end;
} lookahead;

PD_INLINE void look_ahead(lookahead *input) {
    enum { LINES = LANES / 2 };
    if (input->next >= input->end) return;
    PD_UNROLL for (int i = 0; i < LINES; i++) PD_PREFETCH(input->next + 64u * i);
    input->next += 64 * LINES;
}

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

PD_INLINE uint32_t first_lanes(size_t count) {
    return (uint32_t)((UINT64_C(1) << (count < LANES ? count : LANES)) - 1);
}

/* Appends the chosen lanes at `size`, and returns the new size. */
PD_INLINE size_t append(pool *to, size_t size, const runners *r, uint32_t chosen, int with_boards,
                        int with_score) {
    const picker pick = lanes_picker(chosen);
    if (with_boards)
        EACH_COLUMN(c) EACH_PLANE(p)
            lanes_store_picked(to->lanes[c][p] + size, r->boards.column[c].plane[p], pick);
    lanes_store_picked(to->index + size, r->index, pick);
    lanes_store_picked(to->steps + size, r->steps, pick);
    if (with_score) lanes_store_picked(to->score + size, r->score, pick);
    return size + count_chosen(chosen);
}

PD_INLINE void load_pooled(boards *b, const pool *from, size_t first) {
    EACH_COLUMN(c) EACH_PLANE(p) b->column[c].plane[p] = lanes_load(from->lanes[c][p] + first);
}

PD_INLINE void report(const results *out, pool *ended, size_t size, int full) {
    uint16_t *const chains = out->chains;
    const size_t limit = out->limit;
    PD_UNROLL_BY_EIGHT for (size_t i = 0; i < size; i++) {
        size_t index = ended->index[i];
        if ((full || ENDS_WITH_PADDING) && index >= limit) continue;
        chains[index] = ended->steps[i];
        if (full) out->scores[index] = 10 * (int64_t)ended->score[i];
    }
    if (!full) return;
    lanes_store(ended->index + size, lanes_splat(PD_NO_BOARD));
    for (size_t first = 0; first < size; first += LANES) {
        boards b;
        load_pooled(&b, ended, first);
        scatter_boards(out->rules, &b, ended->index + first, limit, out->finals);
    }
}

/* Pops what can pop, and returns the lanes that need another step. A board that is `afloat` sits
 * this step out, which costs less than a branch to finish its fall. */
PD_INLINE uint32_t advance(runners *r, lanes afloat, row_masks masks, int plain, int full) {
    pops s;
    find_pops(&s, &r->boards, lanes_greater(lanes_splat(1), afloat), masks, plain);
    lanes popped = in_any_column(s.popped);
    if (full && lanes_any(popped))
        r->score = lanes_add(r->score, score_pops(&r->boards, &s, &r->steps));
    r->steps = lanes_add(r->steps, one_if_any(popped));
    remove_pops(&r->boards, &s, masks, plain);
    return chosen_lanes(lanes_or(popped, afloat));
}

/* Takes every board in `live` one step on, reports those that end, and returns how many go on.
 * `ended` is scratch. */
PD_INLINE size_t run_pool(const results *out, pool *live, size_t size, pool *ended,
                          lookahead *input, int plain, int full) {
    const row_masks masks = masks_for(out->rules);
    size_t living = 0, done = 0;
    EACH_COLUMN(c) EACH_PLANE(p) lanes_store(live->lanes[c][p] + size, NO_LANES);
    for (size_t first = 0; first < size; first += LANES) {
        runners r;
        if (input) look_ahead(input);
        load_pooled(&r.boards, live, first);
        lanes afloat = fall(&r.boards);
        r.index = lanes_load(live->index + first);
        r.steps = lanes_load(live->steps + first);
        r.score = full ? lanes_load(live->score + first) : NO_LANES;
        uint32_t real = first_lanes(size - first);
        uint32_t running = advance(&r, afloat, masks, plain, full) & real;
        living = append(live, living, &r, running, 1, full);
        /* Counts of 0 and 1 were written when the board came in. */
        if (!full) real &= chosen_lanes(lowered(r.steps));
        done = append(ended, done, &r, real & ~running, full, full);
    }
    report(out, ended, done, full);
    return living;
}

static size_t run_full_pool(const results *out, pool *live, size_t size, pool *ended) {
    return run_pool(out, live, size, ended, NULL, 0, 1);
}
