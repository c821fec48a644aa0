/* Moves, and trials for a trigger. Every one is simulated. */
#pragma once
#include "chains.h"

#define MOST_COLUMNS PD_MAX_WIDTH
#define ACROSS(c, columns) PD_NO_UNROLL for (int c = 0; c < (columns); c++)
#include "puyo/vector/pairs.h"

/* Loads a vector of a batch, and each column's height plus one. */
PD_APART void load_sized(work *w, pd_batch batch, size_t first, lanes *sizes) {
    const grid *const g = &w->grid;
    load_grid(g, lane_of(batch.rules, batch.boards, first), PD_BLOCK);
    ACROSS(c, g->width) {
        lanes size = lanes_splat(1);
        EACH_WORD(g, k)
            size = lanes_add(size, lanes_popcount(occupied(column_at(g, k * g->stride + c))));
        sizes[c] = size;
    }
}

PD_APART void find_reach(reach *r, const pd_rules *rules, const lanes *sizes) {
    const int step = pd_death_row(rules), limits[3] = {step, step + 1, step + 2};
    find_reach_by(r, rules, rules->width, sizes, limits);
}

/* On column `c` of the `chosen` lanes, if there is room. */
PD_INLINE void drop(const work *w, int c, column colors, lanes chosen) {
    const grid *const g = &w->grid;
    lanes lower = ALL_LANES;
    EACH_WORD(g, k) {
        column *const here = g->board + k * g->stride + c;
        const lanes cells = occupied(*here);
        const lanes free = lanes_without(lanes_raised_over(cells, lower), cells);
        const lanes top = all_of(free, lowest_rows(w->rules->height, k), chosen);
        EACH_PLANE(p) here->plane[p] = or_and(here->plane[p], top, colors.plane[p]);
        lower = cells;
    }
}

/* Writes a byte for each action of `count` lanes, and returns how many each has. */
PD_APART lanes write_masks(work *w, const reach *r, const pair_lanes *pair, size_t count,
                           uint8_t *masks) {
    const int width = w->shape.width;
    lanes total = NO_LANES;
    ACROSS(c, width) PD_UNROLL for (int half = 0; half < 2; half++) {
        const lanes one = where(is_allowed(r, width, pair, 4 * c + 2 * half), 1);
        const lanes other = where(is_allowed(r, width, pair, 4 * c + 2 * half + 1), 1);
        w->pairs[2 * c + half] = lanes_or(one, lanes_shl(other, 8));
        total = lanes_add(total, lanes_add(one, other));
    }
    write_bytes(w, 4 * (size_t)width, LANE_INDEX, count, masks);
    return total;
}

static void legal(pd_batch batch, pd_pairs pairs, uint8_t *masks) {
    START_WORK(w, batch.rules);
    for (size_t first = 0; first < batch.count; first += LANES) {
        lanes sizes[PD_MAX_WIDTH];
        pair_lanes pair;
        reach r;
        load_sized(w, batch, first, sizes), find_reach(&r, batch.rules, sizes);
        load_pairs(&pair, pairs, first, batch.count - first);
        write_masks(w, &r, &pair, batch.count - first,
                    masks + first * 4 * (size_t)batch.rules->width);
    }
}

