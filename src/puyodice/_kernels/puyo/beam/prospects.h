/* The best trigger of each board. Only the trials that pop are made; they wait packed together,
 * and each step takes a whole vector of them on. */

enum { TRIALS = 256, TRIAL_SPACE = TRIALS + 2 * PD_BLOCK };

typedef struct {
    boards boards;
    lanes tag; /* The number of the board << 3 | the column of the trigger. */
    lanes steps, worth;
} trial_lanes;

typedef struct {
    uint16_t planes[PD_WIDTH][PD_PLANES][TRIAL_SPACE];
    uint16_t tag[TRIAL_SPACE], steps[TRIAL_SPACE], worth[TRIAL_SPACE];
} trial_list;

typedef struct {
    trial_list running, ended;
    size_t running_count, ended_count;
    const pd_outlook *outlook;
    uint32_t *triggers;
} trials;

#ifndef LANES_CAN_PICK
typedef struct {
    size_t count, lane[LANES];
} picker;

static picker lanes_picker(uint32_t chosen) {
    picker pick = {0, {0}};
    for (size_t i = 0; i < LANES; i++) pick.lane[pick.count] = i, pick.count += chosen >> i & 1;
    return pick;
}

static void store_picked(uint16_t *to, const lanes *v, const picker *pick) {
    uint16_t each[LANES];
    lanes_store(pick->count == LANES ? to : each, *v);
    for (size_t i = 0; i < pick->count % LANES; i++) to[i] = each[pick->lane[i]];
}

#define lanes_store_picked(to, v, pick) store_picked(to, &(v), &(pick))
#define count_chosen(chosen) lanes_picker(chosen).count
#endif

/* Appends the chosen lanes at `size`, and returns the new size. */
static size_t enlist(trial_list *list, size_t size, const trial_lanes *t, uint32_t chosen) {
    const picker pick = lanes_picker(chosen);
    EACH_COLUMN(c) EACH_PLANE(p)
        lanes_store_picked(list->planes[c][p] + size, t->boards.column[c].plane[p], pick);
    lanes_store_picked(list->tag + size, t->tag, pick);
    lanes_store_picked(list->steps + size, t->steps, pick);
    lanes_store_picked(list->worth + size, t->worth, pick);
    return size + count_chosen(chosen);
}

static void load_trials(trial_lanes *t, const trial_list *list, size_t first) {
    EACH_COLUMN(c) EACH_PLANE(p)
        t->boards.column[c].plane[p] = lanes_load(list->planes[c][p] + first);
    t->tag = lanes_load(list->tag + first);
    t->steps = lanes_load(list->steps + first);
    t->worth = lanes_load(list->worth + first);
}

/* Fills the last vector with empty boards, which end at once and are too short to count. */
static void pad(trial_list *list, size_t size) {
    EACH_COLUMN(c) EACH_PLANE(p) lanes_store(list->planes[c][p] + size, NO_LANES);
    lanes_store(list->tag + size, NO_LANES);
    lanes_store(list->steps + size, NO_LANES);
    lanes_store(list->worth + size, lanes_splat(PD_PLAIN_TRIGGER));
}

static void find_groups(pops *s, const boards *b, const pd_outlook *outlook, const lanes *afloat) {
    const lanes ready = lanes_greater(lanes_splat(1), *afloat);
    find_pops(s, b, ready, masks_for(&outlook->rules), 0);
}

/* Pops what can pop, and lets the rest fall. Returns lanes that are not zero where a board has
 * changed. One that is still afloat only falls. */
static lanes take_step(trial_lanes *t, const pd_outlook *outlook) {
    const row_masks masks = masks_for(&outlook->rules);
    lanes afloat = NO_LANES;
    pops s;
    EACH_COLUMN(c) afloat = lanes_or(afloat, floating(occupied(t->boards.column[c])));
    find_groups(&s, &t->boards, outlook, &afloat);
    const lanes popped = in_any_column(s.popped);
    t->steps = lanes_add(t->steps, one_if_any(popped));
    if (outlook->has_garbage) remove_pops(&t->boards, &s, masks, 0);
    else remove_pops(&t->boards, &s, masks, 1);
    fall(&t->boards);
    return lanes_or(popped, afloat);
}

/* A trigger is worth its chain, and what that leaves behind, which may become its tail. */
static void judge_ended(trials *all) {
    const pd_outlook *outlook = all->outlook;
    const int *weights = outlook->weights;
    const lanes standing = NO_LANES;
    trial_list *ended = &all->ended;
    pad(ended, all->ended_count);
    for (size_t first = 0; first < all->ended_count; first += LANES) {
        trial_lanes t;
        skyline sky;
        pops s;
        load_trials(&t, ended, first);
        find_groups(&s, &t.boards, outlook, &standing);
        find_skyline(&sky, &t.boards, outlook->rules.width);
        t.worth = weighed(t.worth, t.steps, weights[PD_CHAIN]);
        t.worth = weighed(t.worth, sky.puyos, weights[PD_REST_PUYOS]);
        t.worth = weighed(t.worth, sky.steps, weights[PD_REST_STEPS]);
        add_links(&t.worth, outlook, &t.boards, &s, weights + PD_REST_LINKS);
        lanes_store(ended->worth + first, t.worth);
    }
    for (size_t i = 0; i < all->ended_count; i++) {
        uint32_t *best = all->triggers + (ended->tag[i] >> 3);
        const uint32_t trigger =
            (uint32_t)ended->worth[i] << 16 | (uint32_t)ended->steps[i] << 3 | (ended->tag[i] & 7u);
        *best = trigger > *best ? trigger : *best;
    }
    all->ended_count = 0;
}

