/* The children of the solver's nodes, one node in each lane. Quiet children are written at once;
 * the rest wait in a pool, which takes them all one chain step on at a time. */
#include "solver.h"

#include "backends/begin.h"
#ifdef LANES
#include "puyo/column.h"
#include "puyo/step.h"
#include "puyo/score.h"
#include "puyo/placing.h"
#include "puyo/hard.h"
#include "goal.h"
#include "bounds.h"
#include "sift.h"
#include "nodes.h"

/* A bit of a label in the pool, above any index. */
enum { HAS_POPPED = 0x4000 };

typedef struct {
    const puyodice_rules *rules;
    const pd_goal *goal;
    const pd_brood *brood;
    size_t wins, waiting;
    node_pool pool;
} expansion;

PD_APART lanes still_open(const expansion *x, const boards *b, lanes at_rest) {
    const lanes alive = lanes_without(at_rest, dead_boards(x->rules, b));
    return within_bounds(alive, b, x->goal, x->brood->to_come);
}

/* Judges the `ended` lanes, and writes their nodes if those are wanted. */
PD_APART void finish(expansion *x, const nodes *n, lanes ended, lanes won) {
    const pd_brood *const brood = x->brood;
    if (x->goal->cleared.color || x->goal->cleared.garbage) {
        lanes left[PD_WIDTH];
        find_kinds(left, &n->boards, x->goal->cleared);
        won = lanes_without(won, above(in_any_column(left), 0));
    }
    const lanes open = brood->children ? still_open(x, &n->boards, ended) : NO_LANES;
    const lanes verdict = lanes_or(where(won, PD_WON), where(open, PD_CHANGED));
    if (!lanes_any(verdict)) return;

    const int has_total = x->goal->measure >= PD_COLORS_IN_TOTAL;
    uint16_t verdicts[LANES];
    spilled_nodes all;
    lanes_store(verdicts, verdict);
    spill(&all, n);
    for (uint32_t chosen = lanes_nonzero(verdict); chosen; chosen &= chosen - 1) {
        const int lane = pd_lowest_bit(chosen);
        const size_t index = all.words[PD_TALLY_WORD + 1][lane] % HAS_POPPED;
        brood->verdicts[index] = verdicts[lane];
        if (verdicts[lane] == PD_WON) {
            x->wins++;
            continue;
        }
        uint8_t *const node = brood->children + index * PD_NODE_SIZE;
        PD_UNROLL for (int w = 0; w < PD_TALLY_WORD; w++) write_word(node, w, all.words[w][lane]);
        write_word(node, PD_TALLY_WORD, has_total ? all.words[PD_TALLY_WORD][lane] : 0);
        write_word(node, PD_TALLY_WORD + 1, brood->stamp);
    }
}

/* Takes every waiting node one step on. One that is still afloat sits the step out. */
PD_APART void step_pool(expansion *x) {
    const row_masks masks = masks_for(x->rules);
    const pd_goal goal = *x->goal;
    const size_t size = x->waiting;
    size_t living = 0;
    EACH_WORD(w) lanes_store(x->pool.words[w] + size, NO_LANES);
    for (size_t first = 0; first < size; first += LANES) {
        nodes n;
        pops s;
        lanes gone[PD_WIDTH];
        EACH_WORD(w) WORD(&n, w) = lanes_load(x->pool.words[w] + first);
        const lanes afloat = fall(&n.boards);
        find_pops_among_hard(&s, &n.boards, lanes_greater(lanes_splat(1), afloat), masks);
        hit_by_pops(&n.boards, &s, gone, masks, x->rules->garbage == PD_WITH_HARD);
        const lanes popped = in_any_column(s.popped), running = lanes_or(popped, afloat);
        if (goal.measure <= PD_CHAIN_LENGTH) n.tally = lanes_add(n.tally, one_if_any(popped));
        else if (lanes_any(popped)) n.tally = tally_step(x->goal, n.tally, &n.boards, &s, gone);
        EACH_COLUMN(c) n.boards.column[c] = emptied(n.boards.column[c], gone[c]);
        n.label = lanes_or(n.label, where(above(popped, 0), HAS_POPPED));

        living = enqueue(&x->pool, living, &n, lanes_nonzero(running));
        const lanes ended = lanes_without(in_first_lanes(size - first), above(running, 0));
        lanes won = ended;
        if (goal.measure != PD_NO_MEASURE)
            won = all_of(won, above(n.label, HAS_POPPED - 1), measure_is_met(&goal, n.tally));
        if (lanes_any(x->brood->children ? ended : won)) finish(x, &n, ended, won);
    }
    x->waiting = living;
}

PD_APART void expand_lanes(expansion *x, const pd_turn *turn, size_t first) {
    const pd_brood *const brood = x->brood;
    const lanes rows = all_rows(x->rules);
    const lanes visible = masks_for(x->rules).visible, real = in_first_lanes(brood->count - first);
    contacts of_pivot, of_child;
    reach reachable;
    nodes n;
    read_nodes(&n, brood->parents + first * PD_NODE_SIZE);
    for (int c = 0; c < x->rules->width; c++)
        for (int i = 0; i < turn->garbage[c]; i++) drop_puyo(&n.boards.column[c], PD_GARBAGE, rows);
    find_reach(&reachable, x->rules, &n.boards);
    find_contacts(&of_pivot, &n.boards, turn->pivot, visible);
    if (turn->child != turn->pivot) find_contacts(&of_child, &n.boards, turn->child, visible);

    for (int p = 0; p < turn->placements; p++) {
        const size_t index = (size_t)p * brood->stride + first;
        const pd_drops drops = pd_drops_for(turn->placement[p], turn->pivot, turn->child);
        const contacts *const of_color[2] = {
            drops.colors[0] == turn->pivot ? &of_pivot : &of_child,
            drops.colors[1] == turn->pivot ? &of_pivot : &of_child,
        };
        const lanes legal = lanes_and(real, can_place(&reachable, turn->placement[p]));
        const lanes unsure =
            lanes_and(legal, turn->is_first ? lanes_splat(1) : may_pop(&n.boards, drops, of_color));
        column *const one = &n.boards.column[drops.columns[0]], one_before = *one;
        column *const other = &n.boards.column[drops.columns[1]], other_before = *other;
        lanes open = NO_LANES;
        drop_puyo(one, drops.colors[0], rows);
        drop_puyo(other, drops.colors[1], rows);
        if (brood->children) {
            open = still_open(x, &n.boards, lanes_without(legal, above(unsure, 0)));
            n.label = lanes_splat(brood->stamp);
            if (lanes_any(open)) write_nodes(brood->children + index * PD_NODE_SIZE, &n);
        }
        lanes_store(brood->verdicts + index, where(open, PD_OPEN));
        if (lanes_any(unsure)) {
            n.label = numbered_from(index);
            x->waiting = enqueue(&x->pool, x->waiting, &n, lanes_nonzero(unsure));
            while (x->waiting >= POOL) step_pool(x);
        }
        *one = one_before, *other = other_before;
    }
}

static size_t expand(const puyodice_rules *rules, const pd_goal *goal, const pd_turn *turn,
                     const pd_brood *brood) {
    PD_ALIGNED expansion x;
    x.rules = rules, x.goal = goal, x.brood = brood;
    x.wins = x.waiting = 0;
    for (size_t first = 0; first < brood->count; first += LANES) expand_lanes(&x, turn, first);
    while (x.waiting) step_pool(&x);
    return x.wins;
}

const pd_solver PD_TABLE(pd_solver) = {expand};
#endif
#include "backends/end.h"
