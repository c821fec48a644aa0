/* Whole chains, on boards that come in a vector at a time. Those that pop wait in a pool. */
#pragma once
#include "convert.h"

/* Points are added to `out.scores`, which the caller starts at 0. */
PD_INLINE void start_chains(work *w, pd_outcomes out, void *blocks) {
    w->out = out, w->blocks = blocks;
}

PD_APART void report_ended(work *w) {
    const pool ended = w->ended;
    const pd_outcomes out = w->out;
    const pd_rules *const rules = w->rules;
    const int row = pd_death_row(rules);
    const int slot = row / PD_WORD_ROWS * rules->width + pd_spawn_column(rules);
    const uint16_t *const spawn = ended.planes + (size_t)slot * COLUMN_PLANES * ENDED_SPACE;
    for (size_t i = 0; i < ended.size; i++) out.chains[ended.index[i]] = ended.steps[i];
    for (size_t i = 0; out.dead && i < ended.size; i++) {
        unsigned cells = 0;
        EACH_PLANE(p) cells |= spawn[(size_t)p * ENDED_SPACE + i];
        out.dead[ended.index[i]] = cells >> row % PD_WORD_ROWS & 1;
    }
    for (size_t i = 0; w->blocks && i < ended.size; i++) {
        uint16_t *to = lane_of(rules, w->blocks, ended.index[i]);
        const uint16_t *from = ended.planes + i;
        for (size_t left = w->shape.rows; left; left -= COLUMN_PLANES)
            EACH_PLANE(p) *to = *from, to += PD_BLOCK, from += ENDED_SPACE;
    }
    for (size_t at = 0; out.finals && at < ended.size; at += LANES)
        scatter(w, ended.planes + at, ENDED_SPACE, ended.index + at, ended.size - at, out.finals);
    w->ended.size = 0;
}

PD_INLINE uint16_t *append_column(uint16_t *to, size_t space, column c, picker pick) {
    EACH_PLANE(p) lanes_store_picked(to + (size_t)p * space, c.plane[p], pick);
    return to + COLUMN_PLANES * space;
}

PD_INLINE void append_labels(pool *to, lanes index, lanes steps, uint32_t chosen, picker pick) {
    lanes_store_picked(to->index + to->size, index, pick);
    lanes_store_picked(to->steps + to->size, steps, pick);
    to->size += count_chosen(chosen);
}

/* Adds the points of what is `popped`. `bonuses` are those of its groups, if they are known. */
PD_APART void score_step(work *w, lanes index, lanes steps, lanes bonuses, uint32_t popping) {
    enum { LAST_POWER = 23, MOST_BONUS = 999 };
    const grid own = w->grid, *const g = &own;
    lanes puyos = NO_LANES, colors = NO_LANES;
    uint16_t indices[LANES], counts[LANES], factors[LANES];
    EACH_SLOT(g, i) puyos = lanes_add(puyos, lanes_popcount(g->popped[i]));
    for (int color = 1; color <= w->rules->colors; color++) {
        const column wanted = all_of_color(color);
        lanes seen = NO_LANES;
        EACH_SLOT(g, i) seen = lanes_or(seen, matching(g->popped[i], column_at(g, i), wanted));
        colors = lanes_add(colors, one_if_any(folded(seen)));
    }
    if (g->pop <= 6) {
        /* As in vector/groups.h, the counts tell the groups of most steps. */
        const lanes spare = lanes_sub(puyos, lanes_mul(colors, lanes_splat((unsigned)g->pop)));
        const lanes several = or_and(above(spare, g->pop - 1), above(spare, 1), above(colors, 1));
        bonuses = lanes_without(group_bonus(lanes_add(spare, lanes_splat(PD_POP))), several);
        if (lanes_any(several)) {
            /* Only groups that are larger than they need be have a bonus. */
            if (g->pop <= 3) seed_small_groups(g, g->pop + 1, several);
            else seed_large_groups(g, g->pop + 1, several);
            spread(g, g->popped, g->seeds);
            bonuses = lanes_add(bonuses, size_groups(g));
        }
    }
    bonuses = lanes_add(bonuses, chain_power(lanes_min(steps, lanes_splat(LAST_POWER))));
    bonuses = lanes_min(lanes_add(bonuses, color_bonus(colors)), lanes_splat(MOST_BONUS));
    const picker pick = lanes_picker(popping);
    lanes_store_picked(indices, index, pick), lanes_store_picked(counts, puyos, pick);
    lanes_store_picked(factors, lanes_or(bonuses, where(where_zero(bonuses), 1)), pick);
    for (size_t i = 0, count = count_chosen(popping); i < count; i++)
        w->out.scores[indices[i]] += 10 * counts[i] * factors[i];
}

/* Takes the `real` boards of the grid a step on, into the pool. Those that are `afloat` sit it out.
 * Those that have ended are reported if `all_count`. Returns those that pop. */
