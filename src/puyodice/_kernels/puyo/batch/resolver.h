/* Whole chains with their scores and final boards, on boards that come in a vector at a time.
 *
 * A step has two halves. `sift` finds the pops and packs the boards that have any together; only
 * those are then scored, popped and let fall. */

enum {
    SCORING = 192,
    SCORING_SPACE = SCORING + LANES /* Packing writes a whole vector. */
};

/* A vector of boards, and what travels with each. The score is in tens. */
typedef struct {
    boards boards;
    lanes index, steps, score;
} scorers;

typedef struct {
    uint16_t planes[PD_WIDTH][PD_PLANES][SCORING_SPACE];
    uint16_t index[SCORING_SPACE], steps[SCORING_SPACE], score[SCORING_SPACE];
} scoring_pool;

/* Where results go, by a board's index. The caller starts `scores` at 0. Final boards go to
 * `finals` or to `blocks`; either or both may be NULL. */
typedef struct {
    const puyodice_rules *rules;
    size_t limit; /* Boards with an index from here on are not reported. */
    uint16_t *chains;
    int64_t *scores;
    uint8_t *finals;
    pd_block *blocks;
} results;

typedef struct {
    scoring_pool live, ended;
    uint16_t popping[PD_WIDTH][SCORING_SPACE]; /* What is about to pop on the live boards. */
    crowded_steps crowded;
    results out;
    size_t living, done;
} resolver;

PD_INLINE void start_resolver(resolver *job, results out) {
    job->out = out;
    job->living = job->done = job->crowded.size = 0;
}

PD_INLINE void append_scorers(scoring_pool *to, size_t size, const scorers *r, picker pick) {
    EACH_COLUMN(c) EACH_PLANE(p)
        lanes_store_picked(to->planes[c][p] + size, r->boards.column[c].plane[p], pick);
    lanes_store_picked(to->index + size, r->index, pick);
    lanes_store_picked(to->steps + size, r->steps, pick);
    lanes_store_picked(to->score + size, r->score, pick);
}

/* Makes the last vector of a pool whole. */
PD_INLINE void pad_scorers(scoring_pool *to, size_t size) {
    EACH_COLUMN(c) EACH_PLANE(p) lanes_store(to->planes[c][p] + size, NO_LANES);
    lanes_store(to->index + size, lanes_splat(PD_NO_BOARD));
    lanes_store(to->steps + size, NO_LANES);
    lanes_store(to->score + size, NO_LANES);
}

PD_INLINE void load_planes(boards *b, const scoring_pool *from, size_t first) {
    EACH_COLUMN(c) EACH_PLANE(p) b->column[c].plane[p] = lanes_load(from->planes[c][p] + first);
}

static void report_ended(resolver *job) {
    const results out = job->out;
    const size_t done = job->done;
    scoring_pool *const ended = &job->ended;
    for (size_t i = 0; i < done; i++) {
        const size_t index = ended->index[i];
        if (index >= out.limit) continue;
        out.chains[index] = ended->steps[i];
        out.scores[index] += 10 * (int64_t)ended->score[i];
        if (!out.blocks) continue;
        EACH_COLUMN(c) EACH_PLANE(p)
            out.blocks[index / PD_BLOCK].lanes[c][p][index % PD_BLOCK] = ended->planes[c][p][i];
    }
    job->done = 0;
    if (!out.finals) return;
    pad_scorers(ended, done);
    for (size_t first = 0; first < done; first += LANES) {
        boards b;
        load_planes(&b, ended, first);
        scatter_boards(out.rules, &b, ended->index + first, out.limit, out.finals);
    }
}

/* Finds the pops in the `ready` lanes, and narrows `ready` to those that have any. They join the
 * live pool, as do the `afloat` lanes; the `reported` ones among the rest have ended. */
