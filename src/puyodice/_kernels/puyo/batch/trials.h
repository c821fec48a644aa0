/* Many additions to each board, of which few pop. */

static void resolve_children(const puyodice_rules *rules, const pd_block *parents, size_t count,
                             const uint8_t *pairs, size_t pair_stride, const uint16_t *starts,
                             size_t made, uint16_t *chains, int64_t *scores, uint8_t *finals) {
    const results out = {rules, made, chains, scores, finals, NULL};
    const lanes rows = all_rows(rules);
    PD_ALIGNED resolver job;
    start_resolver(&job, out);
    for (size_t first = 0; first < count; first += LANES) {
        lanes allowed[PUYODICE_FIELD_PLACEMENTS], next = lanes_load(starts + first);
        pair_lanes pair;
        scorers r;
        find_legal(allowed, rules, parents, first, count, pairs, pair_stride);
        load_boards(&r.boards, parents, first);
        load_pairs(&pair, pairs, pair_stride, first, count - first);
        const column colors[2] = {spread_color(pair.pivot), spread_color(pair.child)};
        const lanes real = in_first_lanes(count - first);
        for (int action = 0; action < PUYODICE_FIELD_PLACEMENTS; action++) {
            lanes wanted = lanes_and(allowed[action], real);
            if (!lanes_any(wanted)) continue;
            const pd_drops drops = pd_drops_for(action, 0, 1);
            column *one = &r.boards.column[drops.columns[0]], one_before = *one;
            column *other = &r.boards.column[drops.columns[1]], other_before = *other;
            const lanes index = next;
            next = lanes_add(next, where(wanted, 1));
            drop_each(one, colors[drops.colors[0]], rows);
            drop_each(other, colors[drops.colors[1]], rows);
            admit_popping(&job, &r, index, &wanted);
            *one = one_before, *other = other_before;
        }
    }
    finish_resolver(&job);
}

/* Additions that pop, numbered as they join the pool. */
enum { TRIALS = 384 };

typedef struct {
    resolver job;
    int64_t scores[TRIALS];
    uint16_t chains[TRIALS];
    struct {
        uint16_t board;
        uint8_t added, column, color;
    } tried[TRIALS];
    size_t made;
} trigger_trials;

static void start_trials(trigger_trials *t, const puyodice_rules *rules) {
    const results out = {rules, TRIALS, t->chains, t->scores, NULL, NULL};
    start_resolver(&t->job, out);
    t->made = 0;
}

/* Resolves the trials, and keeps the best of each board. */
static void rank_trials(trigger_trials *t, int64_t *ranks) {
    finish_resolver(&t->job);
    for (size_t i = 0; i < t->made; i++) {
        const puyodice_trigger found = {t->scores[i], t->chains[i], t->tried[i].added,
                                        (int8_t)t->tried[i].column, t->tried[i].color};
        const int64_t rank = pd_trigger_rank(found), best = ranks[t->tried[i].board];
        ranks[t->tried[i].board] = rank > best ? rank : best;
    }
    t->made = 0;
}

/* Gives a number of its own to each of the last `count` boards in the pool. */
PD_INLINE void number_trials(trigger_trials *t, size_t count, int added, int at, int color) {
    uint16_t *index = t->job.live.index + t->job.living;
    while (count--) {
        if (*--index == PD_NO_BOARD) continue;
        t->tried[t->made].board = *index;
        t->tried[t->made].added = (uint8_t)added;
        t->tried[t->made].column = (uint8_t)at;
        t->tried[t->made].color = (uint8_t)color;
        t->scores[t->made] = 0;
        *index = (uint16_t)t->made++;
    }
}

/* Tries each colour in one column. The last two puyos come as a pair: the column must be in reach
 * before they do, and nothing may have popped by then. */
static void try_column(trigger_trials *t, scorers *trial, size_t first, const lanes *open,
                       int at, int most, int64_t *ranks) {
    const puyodice_rules *rules = t->job.out.rules;
    boards *const b = &trial->boards;
    const column before = b->column[at];
    lanes possible[PD_HEIGHT + 1], popped[PD_HEIGHT + 1], in_reach = *open;
    for (int added = 1; added <= most; added++) {
        if (added > 2) {
            reach r;
            drop_puyo(&b->column[at], 1, all_rows(rules));
            find_reach(&r, rules, b);
            in_reach = lanes_and(in_reach, r.open[at]);
        }
        possible[added] = lanes_without(in_reach, at_least_high(before, rules->height - added + 1));
    }
    for (int color = 1; color <= rules->colors; color++) {
        lanes quiet = ALL_LANES;
        b->column[at] = before;
        for (int added = 1; added <= most; added++) {
            if (added > 2) quiet = lanes_without(quiet, popped[added - 2]);
            popped[added] = lanes_and(possible[added], quiet);
            if (!lanes_any(popped[added])) break;
            if (t->made + LANES > TRIALS) rank_trials(t, ranks);
            drop_puyo(&b->column[at], color, all_rows(rules));
            const size_t some = admit_popping(&t->job, trial, numbered_from(first), &popped[added]);
            number_trials(t, some, added, at, color);
        }
    }
    b->column[at] = before;
}

/* `most` is at most the height. */
static void find_triggers(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                          int most, int64_t *ranks) {
    PD_ALIGNED trigger_trials t;
    start_trials(&t, rules);
    for (size_t start = 0; start < count; start += PD_SEGMENT) {
        const size_t size = at_most(count - start, PD_SEGMENT);
        memset(ranks + start, 0, size * sizeof *ranks);
        for (size_t first = 0; first < size; first += LANES) {
            scorers trial;
            reach r;
            load_boards(&trial.boards, blocks, start + first);
            find_reach(&r, rules, &trial.boards);
            for (int at = 0; at < rules->width; at++) {
                const lanes open = lanes_and(r.open[at], in_first_lanes(size - first));
                try_column(&t, &trial, first, &open, at, most, ranks + start);
            }
        }
        rank_trials(&t, ranks + start);
    }
}
