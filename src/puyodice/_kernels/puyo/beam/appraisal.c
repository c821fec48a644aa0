/* The evaluation of the beam search, written once for every back end. */
#include "appraisal.h"

#include "backends/begin.h"
#ifdef LANES
#include "puyo/column.h"
#include "puyo/step.h"
#include "puyo/placing.h"
#include "worth.h"
#include "prospects.h"

/* Adds the worth of the links and the shape, and finds on the way what the trials need. */
static void add_worth(lanes *sum, const pd_outlook *outlook, const boards *b, const pops *s,
                      skyline *sky, reach *reached) {
    find_skyline(sky, b, outlook->rules.width);
    find_reach(reached, &outlook->rules, b);
    add_links(sum, outlook, b, s, outlook->weights + PD_BOARD_LINKS);
    add_shape(sum, outlook, sky, reached);
}

static void glance(const pd_outlook *outlook, const pd_block *parents, const uint16_t *inherited,
                   const uint16_t *aims, int pivot, int child,
                   uint16_t values[PD_PLACEMENTS][PD_BLOCK]) {
    const puyodice_rules *rules = &outlook->rules;
    const int spawn = pd_spawn_column(&outlook->rules);
    const lanes standing = NO_LANES;
    memset(values, 0, PD_PLACEMENTS * sizeof *values);
    for (size_t first = 0; first < PD_BLOCK; first += LANES) {
        const lanes aim = lanes_load(aims + first);
        reach by_parent, reached;
        skyline sky;
        boards b;
        pops s;
        load_boards(&b, parents, first);
        find_reach(&by_parent, rules, &b);
        for (int placement = 0; placement < 4 * rules->width; placement++) {
            const pd_drops drops = pd_drops_for(placement, pivot, child);
            const int one = drops.columns[0], other = drops.columns[1];
            const lanes legal = can_place(&by_parent, placement);
            if (!lanes_any(legal) || (pivot == child && placement % 4 >= PD_CHILD_BELOW)) continue;

            const column one_before = b.column[one], other_before = b.column[other];
            const unsigned used = 1u << one | 1u << other, beside = (used << 1 | used >> 1) & ~used;
            lanes value = lanes_load(inherited + first);
            value = weighed(value, one_if_any(lanes_and(aim, lanes_splat(used))),
                            outlook->weights[PD_ON_TRIGGER]);
            value = weighed(value, one_if_any(lanes_and(aim, lanes_splat(beside))),
                            outlook->weights[PD_BESIDE_TRIGGER]);
            drop_puyo(&b.column[one], drops.colors[0], all_rows(rules));
            drop_puyo(&b.column[other], drops.colors[1], all_rows(rules));
            find_groups(&s, &b, outlook, &standing);
            add_worth(&value, outlook, &b, &s, &sky, &reached);
            b.column[one] = one_before, b.column[other] = other_before;

            const lanes popping = above(in_any_column(s.seeds), 0);
            value = lanes_or(lanes_without(value, lanes_splat(1)), where(popping, 1));
            lanes_store(values[placement] + first,
                        all_of(value, legal, lanes_or(popping, reached.open[spawn])));
        }
    }
}

static void appraise(const pd_outlook *outlook, pd_block *blocks, size_t count, uint16_t *values,
                     uint32_t *triggers) {
    const int spawn = pd_spawn_column(&outlook->rules);
    const lanes standing = NO_LANES;
    PD_ALIGNED trials all;
    all.running_count = all.ended_count = 0;
    all.outlook = outlook, all.triggers = triggers;
    memset(triggers, 0, count * PD_BLOCK * sizeof *triggers);
    for (size_t first = 0; first < count * PD_BLOCK; first += LANES) {
        lanes value = lanes_splat(PD_PLAIN_BOARD);
        reach reached;
        uint16_t tags[LANES];
        trial_lanes t;
        skyline sky;
        pops s;
        load_boards(&t.boards, blocks, first);
        find_groups(&s, &t.boards, outlook, &standing);
        if (lanes_any(in_any_column(s.seeds))) {
            t.steps = NO_LANES;
            while (lanes_any(take_step(&t, outlook))) continue;
            store_boards(blocks, first, &t.boards);
            find_groups(&s, &t.boards, outlook, &standing);
        }
        add_worth(&value, outlook, &t.boards, &s, &sky, &reached);
        lanes_store(values + first, lanes_and(value, reached.open[spawn]));
        for (size_t i = 0; i < LANES; i++) tags[i] = (uint16_t)((first + i) << 3);
        t.tag = lanes_load(tags);
        start_trials(&all, &t, &s, &sky, &reached);
    }
    while (all.running_count) run_trials(&all);
    judge_ended(&all);
}

const pd_appraiser PD_TABLE(pd_appraiser) = {glance, appraise};
#endif
#include "backends/end.h"
