/* Whole chains on a batch. Boards that popped wait, packed together, in a pool that stays in the
 * first-level cache; new boards top it up, so nearly every lane of every step does useful work. */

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
    size_t limit;            /* Boards with an index from here on are not reported. */
    const uint16_t *indices; /* NULL numbers the boards in order. */
    uint16_t *chains;
    int64_t *scores;
    uint8_t *finals;
} results;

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

PD_INLINE void write_first_lanes(uint16_t *to, lanes v, size_t count) {
    uint16_t all[LANES];
    lanes_store(all, v);
    memcpy(to, all, count * sizeof *to);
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

/* With `full`, scores and final boards are reported too. */
PD_INLINE void run_segment(const results *out, const pd_block *blocks, size_t count, int plain,
                           int full) {
    const row_masks masks = masks_for(out->rules);
    PD_ALIGNED pool live, ended;
    size_t next = 0, living = 0, done = 0;
    while (next < count || living) {
        runners r;
        for (; next < count && living + LANES <= POOL && done + LANES <= POOL; next += LANES) {
            load_boards(&r.boards, blocks, next);
            r.index = full && out->indices
                          ? lanes_load(out->indices + next)
                          : lanes_add(lanes_load(LANE_INDEX), lanes_splat((unsigned)next));
            r.steps = r.score = NO_LANES;
            uint32_t real = first_lanes(count - next);
            uint32_t running = advance(&r, NO_LANES, masks, plain, full) & real;
            living = append(&live, living, &r, running, 1, full);
            /* Counts of 0 and 1 are now in place; only longer chains need reporting later. */
            if (!full && count - next >= LANES) lanes_store(out->chains + next, r.steps);
            else if (full) done = append(&ended, done, &r, real & ~running, 1, 1);
            else write_first_lanes(out->chains + next, r.steps, count - next);
        }
        report(out, &ended, done, full);

        const size_t waiting = living;
        living = done = 0;
        EACH_COLUMN(c) EACH_PLANE(p) lanes_store(live.lanes[c][p] + waiting, NO_LANES);
        for (size_t first = 0; first < waiting; first += LANES) {
            load_pooled(&r.boards, &live, first);
            lanes afloat = fall(&r.boards);
            r.index = lanes_load(live.index + first);
            r.steps = lanes_load(live.steps + first);
            r.score = full ? lanes_load(live.score + first) : NO_LANES;
            uint32_t real = first_lanes(waiting - first);
            uint32_t running = advance(&r, afloat, masks, plain, full) & real;
            living = append(&live, living, &r, running, 1, full);
            if (!full) real &= chosen_lanes(lowered(r.steps));
            done = append(&ended, done, &r, real & ~running, full, full);
        }
    }
    report(out, &ended, done, full);
}

PD_INLINE size_t segment_size(size_t left) { return left < PD_SEGMENT ? left : PD_SEGMENT; }

static void batch_chains(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                         uint16_t *chains) {
    for (size_t first = 0; first < count; first += PD_SEGMENT) {
        const size_t size = segment_size(count - first);
        const results out = {rules, size, NULL, chains + first, NULL, NULL};
        if (is_plain(rules)) run_segment(&out, blocks + first / PD_BLOCK, size, 1, 0);
        else run_segment(&out, blocks + first / PD_BLOCK, size, 0, 0);
    }
}

static void simulate_to(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                        const uint16_t *indices, uint16_t *chains, int64_t *scores, uint8_t *finals) {
    const results out = {rules, indices ? PD_NO_BOARD : count, indices, chains, scores, finals};
    run_segment(&out, blocks, count, 0, 1);
}

static void batch_simulate(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                           uint16_t *chains, int64_t *scores, uint8_t *finals) {
    for (size_t first = 0; first < count; first += PD_SEGMENT)
        simulate_to(rules, blocks + first / PD_BLOCK, segment_size(count - first), NULL,
                    chains + first, scores + first, finals + first * board_size(rules));
}