PD_APART uint32_t advance(work *w, lanes index, lanes steps, lanes real, lanes afloat,
                          int all_count) {
    const grid own = w->grid, *const g = &own;
    lanes bonuses = NO_LANES;
    const lanes pops = one_if_any(folded(find_seeds(g, lanes_without(real, afloat), &bonuses)));
    const uint32_t popping = lanes_nonzero(pops), present = lanes_set(real);
    const uint32_t running = present & lanes_going_on(or_and(pops, afloat, lanes_splat(1)));
    const uint32_t ended = all_count ? present & ~running : 0;
    if (ended) {
        const picker pick = lanes_picker(ended);
        uint16_t *to = w->ended.planes + w->ended.size;
        if (w->out.finals || w->blocks)
            EACH_SLOT(g, i) to = append_column(to, ENDED_SPACE, column_at(g, i), pick);
        append_labels(&w->ended, index, steps, ended, pick);
    }
    if (running) {
        const picker pick = lanes_picker(running);
        uint16_t *to = w->live.planes + w->live.size;
        if (g->plain && !w->out.scores) {
            EACH_SLOT(g, i) {
                const lanes popped = joined_at(g, g->seeds[i], g->seeds, i);
                to = append_column(to, LIVE_SPACE, emptied(column_at(g, i), popped), pick);
            }
        } else {
            spread(g, g->popped, g->seeds);
            EACH_WORD(g, k) SLOTS_OF(g, k, i)
                to = append_column(to, LIVE_SPACE, after_pops(g, k, i), pick);
            if (w->out.scores && popping) score_step(w, index, steps, bonuses, popping);
        }
        append_labels(&w->live, index, lanes_add(steps, pops), running, pick);
    }
    if (w->ended.size >= PD_ENDED) report_ended(w);
    return popping;
}

/* Takes the pool on until at most `most` boards are left in it. The grid is lost. */
PD_APART void run_down_to(work *w, size_t most) {
    const grid own = w->grid, *const g = &own;
    while (w->live.size > most) {
        const pool live = w->live;
        size_t waiting = 0;
        w->live.size = most ? live.size % LANES : 0; /* Those wait until they fill a vector. */
        for (size_t at = w->live.size; at < live.size; at += LANES) {
            const lanes real = in_first_lanes(live.size - at);
            const lanes loose = load_fallen(g, live.planes + at, LIVE_SPACE, w->falls);
            const lanes afloat = lanes_without(real, where_none(loose));
            waiting += count_chosen(lanes_set(afloat));
            advance(w, lanes_load(live.index + at), lanes_load(live.steps + at), real, afloat, 1);
        }
        /* One more fall costs a fraction of a step that is sat out. */
        if (6 * waiting > live.size) w->falls += w->falls < PD_WORD_ROWS;
        else if (64 * waiting < live.size && most) w->falls -= w->falls > USUAL_FALLS;
    }
}

/* For one more vector, before it is put in the grid. */
PD_INLINE void make_room(work *w) {
    if (w->live.size > PD_POOLED - LANES) run_down_to(w, PD_POOLED - LANES);
}

/* `advance` for boards whose chains have yet to start. */
PD_INLINE uint32_t admit(work *w, lanes index, lanes real, int all_count) {
    return advance(w, index, NO_LANES, real, NO_LANES, all_count);
}

PD_INLINE void finish_chains(work *w) { run_down_to(w, 0), report_ended(w); }

/* The boards are `blocks` or, if that is NULL, `cells`. With scores but no `finals`, the blocks
 * take the final boards. */
PD_APART int resolve_any(const pd_rules *rules, void *blocks, const uint8_t *cells, size_t count,
                         int settle, pd_outcomes out) {
    START_WORK(w, rules);
    for (size_t start = 0; start < count && !fault_code(rules, &w->seen); start += PD_SEGMENT) {
        const size_t end = pd_least(count, start + PD_SEGMENT);
        const int is_in_place = blocks && out.scores && !out.finals;
        start_chains(w, pd_outcomes_from(out, rules, start),
                     is_in_place ? lane_of(rules, blocks, start) : NULL);
        memset(out.chains + start, 0, (end - start) * sizeof *out.chains);
        if (out.scores) memset(out.scores + start, 0, (end - start) * sizeof *out.scores);
        for (size_t first = start; first < end; first += LANES) {
            make_room(w);
            if (blocks) load_grid(&w->grid, lane_of(rules, blocks, first), PD_BLOCK);
            else gather(w, cells + first * pd_cells(rules), count - first, settle);
            for (size_t at = 0; out.finals && at < LANES * pd_cells(rules); at += 64)
                PD_PREFETCH((uintptr_t)out.finals + first * pd_cells(rules) + at);
            admit(w, numbered_from(first - start), in_first_lanes(end - first), out.finals != NULL);
        }
        finish_chains(w);
    }
    return fault_code(rules, &w->seen);
}

static void resolve(pd_batch batch, pd_outcomes out) {
    resolve_any(batch.rules, batch.boards, NULL, batch.count, 0, out);
}

static void resolve_in_place(pd_batch batch, pd_outcomes out) {
    out.finals = NULL;
    resolve(batch, out);
}

static int resolve_cells(const pd_rules *rules, const uint8_t *cells, size_t count, int settle,
                         pd_outcomes out) {
    return resolve_any(rules, NULL, cells, count, settle, out);
}
