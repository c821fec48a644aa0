/* The whole chain of each board in a batch. */

/* Gives the resolver `count` boards, numbered from `start`. Those that do not pop are reported only
 * if `reports_all`. */
static void admit_boards(resolver *job, const pd_block *blocks, size_t start, size_t count,
                         int reports_all) {
    const lanes afloat = NO_LANES;
    memset(job->out.chains + start, 0, count * sizeof *job->out.chains);
    memset(job->out.scores + start, 0, count * sizeof *job->out.scores);
    for (size_t first = 0; first < count; first += LANES) {
        const uint32_t real = first_lanes(count - first);
        runners r;
        make_room(job);
        load_runners(&r, blocks, first);
        r.index = numbered_from(start + first);
        advance(job, &r, &afloat, real, reports_all ? real : 0);
    }
}

PD_INLINE results segment_results(const puyodice_rules *rules, size_t first, size_t count,
                                  uint16_t *chains, int64_t *scores, uint8_t *finals) {
    const results out = {rules, at_most(count - first, PD_SEGMENT), chains + first, scores + first,
                         finals + first * board_size(rules), NULL};
    return out;
}

static void batch_simulate(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                           uint16_t *chains, int64_t *scores, uint8_t *finals) {
    PD_ALIGNED resolver job;
    for (size_t first = 0; first < count; first += PD_SEGMENT) {
        start_resolver(&job, segment_results(rules, first, count, chains, scores, finals));
        admit_boards(&job, blocks + first / PD_BLOCK, 0, job.out.limit, 1);
        finish_resolver(&job);
    }
}

/* Packs a few boards at a time, which then never leave the first-level cache. A board that does
 * not pop is only copied. */
static int simulate_cells(const puyodice_rules *rules, const uint8_t *cells, size_t count,
                          int settle, uint16_t *chains, int64_t *scores, uint8_t *finals) {
    enum { BLOCKS = 2 };
    const size_t size = board_size(rules);
    PD_ALIGNED resolver job;
    PD_ALIGNED pd_block blocks[BLOCKS];
    for (size_t first = 0; first < count; first += PD_SEGMENT) {
        start_resolver(&job, segment_results(rules, first, count, chains, scores, finals));
        for (size_t next = 0; next < job.out.limit; next += BLOCKS * PD_BLOCK) {
            const size_t some = at_most(job.out.limit - next, BLOCKS * PD_BLOCK);
            const uint8_t *from = cells + (first + next) * size;
            const int code = pack(rules, from, some, settle, blocks);
            if (code) return code;
            if (!settle && finals != cells) memcpy(job.out.finals + next * size, from, some * size);
            admit_boards(&job, blocks, next, some, settle);
        }
        finish_resolver(&job);
    }
    return 0;
}
