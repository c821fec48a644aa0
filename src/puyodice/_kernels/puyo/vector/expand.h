/* Every child of each board. All are written as they land, by copying their parent's cells; the
 * few that pop are then resolved, and written again. */
#pragma once
#include "moves.h"

enum {
    PARENTS_AT_ONCE = 1024, /* Their children are numbered in a lane. */
    PADDED_SIZE = 80        /* A copy of this size is a few whole vectors. */
};

/* A vector of parents, as scalar code reads them. */
typedef struct {
    uint8_t cells[LANES * FULL_SIZE + PADDED_SIZE];
    uint16_t actions[2][LANES]; /* A bit for each, in two halves. */
    uint16_t heights[PD_WIDTH][LANES];
} parent_lanes;

PD_INLINE void spill_parents(parent_lanes *to, const puyodice_rules *rules, const boards *b,
                             const lanes *allowed, size_t count) {
    for (int half = 0; half < 2; half++) {
        lanes bits = NO_LANES;
        PD_UNROLL for (int i = 0; i < PD_ACTIONS / 2; i++)
            bits = or_and(bits, allowed[half * PD_ACTIONS / 2 + i], lanes_splat(1u << i));
        lanes_store(to->actions[half], bits);
    }
    EACH_COLUMN(c) lanes_store(to->heights[c], lanes_popcount(occupied(b->column[c])));
    scatter_boards(rules, b, LANE_INDEX, count, to->cells);
}

/* Returns 0 if the room is too little. */
PD_INLINE int add_children(pd_children *out, const puyodice_rules *rules, const parent_lanes *from,
                           size_t lane, const uint8_t *pair, int64_t number) {
    const pd_children to = *out;
    const size_t size = pd_cells(rules);
    const int width = rules->width, death = pd_death_cell(rules);
    const uint8_t *const parent = from->cells + lane * size, pivot = pair[0], partner = pair[1];
    const uint32_t actions =
        from->actions[0][lane] | (uint32_t)from->actions[1][lane] << PD_ACTIONS / 2;
    const size_t end = to.made + pd_count_bits(actions);
    if (end > to.room) return 0;
    /* A padded copy runs into the next children's place. */
    const int padded = (to.room - end) * size >= PADDED_SIZE;
    uint8_t *child = to.outcomes.finals + to.made * size;
    lanes head[64 / sizeof(lanes)];
    int free[PD_WIDTH];
    size_t i = to.made;
    memcpy(head, parent, 64);
    EACH_COLUMN(c) free[c] = pd_cell_at(rules, c, from->heights[c][lane]);
    PD_UNROLL for (int action = 0; action < PD_ACTIONS; action++) {
        const pd_drops drops = pd_drops_for(action, pivot, partner);
        const int one = drops.columns[0], other = drops.columns[1];
        if (other < 0 || other >= PD_WIDTH || !(actions >> action & 1)) continue;
        const int first = free[one], second = one == other ? first - width : free[other];
        if (padded) {
            PD_UNROLL for (size_t v = 0; v < 64 / sizeof(lanes); v++)
                memcpy(child + v * sizeof(lanes), head + v, sizeof(lanes));
            memcpy(child + 64, parent + 64, PADDED_SIZE - 64);
        } else {
            memcpy(child, parent, size);
        }
        if (first >= 0) child[first] = (uint8_t)drops.colors[0];
        if (second >= 0) child[second] = (uint8_t)drops.colors[1];
        to.outcomes.dead[i] = first == death || second == death;
        to.parents[i] = number, to.actions[i] = (uint8_t)action;
        child += size, i++;
    }
    out->made = end;
    return 1;
}

/* `t->index` starts as each parent's first child. */
PD_INLINE void resolve_children(resolver *job, tagged *t, const lanes *allowed, pair_lanes pair,
                                uint32_t real) {
    const column colors[2] = {spread_color(pair.pivot), spread_color(pair.child)};
    t->steps = t->value = NO_LANES;
    for (int action = 0; action < PD_ACTIONS; action++) {
        const uint32_t wanted = real & lanes_set(allowed[action]);
        if (!wanted) continue;
        const undo landed = drop_pair(&t->boards, action, colors, all_rows(job->rules));
        sift_new(job, t, wanted, 0);
        take_back(landed);
        t->index = lanes_add(t->index, where(allowed[action], 1));
    }
}

static int expand(pd_batch batch, pd_pairs pairs, int64_t first_parent, pd_children *out) {
    const puyodice_rules *const rules = batch.rules;
    PD_ALIGNED resolver job;
    for (size_t start = 0; start < batch.count; start += PARENTS_AT_ONCE) {
        const size_t end = pd_least(batch.count, start + PARENTS_AT_ONCE), base = out->made;
        start_resolver(&job, rules, pd_outcomes_from(out->outcomes, rules, base), NULL);
        for (size_t first = start; first < end; first += LANES) {
            const size_t count = pd_least(end - first, LANES), before = out->made;
            uint16_t starts[LANES] = {0};
            lanes allowed[PD_ACTIONS];
            parent_lanes parents;
            pair_lanes pair;
            tagged t;
            load_boards(&t.boards, batch.boards, first);
            load_pairs(&pair, pairs, first, count);
            find_legal(allowed, rules, &t.boards, &pair);
            spill_parents(&parents, rules, &t.boards, allowed, count);
            for (size_t i = 0; i < count; i++) {
                const uint8_t *const codes = pd_pairs_from(pairs, first + i).codes;
                starts[i] = (uint16_t)(out->made - base);
                const int64_t number = first_parent + (int64_t)(first + i);
                if (!add_children(out, rules, &parents, i, codes, number)) return 0;
            }
            memset(out->outcomes.chains + before, 0, (out->made - before) * sizeof(uint16_t));
            memset(out->outcomes.scores + before, 0, (out->made - before) * sizeof(int64_t));
            t.index = lanes_load(starts);
            resolve_children(&job, &t, allowed, pair, first_lanes(count));
        }
        finish_resolver(&job);
    }
    return 1;
}
