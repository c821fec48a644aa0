/* The length of each chain in a batch, without scores or final boards. */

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

/* Pops what can pop, and returns the lanes that need another step. */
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
    pad_pool(live, size, 0);
    for (size_t first = 0; first < size; first += LANES) {
        runners r;
        look_ahead(input);
        const lanes afloat = resume(&r, live, first, 0);
        const uint32_t real = first_lanes(size - first);
        const uint32_t running = count_step(&r, afloat, masks, plain) & real;
        /* Counts of 0 and 1 were written when the board came in. */
        const uint32_t ended = real & ~running & chosen_lanes(lowered(r.steps));
        const picker pick = lanes_picker(ended);
        living = append(live, living, &r, running, 0);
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
            load_runners(&r, blocks, next);
            uint32_t running = count_step(&r, NO_LANES, masks, plain) & first_lanes(count - next);
            living = append(live, living, &r, running, 0);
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
        const pd_block *segment = blocks + first / PD_BLOCK;
        const size_t size = at_most(count - first, PD_SEGMENT);
        if (is_plain(rules)) count_segment(rules, segment, size, chains + first, upcoming, &live, 1);
        else count_segment(rules, segment, size, chains + first, upcoming, &live, 0);
    }
}
