/* Whole chains on a batch: the three ways to feed the pool. */

PD_INLINE void write_first_lanes(uint16_t *to, lanes v, size_t count) {
    uint16_t all[LANES];
    lanes_store(all, v);
    memcpy(to, all, count * sizeof *to);
}

PD_INLINE void load_runners(runners *r, const pd_block *blocks, size_t first) {
    load_boards(&r->boards, blocks, first);
    r->index = lanes_add(lanes_load(LANE_INDEX), lanes_splat((unsigned)first));
    r->steps = r->score = NO_LANES;
}

PD_INLINE void count_segment(const results *out, const pd_block *blocks, const uint8_t *upcoming,
                             int plain) {
    const row_masks masks = masks_for(out->rules);
    const size_t count = out->limit;
    uint16_t *const chains = out->chains;
    lookahead input = {(uintptr_t)upcoming, (uintptr_t)upcoming + count * board_size(out->rules)};
    PD_ALIGNED pool live, ended;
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
            uint32_t running = advance(&r, NO_LANES, masks, plain, 0) & first_lanes(count - next);
            living = append(&live, living, &r, running, 1, 0);
            if (count - next >= LANES) lanes_store(chains + next, r.steps);
            else write_first_lanes(chains + next, r.steps, count - next);
        }
        living = run_pool(out, &live, living, &ended, &input, plain, 0);
    }
}

static void simulate_segment(const results *out, const pd_block *blocks) {
    const row_masks masks = masks_for(out->rules);
    const size_t count = out->limit;
    PD_ALIGNED pool live, ended;
    size_t next = 0, living = 0;
    while (next < count || living) {
        size_t done = 0;
        for (; next < count && living + LANES <= POOL && done + LANES <= POOL; next += LANES) {
            runners r;
            load_runners(&r, blocks, next);
            uint32_t running = advance(&r, NO_LANES, masks, 0, 1);
            living = append(&live, living, &r, running, 1, 1);
            done = append(&ended, done, &r, first_lanes(LANES) & ~running, 1, 1);
        }
        report(out, &ended, done, 1);
        living = run_full_pool(out, &live, living, &ended);
    }
}

PD_INLINE size_t segment_size(size_t left) { return left < PD_SEGMENT ? left : PD_SEGMENT; }

static void batch_chains(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                         uint16_t *chains, const uint8_t *upcoming) {
    for (size_t first = 0; first < count; first += PD_SEGMENT) {
        const results out = {rules, segment_size(count - first), chains + first, NULL, NULL};
        if (is_plain(rules)) count_segment(&out, blocks + first / PD_BLOCK, upcoming, 1);
        else count_segment(&out, blocks + first / PD_BLOCK, upcoming, 0);
    }
}

static void batch_simulate(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                           uint16_t *chains, int64_t *scores, uint8_t *finals) {
    for (size_t first = 0; first < count; first += PD_SEGMENT) {
        const results out = {rules, segment_size(count - first), chains + first, scores + first,
                             finals + first * board_size(rules)};
        simulate_segment(&out, blocks + first / PD_BLOCK);
    }
}

PD_INLINE void drop_puyo(column *c, int color, lanes rows) {
    lanes top = lanes_and(carried(occupied(*c)), rows);
    EACH_PLANE(p)
        c->plane[p] = first_or_both_others(c->plane[p], top, lanes_splat(color >> p & 1 ? 0xFFFF : 0));
}

/* Few children pop, so they are only sifted here, and the pool does even their first step. */
static void resolve_children(const puyodice_rules *rules, const pd_block *parents, size_t count,
                             const pd_drops *drops, int placements, const pd_families *families,
                             uint16_t *chains, int64_t *scores, uint8_t *finals) {
    const results out = {rules, PD_NO_BOARD, chains, scores, finals};
    const row_masks masks = masks_for(rules);
    const lanes rows = lanes_splat((1u << rules->height) - 1);
    PD_ALIGNED pool live, ended;
    size_t living = 0;
    for (size_t first = 0; first < count; first += LANES) {
        runners r;
        lanes next = lanes_load(families->start + first), wanted = NO_LANES;
        load_runners(&r, parents, first);
        for (int i = 0; i < placements; i++) {
            column *one = &r.boards.column[drops[i].columns[0]], one_before = *one;
            column *other = &r.boards.column[drops[i].columns[1]], other_before = *other;
            wanted = i % 16 ? lowered(wanted) : lanes_load(families->drops[i / 16] + first);
            const lanes is_wanted = above(where(wanted, 1), 0);
            pops s;
            while (living + LANES > POOL) living = run_full_pool(&out, &live, living, &ended);
            drop_puyo(one, drops[i].colors[0], rows);
            drop_puyo(other, drops[i].colors[1], rows);
            find_pops(&s, &r.boards, is_wanted, masks, 0);
            uint32_t popping = chosen_lanes(in_any_column(s.seeds));
            r.index = choose_first_if(next, lanes_splat(PD_NO_BOARD), is_wanted);
            if (popping) living = append(&live, living, &r, popping, 1, 1);
            next = lanes_add(next, where(wanted, 1));
            *one = one_before, *other = other_before;
        }
    }
    while (living) living = run_full_pool(&out, &live, living, &ended);
}