static void run_trials(trials *all) {
    size_t going_on = 0;
    pad(&all->running, all->running_count);
    for (size_t first = 0; first < all->running_count; first += LANES) {
        trial_lanes t;
        load_trials(&t, &all->running, first);
        const uint32_t changed = lanes_nonzero(take_step(&t, all->outlook));
        const lanes long_enough = where(above(t.steps, all->outlook->shortest - 1), 1);
        const uint32_t ended = lanes_nonzero(long_enough) & ~changed;
        going_on = enlist(&all->running, going_on, &t, changed);
        if (ended) all->ended_count = enlist(&all->ended, all->ended_count, &t, ended);
        if (all->ended_count >= TRIALS) judge_ended(all);
    }
    all->running_count = going_on;
}

/* Where a count is at least one, two and three. */
typedef struct {
    lanes one, two, three;
} tally;

PD_INLINE tally added(tally a, tally b) {
    const tally sum = {
        lanes_or(a.one, b.one),
        first_or_both_others(lanes_or(a.two, b.two), a.one, b.one),
        first_or_both_others(first_or_both_others(lanes_or(a.three, b.three), a.two, b.one), a.one,
                             b.two),
    };
    return sum;
}

/* The cells that `keys` puyos of a colour must fill to pop, from the sizes of that colour's groups
 * in three columns. A group that is counted twice is large enough anyway. */
PD_INLINE lanes cells_to_fill(const tally *sizes, lanes top, lanes visible, int keys) {
    const tally below = {raised(sizes[1].one), raised(sizes[1].two), raised(sizes[1].three)};
    const tally sides = added(sizes[0], sizes[2]), first = added(sides, below);
    const lanes next = lowered(sides.one);
    const lanes with_two =
        first_or_both_others(lanes_or(first.two, lowered(sides.two)), first.one, next);
    const lanes with_three = any_of(first.one, next, lowered(next));
    lanes pops_with = first.three, cells = top;
    if (keys > 1) {
        cells = lanes_or(cells, raised(lanes_without(cells, pops_with)));
        pops_with = lanes_or(pops_with, with_two);
    }
    if (keys > 2) {
        cells = lanes_or(cells, lanes_shl(lanes_without(top, pops_with), 2));
        pops_with = lanes_or(pops_with, with_three);
    }
    const lanes fits = lanes_greater(lanes_splat(1), lanes_without(cells, visible));
    return all_of(cells, fits, above(lanes_and(pops_with, top), 0));
}

/* The worth of a trigger for where it is alone. */
PD_INLINE lanes worth_of_place(const pd_outlook *outlook, const skyline *sky, int c) {
    const int *weights = outlook->weights, last = outlook->rules.width - 1;
    const int plain = PD_PLAIN_TRIGGER + (c == 0 || c == last) * weights[PD_TRIGGER_AT_WALL];
    const lanes key_row = lanes_add(sky->height[c], lanes_splat(1));
    lanes room = NO_LANES;
    for (int side = c - 1; side <= c + 1; side += 2)
        if (side >= 0 && side <= last)
            room = lanes_add(room, lanes_min(excess(key_row, sky->height[side]), lanes_splat(2)));
    return weighed(weighed(lanes_splat(plain), sky->height[c], weights[PD_TRIGGER_ROW]), room,
                   weights[PD_TRIGGER_ROOM]);
}

/* Starts every trial that pops, in the columns within reach, on boards where nothing pops yet. */
static void start_trials(trials *all, trial_lanes *t, const pops *s, const skyline *sky,
                         const reach *reached) {
    const pd_outlook *outlook = all->outlook;
    const int width = outlook->rules.width;
    const lanes visible = masks_for(&outlook->rules).visible, number = t->tag;
    lanes middles[PD_WIDTH], in_three[PD_WIDTH], places[PD_WIDTH];
    tally sizes[PD_WIDTH + 2];
    memset(sizes, 0, sizeof sizes);
    for (int c = 0; c < PD_WIDTH; c++) middles[c] = with_two_edges(s->edges[c]);
    for (int c = 0; c < width; c++) {
        in_three[c] = joined(middles[c], s, middles, c);
        places[c] = worth_of_place(outlook, sky, c);
    }
    t->steps = NO_LANES;
    for (int color = 1; color <= outlook->rules.colors; color++) {
        if (!outlook->keys[color]) continue;
        for (int c = 0; c < width; c++) {
            const lanes cells = has_color(visible, t->boards.column[c], color);
            sizes[c + 1].one = cells;
            sizes[c + 1].two = lanes_and(cells, with_an_edge(s->edges[c]));
            sizes[c + 1].three = lanes_and(cells, in_three[c]);
        }
        for (int c = 0; c < width; c++) {
            column *target = &t->boards.column[c];
            const column before = *target;
            const lanes top = lanes_and(carried(occupied(before)), reached->open[c]);
            const lanes cells = cells_to_fill(sizes + c, top, visible, outlook->keys[color]);
            const uint32_t chosen = lanes_nonzero(cells);
            if (!chosen) continue;
            const lanes second = lanes_and(cells, raised(cells));
            const lanes third = lanes_and(second, raised(second));
            EACH_PLANE(p) if (color >> p & 1) target->plane[p] = lanes_or(before.plane[p], cells);
            t->tag = lanes_or(number, lanes_splat(c));
            t->worth = weighed(places[c], one_if_any(second), outlook->weights[PD_SECOND_KEY]);
            t->worth = weighed(t->worth, one_if_any(third), outlook->weights[PD_THIRD_KEY]);
            all->running_count = enlist(&all->running, all->running_count, t, chosen);
            *target = before;
            while (all->running_count >= TRIALS) run_trials(all);
        }
    }
}
