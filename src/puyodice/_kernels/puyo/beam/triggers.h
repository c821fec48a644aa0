/* The trigger of the highest value on each board. In the pool, a trial's index is its board's
 * number << 3 | its column. */
#pragma once
#include "features.h"
#include "puyo/vector/contacts.h"
#include "puyo/vector/pool.h"

enum { TRIALS = 256 };

typedef struct {
    pool running, ended;
    size_t running_count, ended_count;
    const pd_evaluation *how;
    uint32_t *triggers;
} trials;

static void find_groups(pops *s, const boards *b, const pd_evaluation *how, const lanes *afloat) {
    find_pops(s, b, where_zero(*afloat), masks_for(&how->rules), 0);
}

/* Pops what can pop, and lets the rest fall. Returns lanes that are not zero where a board has
 * changed. One that is still afloat only falls. */
static lanes take_step(tagged *t, const pd_evaluation *how) {
    const row_masks masks = masks_for(&how->rules);
    lanes afloat = NO_LANES;
    pops s;
    EACH_COLUMN(c) afloat = lanes_or(afloat, floating(occupied(t->boards.column[c])));
    find_groups(&s, &t->boards, how, &afloat);
    const lanes popped = in_any_column(s.popped);
    t->steps = lanes_add(t->steps, one_if_any(popped));
    if (how->has_garbage) remove_pops(&t->boards, &s, masks, 0);
    else remove_pops(&t->boards, &s, masks, 1);
    fall(&t->boards);
    return lanes_or(popped, afloat);
}

/* A trigger is worth its chain, and what that leaves behind, which may become its tail. */
static void judge_ended(trials *all) {
    const pd_evaluation *how = all->how;
    const int *weights = how->weights;
    const lanes standing = NO_LANES;
    pool *ended = &all->ended;
    pad(ended, all->ended_count);
    lanes_store(ended->value + all->ended_count, lanes_splat(PD_PLAIN_TRIGGER));
    for (size_t first = 0; first < all->ended_count; first += LANES) {
        tagged t;
        lanes links[PD_LINKS];
        surface top;
        pops s;
        load_pooled(&t, ended, first);
        find_groups(&s, &t.boards, how, &standing);
        find_surface(&top, &t.boards, how->rules.width);
        t.value = weighed(t.value, t.steps, weights[PD_CHAIN]);
        t.value = weighed(t.value, top.puyos, weights[PD_REST_PUYOS]);
        t.value = weighed(t.value, top.bumpiness, weights[PD_REST_BUMPINESS]);
        count_links(links, how, &t.boards, &s);
        t.value = all_weighed(t.value, links, weights + PD_REST_STACKED, PD_LINKS);
        lanes_store(ended->value + first, t.value);
    }
    for (size_t i = 0; i < all->ended_count; i++) {
        uint32_t *best = all->triggers + (ended->index[i] >> 3);
        const uint32_t chain_and_column = (uint32_t)ended->steps[i] << 3 | (ended->index[i] & 7u);
        const uint32_t trigger = (uint32_t)ended->value[i] << 16 | chain_and_column;
        *best = trigger > *best ? trigger : *best;
    }
    all->ended_count = 0;
}

static void run_trials(trials *all) {
    size_t going_on = 0;
    pad(&all->running, all->running_count);
    for (size_t first = 0; first < all->running_count; first += LANES) {
        tagged t;
        load_pooled(&t, &all->running, first);
        const uint32_t changed = lanes_nonzero(take_step(&t, all->how));
        const uint32_t ended = lanes_set(above(t.steps, all->how->shortest - 1)) & ~changed;
        going_on = append(&all->running, going_on, &t, changed);
        if (!ended) continue;
        all->ended_count = append(&all->ended, all->ended_count, &t, ended);
        if (all->ended_count >= TRIALS) judge_ended(all);
    }
    all->running_count = going_on;
}

/* The cells that at most `keys` puyos, dropped on the cell `bottom`, must fill to pop. */
PD_INLINE lanes cells_to_fill(at_least stacks, lanes bottom, lanes visible, int keys) {
    lanes pops_from = stacks.one, cells = bottom;
    if (keys > 1) {
        cells = lanes_or(cells, raised(lanes_without(bottom, pops_from)));
        pops_from = lanes_or(pops_from, stacks.two);
    }
    if (keys > 2) {
        cells = lanes_or(cells, lanes_shl(lanes_without(bottom, pops_from), 2));
        pops_from = lanes_or(pops_from, stacks.three);
    }
    const lanes fits = where_zero(lanes_without(cells, visible));
    return all_of(cells, fits, above(lanes_and(pops_from, bottom), 0));
}

/* The value of a trigger of one key, for where it is alone. */
PD_INLINE lanes value_of_place(const pd_evaluation *how, const surface *top, int c) {
    const int *weights = how->weights, last = how->rules.width - 1;
    const int at_wall = (c == 0 || c == last) * weights[PD_TRIGGER_AT_WALL];
    const int plain = PD_PLAIN_TRIGGER + weights[PD_KEYS] + at_wall;
    const lanes key_row = lanes_add(top->height[c], lanes_splat(1));
    lanes room = NO_LANES;
    for (int side = c - 1; side <= c + 1; side += 2)
        if (side >= 0 && side <= last)
            room = lanes_add(room, lanes_min(excess(key_row, top->height[side]), lanes_splat(2)));
    return weighed(weighed(lanes_splat(plain), top->height[c], weights[PD_TRIGGER_ROW]), room,
                   weights[PD_TRIGGER_ROOM]);
}

/* Starts every trial that pops, in the columns within reach, on boards where nothing pops yet. */
static void start_trials(trials *all, tagged *t, const pops *s, const surface *top,
                         const reach *reached) {
    const pd_evaluation *how = all->how;
    const int width = how->rules.width;
    const lanes visible = masks_for(&how->rules).visible, number = lanes_shl(t->index, 3);
    const int second_key = how->weights[PD_KEYS] + how->weights[PD_SECOND_KEY];
    const int third_key = how->weights[PD_KEYS] + how->weights[PD_THIRD_KEY];
    lanes places[PD_WIDTH];
    at_least sizes[PD_WIDTH];
    color_groups groups;
    find_group_sizes(sizes, s, visible);
    for (int c = 0; c < width; c++) places[c] = value_of_place(how, top, c);
    t->steps = NO_LANES;
    for (int color = 1; color <= how->rules.colors; color++) {
        if (!how->keys[color]) continue;
        find_color_groups(&groups, sizes, &t->boards, all_of_color(color));
        for (int c = 0; c < width; c++) {
            column *target = &t->boards.column[c];
            column before;
            copy_column(&before, target);
            const lanes bottom = lanes_and(carried(occupied(before)), reached->open[c]);
            const at_least stacks = popping_stacks(&groups, c);
            const lanes cells = cells_to_fill(stacks, bottom, visible, how->keys[color]);
            const uint32_t chosen = lanes_nonzero(cells);
            if (!chosen) continue;
            const lanes second = lanes_and(cells, raised(cells));
            const lanes third = lanes_and(second, raised(second));
            EACH_PLANE(p) if (color >> p & 1) target->plane[p] = lanes_or(before.plane[p], cells);
            t->index = lanes_or(number, lanes_splat(c));
            t->value = weighed(places[c], one_if_any(second), second_key);
            t->value = weighed(t->value, one_if_any(third), third_key);
            all->running_count = append(&all->running, all->running_count, t, chosen);
            copy_column(target, &before);
            while (all->running_count >= TRIALS) run_trials(all);
        }
    }
}