static void sift(resolver *job, const scorers *r, lanes *ready, uint32_t afloat,
                 uint32_t reported) {
    pops s;
    find_pops(&s, &r->boards, *ready, masks_for(job->out.rules), 0);
    const lanes seeds = in_any_column(s.seeds);
    const uint32_t running = chosen_lanes(seeds) | afloat, ended = reported & ~running;
    *ready = above(seeds, 0);
    if (running) {
        const picker pick = lanes_picker(running);
        const size_t living = job->living;
        EACH_COLUMN(c) lanes_store_picked(job->popping[c] + living, s.popped[c], pick);
        append_scorers(&job->live, living, r, pick);
        job->living = living + count_chosen(running);
    }
    if (ended) {
        const size_t done = job->done;
        append_scorers(&job->ended, done, r, lanes_picker(ended));
        job->done = done + count_chosen(ended);
    }
}

/* Scores and makes the pops of a vector of live boards, and lets them fall. A board that is still
 * afloat, where the result is not zero, sits the next step out. */
PD_INLINE lanes pop_and_fall(resolver *job, size_t first, scorers *to) {
    const row_masks masks = masks_for(job->out.rules);
    const lanes steps = lanes_load(job->live.steps + first);
    pops s;
    load_planes(&to->boards, &job->live, first);
    EACH_COLUMN(c) s.popped[c] = lanes_load(job->popping[c] + first);
    to->index = lanes_load(job->live.index + first);
    to->steps = lanes_add(steps, one_if_any(in_any_column(s.popped)));
    to->score = lanes_add(lanes_load(job->live.score + first),
                          score_step(&to->boards, s.popped, steps, to->index, &job->crowded));
    if (job->out.rules->garbage) remove_pops(&to->boards, &s, masks, 0);
    else remove_pops(&to->boards, &s, masks, 1);
    return fall(&to->boards);
}

/* Takes live boards on, a step at a time, until at most `most` are left. Each stage runs on several
 * vectors in a row, since all of them do not fit the CPU's cache of decoded code. */
static void run_down_to(resolver *job, size_t most) {
    while (job->living > most) {
        const size_t size = job->living;
        pad_scorers(&job->live, size);
        EACH_COLUMN(c) lanes_store(job->popping[c] + size, NO_LANES);
        job->living = 0;
        for (size_t start = 0; start < size; start += STAGE_VECTORS * LANES) {
            const size_t count = at_most((size - start + LANES - 1) / LANES, STAGE_VECTORS);
            scorers fallen[STAGE_VECTORS];
            lanes afloat[STAGE_VECTORS];
            PD_NO_UNROLL for (size_t i = 0; i < count; i++)
                afloat[i] = pop_and_fall(job, start + i * LANES, &fallen[i]);
            while (job->crowded.size >= LANES)
                flood_crowded(&job->crowded, job->out.scores, job->out.limit);
            if (job->done + count * LANES > SCORING) report_ended(job);
            PD_NO_UNROLL for (size_t i = 0; i < count; i++) {
                lanes ready = lanes_greater(lanes_splat(1), afloat[i]);
                sift(job, &fallen[i], &ready, chosen_lanes(afloat[i]),
                     first_lanes(size - start - i * LANES));
            }
        }
    }
}

/* For one more call of `sift`. */
PD_INLINE void make_room(resolver *job) {
    if (job->living > SCORING - LANES) run_down_to(job, SCORING - LANES);
    if (job->done > SCORING - LANES) report_ended(job);
}

static void finish_resolver(resolver *job) {
    run_down_to(job, 0);
    report_ended(job);
    while (job->crowded.size) flood_crowded(&job->crowded, job->out.scores, job->out.limit);
}

/* For new boards of which few pop: the others are left for the caller to report. Narrows `wanted`
 * to those that pop, and returns how many places they take at the end of the live pool. */
PD_INLINE size_t admit_popping(resolver *job, scorers *r, lanes index, lanes *wanted) {
    make_room(job);
    const size_t before = job->living;
    r->index = choose_first_if(index, lanes_splat(PD_NO_BOARD), *wanted);
    r->steps = r->score = NO_LANES;
    sift(job, r, wanted, 0, 0);
    return job->living - before;
}
