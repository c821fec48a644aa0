/* The whole chain of each board in a batch. */

/* Asks for the cells of a vector of boards, so that the wait for memory hides behind other work. */
PD_INLINE void prefetch_cells(const uint8_t *cells, size_t offset) {
    for (size_t line = 0; line < LANES * PD_PADDED_BOARD; line += 64)
        PD_PREFETCH((uintptr_t)cells + offset + line);
}

/* A memset of this size may become a slow string instruction. */
PD_INLINE void clear_scores(int64_t *scores, size_t count) {
    const lanes zeros = NO_LANES;
    if (count < LANES) memset(scores, 0, count * sizeof *scores);
    else PD_UNROLL for (int i = 0; i < 4; i++) memcpy(scores + i * LANES / 4, &zeros, sizeof zeros);
}

/* The boards are `blocks` or, if that is NULL, `cells`. */
static int simulate_batch(const puyodice_rules *rules, const pd_block *blocks, const uint8_t *cells,
                          size_t count, int settle, uint16_t *chains, int64_t *scores,
                          uint8_t *finals) {
    const size_t size = board_size(rules);
    faults seen = no_faults(rules);
    PD_ALIGNED resolver job;
    for (size_t start = 0; start < count; start += PD_SEGMENT) {
        const results out = {rules, at_most(count - start, PD_SEGMENT), chains + start,
                             scores + start, finals + start * size, NULL};
        start_resolver(&job, out);
        for (size_t first = start; first < start + out.limit; first += LANES) {
            lanes ready = in_first_lanes(count - first);
            scorers r;
            make_room(&job);
            if (blocks) {
                load_boards(&r.boards, blocks, first);
            } else {
                prefetch_cells(cells, (first + 4 * LANES) * size);
                gather_boards(rules, &r.boards, cells + first * size, count - first, settle, &seen);
                if (fault_code(rules, &seen)) return fault_code(rules, &seen);
            }
            prefetch_cells(finals, first * size);
            clear_scores(scores + first, count - first);
            r.index = numbered_from(first - start);
            r.steps = r.score = NO_LANES;
            sift(&job, &r, &ready, 0, first_lanes(count - first));
        }
        finish_resolver(&job);
    }
    return 0;
}

static void batch_simulate(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                           uint16_t *chains, int64_t *scores, uint8_t *finals) {
    simulate_batch(rules, blocks, NULL, count, 0, chains, scores, finals);
}

static int simulate_cells(const puyodice_rules *rules, const uint8_t *cells, size_t count,
                          int settle, uint16_t *chains, int64_t *scores, uint8_t *finals) {
    return simulate_batch(rules, NULL, cells, count, settle, chains, scores, finals);
}
