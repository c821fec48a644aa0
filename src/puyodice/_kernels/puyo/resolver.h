/* Whole chains with their scores and final boards, on boards that come in a vector at a time. */

/* Where results go, by a board's index. The caller starts `chains` and `scores` at 0. Final boards
 * go to `finals` or to `blocks`; either or both may be NULL. */
typedef struct {
    const puyodice_rules *rules;
    size_t limit; /* Boards with an index from here on are not reported. */
    uint16_t *chains;
    int64_t *scores;
    uint8_t *finals;
    pd_block *blocks;
} results;

typedef struct {
    pool live, ended;
    crowded_steps crowded;
    results out;
    size_t living, done;
} resolver;

PD_INLINE void start_resolver(resolver *job, results out) {
    job->out = out;
    job->living = job->done = job->crowded.size = 0;
}

static void report_ended(resolver *job) {
    const results out = job->out;
    const size_t done = job->done;
    pool *const ended = &job->ended;
    for (size_t i = 0; i < done; i++) {
        const size_t index = ended->index[i];
        if (index >= out.limit) continue;
        out.chains[index] = ended->steps[i];
        out.scores[index] += 10 * (int64_t)ended->score[i];
        if (!out.blocks) continue;
        EACH_COLUMN(c) EACH_PLANE(p)
            out.blocks[index / PD_BLOCK].lanes[c][p][index % PD_BLOCK] = ended->lanes[c][p][i];
    }
    job->done = 0;
    if (!out.finals) return;
    pad_pool(ended, done, 0);
    for (size_t first = 0; first < done; first += LANES) {
        boards b;
        load_pooled(&b, ended, first);
        scatter_boards(out.rules, &b, ended->index + first, out.limit, out.finals);
    }
}

/* Pops what can pop. Of the `real` lanes, those that need another step join the live pool, and
 * the `reported` ones among the rest have ended. */
static void advance(resolver *job, runners *r, const lanes *afloat, uint32_t real,
                    uint32_t reported) {
    const row_masks masks = masks_for(job->out.rules);
    pops s;
    find_pops(&s, &r->boards, lanes_greater(lanes_splat(1), *afloat), masks, 0);
    const lanes popped = in_any_column(s.popped);
    const uint32_t running = chosen_lanes(lanes_or(popped, *afloat)) & real;
    if (running) {
        score_step(r, &s, &job->crowded);
        r->steps = lanes_add(r->steps, one_if_any(popped));
        if (job->out.rules->garbage) remove_pops(&r->boards, &s, masks, 0);
        else remove_pops(&r->boards, &s, masks, 1);
        job->living = append(&job->live, job->living, r, running, 1);
    }
    if (reported & ~running) job->done = append(&job->ended, job->done, r, reported & ~running, 1);
    if (job->done + LANES > POOL) report_ended(job);
    while (job->crowded.size >= LANES) flood_crowded(&job->crowded, job->out.scores, job->out.limit);
}

/* Takes live boards on, a step at a time, until at most `most` are left. */
static void run_down_to(resolver *job, size_t most) {
    while (job->living > most) {
        const size_t size = job->living;
        pad_pool(&job->live, size, 1);
        job->living = 0;
        for (size_t first = 0; first < size; first += LANES) {
            runners r;
            const lanes afloat = resume(&r, &job->live, first, 1);
            advance(job, &r, &afloat, first_lanes(size - first), first_lanes(size - first));
        }
    }
}

PD_INLINE void make_room(resolver *job) { run_down_to(job, POOL - LANES); }

static void finish_resolver(resolver *job) {
    run_down_to(job, 0);
    report_ended(job);
    while (job->crowded.size) flood_crowded(&job->crowded, job->out.scores, job->out.limit);
}

/* For boards of which few pop: only those join the pool, which does even their first step. Narrows
 * `wanted` to them, and returns how many places they take at the end of the pool. */
static size_t sift(resolver *job, const boards *b, const lanes *index, lanes *wanted) {
    pops s;
    make_room(job);
    find_pops(&s, b, *wanted, masks_for(job->out.rules), 0);
    const lanes seeds = in_any_column(s.seeds);
    const uint32_t popping = chosen_lanes(seeds);
    *wanted = above(seeds, 0);
    if (!popping) return 0;
    const runners r = {*b, choose_first_if(*index, lanes_splat(PD_NO_BOARD), *wanted), NO_LANES,
                       NO_LANES};
    job->living = append(&job->live, job->living, &r, popping, 1);
    return count_chosen(popping);
}