static int play_moves(pd_batch batch, pd_pairs pairs, const uint8_t *actions, void *to,
                      pd_outcomes out, uint8_t *refused) {
    const pd_rules *const rules = batch.rules;
    const int spawn = pd_spawn_column(rules), width = rules->width;
    const size_t count = batch.count, last = count - count % PD_BLOCK;
    lanes any_refused = NO_LANES;
    START_WORK(w, rules);
    if (last < count && to != batch.boards)
        memcpy(lane_of(rules, to, last), lane_of(rules, batch.boards, last),
               w->shape.rows * PD_VECTOR_BYTES);
    out.finals = NULL;
    memset(out.chains, 0, count * sizeof *out.chains);
    memset(out.scores, 0, count * sizeof *out.scores);
    for (size_t start = 0; start < count; start += PD_SEGMENT) {
        start_chains(w, pd_outcomes_from(out, rules, start), lane_of(rules, to, start));
        for (size_t first = start; first < pd_least(count, start + PD_SEGMENT); first += LANES) {
            const lanes real = in_first_lanes(count - first);
            lanes sizes[PD_MAX_WIDTH];
            pair_lanes pair;
            landing l;
            reach r;
            make_room(w);
            load_sized(w, batch, first, sizes), find_reach(&r, rules, sizes);
            load_pairs(&pair, pairs, first, count - first);
            find_landing(&l, width, load_bytes(actions + first, count - first));
            const lanes playing = lanes_and(real, can_land(&r, width, &l));
            column two[2];
            order_pair(two, &l, pair);
            ACROSS(c, width) {
                drop(w, c, two[0], lanes_and(playing, l.has_pivot[c]));
                drop(w, c, two[1], lanes_and(playing, l.has_child[c]));
            }
            store_grid(&w->grid, lane_of(rules, to, first));
            const lanes added =
                lanes_add(where(l.has_pivot[spawn], 1), where(l.has_child[spawn], 1));
            const lanes size = lanes_add(sizes[spawn], lanes_and(added, playing));
            const lanes idle = lanes_without(real, playing);
            const lanes dead = above(size, pd_death_row(rules) + 1);
            any_refused = lanes_or(any_refused, idle);
            if (refused) store_flags(refused + first, &idle, count - first);
            store_flags(out.dead + first, &dead, count - first);
            admit(w, numbered_from(first - start), playing, 0);
        }
        finish_chains(w);
    }
    return lanes_any(any_refused);
}

static int expand(pd_batch batch, pd_pairs pairs, int64_t first_parent, pd_children *out) {
    const pd_rules *const rules = batch.rules;
    const int actions = 4 * rules->width;
    size_t base = out->made - out->made % PD_BLOCK;
    START_WORK(w, rules);
    for (size_t first = 0; first < batch.count; first += LANES) {
        const size_t count = pd_least(batch.count - first, LANES), before = out->made;
        uint16_t totals[LANES], starts[LANES] = {0};
        uint8_t masks[LANES * PD_MAX_ACTIONS];
        lanes sizes[PD_MAX_WIDTH];
        pair_lanes pair;
        reach r;
        if (!first || before - base > PD_SEGMENT / 2) { /* Children are numbered in a lane. */
            if (first) finish_chains(w);
            base = before - before % PD_BLOCK;
            start_chains(w, pd_outcomes_from(out->outcomes, rules, base),
                         out->packed ? lane_of(rules, out->packed, base) : NULL);
        }
        load_sized(w, batch, first, sizes), find_reach(&r, rules, sizes);
        load_pairs(&pair, pairs, first, count);
        lanes_store(totals, write_masks(w, &r, &pair, count, masks));
        for (size_t i = 0; i < count; i++) {
            const size_t made = out->made, end = made + totals[i];
            const uint8_t *const mask = masks + i * (size_t)actions;
            uint8_t *const labels = out->actions;
            int64_t *const parents = out->parents;
            if (end > out->room) return 0;
            for (size_t at = made, action = 0; at < end; at += mask[action++])
                labels[at] = (uint8_t)action;
            for (size_t at = made; at < end; at++)
                parents[at] = first_parent + (int64_t)(first + i);
            starts[i] = (uint16_t)(made - base), out->made = end;
        }
        memset(out->outcomes.scores + before, 0, (out->made - before) * sizeof(int64_t));
        const column colors[2] = {spread_color(pair.pivot), spread_color(pair.child)};
        lanes index = lanes_load(starts);
        for (int action = 0; action < actions; action++) {
            const lanes real =
                lanes_and(is_allowed(&r, rules->width, &pair, action), in_first_lanes(count));
            const pd_drops drops = pd_drops_for(action, 0, 1);
            if (!lanes_any(real)) continue;
            make_room(w);
            load_grid(&w->grid, lane_of(rules, batch.boards, first), PD_BLOCK);
            for (int i = 0; i < 2; i++)
                drop(w, drops.columns[i], colors[drops.colors[i]], ALL_LANES);
            admit(w, index, real, 1);
            index = lanes_add(index, where(real, 1));
        }
    }
    if (batch.count) finish_chains(w);
    return 1;
}

/* A trial that pops anywhere takes a vector of indices. */
enum { TRIALS = 512 / LANES };

typedef struct {
    int64_t scores[TRIALS * LANES];
    uint16_t chains[TRIALS * LANES];
    struct {
        puyodice_trigger trigger;
        uint32_t popping;
        int64_t *ranks;
    } made[TRIALS];
    size_t count;
} trials;

