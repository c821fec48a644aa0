/* The length of each chain in a batch, without scores or final boards.
 *
 * Boards that popped wait, packed together, in a pool that stays in the first-level cache. New
 * boards top it up, so nearly every lane of every step does useful work. */

enum {
    POOL = 384,
    POOL_SPACE = POOL + 32 /* Packing writes a whole vector. */
};

/* A vector of boards, and what travels with each. */
typedef struct {
    boards boards;
    lanes index, steps;
} runners;

typedef struct {
    uint16_t lanes[PD_WIDTH][PD_PLANES][POOL_SPACE];
    uint16_t index[POOL_SPACE], steps[POOL_SPACE];
} pool;

/* Appends the chosen lanes at `size`, and returns the new size. */
PD_INLINE size_t append(pool *to, size_t size, const runners *r, uint32_t chosen) {
    const picker pick = lanes_picker(chosen);
    EACH_COLUMN(c) EACH_PLANE(p)
        lanes_store_picked(to->lanes[c][p] + size, r->boards.column[c].plane[p], pick);
    lanes_store_picked(to->index + size, r->index, pick);
    lanes_store_picked(to->steps + size, r->steps, pick);
    return size + count_chosen(chosen);
}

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

PD_INLINE void write_first_lanes(uint16_t *to, lanes v, size_t count) {
    uint16_t all[LANES];
    lanes_store(all, v);
    memcpy(to, all, count * sizeof *to);
}

/* Pops what can pop, and returns the lanes that need another step. A board that is `afloat` sits
 * this step out, which costs less than a branch to finish its fall. */
PD_INLINE uint32_t count_step(runners *r, lanes afloat, row_masks masks, int plain) {
    pops s;
    find_pops(&s, &r->boards, lanes_greater(lanes_splat(1), afloat), masks, plain);
    lanes popped = in_any_column(s.popped);
    r->steps = lanes_add(r->steps, one_if_any(popped));
    remove_pops(&r->boards, &s, masks, plain);
    return chosen_lanes(lanes_or(popped, afloat));
}

/* Takes every board in `live` one step on, reports those that end, and returns how many go on. */
PD_INLINE size_t count_pool(pool *live, size_t size, uint16_t *chains, size_t count,
                            lookahead *input, row_masks masks, int plain) {
    uint16_t indices[POOL_SPACE], steps[POOL_SPACE];
    size_t living = 0, done = 0;
    EACH_COLUMN(c) EACH_PLANE(p) lanes_store(live->lanes[c][p] + size, NO_LANES);
    lanes_store(live->steps + size, NO_LANES);
    for (size_t first = 0; first < size; first += LANES) {
        runners r;
        look_ahead(input);
        EACH_COLUMN(c) EACH_PLANE(p)
            r.boards.column[c].plane[p] = lanes_load(live->lanes[c][p] + first);
        const lanes afloat = fall(&r.boards);
        r.index = lanes_load(live->index + first);
        r.steps = lanes_load(live->steps + first);
        const uint32_t real = first_lanes(size - first);
        const uint32_t running = count_step(&r, afloat, masks, plain) & real;
        /* Counts of 0 and 1 were written when the board came in. */
        const uint32_t ended = real & ~running & chosen_lanes(lowered(r.steps));
        const picker pick = lanes_picker(ended);
        living = append(live, living, &r, running);
        lanes_store_picked(indices + done, r.index, pick);
        lanes_store_picked(steps + done, r.steps, pick);
        done += count_chosen(ended);
    }
    PD_UNROLL_BY_EIGHT for (size_t i = 0; i < done; i++)
        if (!ENDS_WITH_PADDING || indices[i] < count) chains[indices[i]] = steps[i];
    return living;
}

PD_INLINE void count_segment(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                             uint16_t *chains, const uint8_t *upcoming, pool *live, int plain) {
    const row_masks masks = masks_for(rules);
    lookahead input = {(uintptr_t)upcoming, (uintptr_t)upcoming + count * board_size(rules)};
    size_t next = 0, living = 0;
    while (next < count || living) {
        if (!upcoming) {
            const uintptr_t here = (uintptr_t)(blocks + next / PD_BLOCK);
            const uintptr_t soon = here + 8 * sizeof *blocks;
            input.next = input.next > soon ? input.next : soon;
            input.end = here + 64 * sizeof *blocks;
        }
        for (; next < count && living + LANES <= POOL; next += LANES) {
            runners r;
            look_ahead(&input);
            load_boards(&r.boards, blocks, next);
            r.index = numbered_from(next);
            r.steps = NO_LANES;
            uint32_t running = count_step(&r, NO_LANES, masks, plain) & first_lanes(count - next);
            living = append(live, living, &r, running);
            if (count - next >= LANES) lanes_store(chains + next, r.steps);
            else write_first_lanes(chains + next, r.steps, count - next);
        }
        living = count_pool(live, living, chains, count, &input, masks, plain);
    }
}

static void batch_chains(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                         uint16_t *chains, const uint8_t *upcoming) {
    PD_ALIGNED pool live;
    for (size_t first = 0; first < count; first += PD_SEGMENT) {
        const pd_block *some = blocks + first / PD_BLOCK;
        const size_t size = at_most(count - first, PD_SEGMENT);
        if (is_plain(rules)) count_segment(rules, some, size, chains + first, upcoming, &live, 1);
        else count_segment(rules, some, size, chains + first, upcoming, &live, 0);
    }
}