PD_APART void rank_trials(work *w, trials *z) {
    finish_chains(w);
    for (size_t i = 0; i < z->count; i++)
        for (uint32_t left = z->made[i].popping; left; left &= left - 1) {
            const size_t lane = (size_t)pd_lowest_bit(left);
            puyodice_trigger found = z->made[i].trigger;
            found.score = z->scores[i * LANES + lane], found.chains = z->chains[i * LANES + lane];
            const int64_t rank = pd_trigger_rank(found);
            if (rank > z->made[i].ranks[lane]) z->made[i].ranks[lane] = rank;
        }
    memset(z->scores, 0, z->count * LANES * sizeof *z->scores);
    z->count = 0;
}

/* Returns the lanes that pop. With no `ranks`, that is all that is wanted. */
PD_APART lanes try_trigger(work *w, trials *z, const uint16_t *boards, puyodice_trigger trial,
                           lanes real, int64_t *ranks) {
    static const uint16_t BIT[32] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128,
                                     1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint16_t bytes[LANES];
    if (z->count == TRIALS) rank_trials(w, z);
    make_room(w);
    load_grid(&w->grid, boards, PD_BLOCK);
    for (int i = 0; i < trial.added; i++)
        drop(w, trial.column, all_of_color(trial.color), ALL_LANES);
    const uint32_t popping = admit(w, numbered_from(z->count * LANES), real, 0);
    z->made[z->count].trigger = trial, z->made[z->count].ranks = ranks;
    z->made[z->count].popping = ranks ? popping : 0;
    z->count += popping != 0;
    PD_UNROLL for (int i = 0; i < LANES; i++) bytes[i] = (uint16_t)(popping >> (i & ~7));
    return above(lanes_and(lanes_load(bytes), lanes_load(BIT)), 0);
}

static void find_triggers(pd_batch batch, pd_trials wanted, int64_t *ranks) {
    const pd_rules *const rules = batch.rules;
    trials z = {.count = 0};
    const pd_outcomes out = {z.chains, wanted.by_pairs ? z.scores : NULL, NULL, NULL};
    START_WORK(w, rules);
    start_chains(w, out, NULL);
    memset(ranks, 0, batch.count * sizeof *ranks);
    for (size_t first = 0; first < batch.count; first += LANES) {
        const uint16_t *const boards = lane_of(rules, batch.boards, first);
        const lanes real = in_first_lanes(batch.count - first);
        const puyodice_trigger nothing = {0, 0, 0, 0, 0};
        lanes sizes[PD_MAX_WIDTH], too_soon[2];
        reach r, later;
        load_sized(w, batch, first, sizes), find_reach(&r, rules, sizes);
        if (!wanted.by_pairs && !wanted.first && wanted.end)
            try_trigger(w, &z, boards, nothing, real, ranks + first);
        /* The two trials before the first may show that a pair comes too late. */
        for (size_t trial = wanted.first > 3 ? wanted.first - 2 : 1; trial < wanted.end; trial++) {
            const size_t stack = (trial - 1) / (size_t)wanted.most;
            const int added = (int)((trial - 1) % (size_t)wanted.most) + 1;
            const int c = (int)(stack / (size_t)rules->colors);
            const puyodice_trigger made = {0, 0, (uint16_t)added, (int8_t)c,
                                           (uint8_t)(stack % (size_t)rules->colors + 1)};
            lanes possible = lanes_without(real, above(sizes[c], rules->height - added + 1));
            if (added <= 2 || trial < wanted.first) too_soon[added % 2] = NO_LANES;
            if (wanted.by_pairs && added > 2) {
                const lanes size = sizes[c];
                sizes[c] = lanes_add(size, lanes_splat((unsigned)added - 2));
                find_reach(&later, rules, sizes), sizes[c] = size;
                possible = lanes_without(lanes_and(possible, later.open[c]), too_soon[added % 2]);
            } else if (wanted.by_pairs) {
                possible = lanes_and(possible, r.open[c]);
            }
            if (!lanes_any(possible)) continue;
            const lanes popping = try_trigger(w, &z, boards, made, possible,
                                              trial < wanted.first ? NULL : ranks + first);
            too_soon[added % 2] = lanes_or(too_soon[added % 2], popping);
        }
    }
    rank_trials(w, &z);
}
