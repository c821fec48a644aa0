/* Where new puyos would make a group of four, on boards where nothing pops yet. That spares every
 * search the additions that stay quiet, which are most. */
#pragma once
#include "placing.h"

/* The cells where some count is at least one, two and three. */
typedef struct {
    lanes one, two, three;
} at_least;

PD_INLINE at_least sum_of(at_least a, at_least b) {
    const at_least sum = {
        lanes_or(a.one, b.one),
        or_and(lanes_or(a.two, b.two), a.one, b.one),
        or_and(or_and(lanes_or(a.three, b.three), a.two, b.one), a.one, b.two),
    };
    return sum;
}

/* The size of the group of each visible cell. */
PD_INLINE void find_group_sizes(at_least *sizes, const pops *s, lanes visible) {
    lanes middles[PD_WIDTH];
    EACH_COLUMN(c) middles[c] = with_two_edges(s->edges[c]);
    EACH_COLUMN(c) {
        sizes[c].one = visible;
        sizes[c].two = with_an_edge(s->edges[c]);
        sizes[c].three = joined(middles[c], s, middles, c);
    }
}

/* The same for one colour alone. Column c is at c + 1, between two that stay empty. */
typedef struct {
    at_least sizes[PD_WIDTH + 2];
} color_groups;

PD_INLINE void find_color_groups(color_groups *of, const at_least *sizes, const boards *b,
                                 column color) {
    const at_least none = {NO_LANES, NO_LANES, NO_LANES};
    of->sizes[0] = of->sizes[PD_WIDTH + 1] = none;
    for (int c = 0; c < PD_WIDTH; c++) {
        const lanes cells = matching(sizes[c].one, b->column[c], color);
        of->sizes[c + 1].one = cells;
        of->sizes[c + 1].two = lanes_and(cells, sizes[c].two);
        of->sizes[c + 1].three = lanes_and(cells, sizes[c].three);
    }
}

PD_INLINE at_least side_contacts(const color_groups *of, int c) {
    return sum_of(of->sizes[c], of->sizes[c + 2]);
}

/* How many puyos a new one would join, in each cell of a column. Nothing lies above it, and a group
 * that is counted twice is large enough anyway. */
PD_INLINE at_least contacts(const color_groups *of, int c) {
    const at_least here = of->sizes[c + 1];
    const at_least below = {raised(here.one), raised(here.two), raised(here.three)};
    return sum_of(side_contacts(of, c), below);
}

/* The cells from which a stack of one, two or three new puyos would pop, if it is all visible. */
PD_INLINE at_least popping_stacks(const color_groups *of, int c) {
    const at_least sides = side_contacts(of, c), first = contacts(of, c);
    const lanes second = lowered(sides.one);
    const at_least stacks = {
        first.three,
        or_and(lanes_or(first.two, lowered(sides.two)), first.one, second),
        any_of(first.one, second, lowered(second)),
    };
    return stacks;
}

/* All that `may_pop` needs: the contacts of a pair's pivot and of its child, in each column. */
typedef struct {
    at_least joining[2][PD_WIDTH];
    lanes stack_of_two[PD_WIDTH], unstable, one_color;
    int any_of_one_color;
} pair_contacts;

PD_UNUSED PD_APART void find_pair_contacts(pair_contacts *of, const boards *b, const column *colors,
                                           row_masks masks) {
    at_least sizes[PD_WIDTH];
    color_groups groups;
    pops s;
    find_pops(&s, b, ALL_LANES, masks, 0);
    find_group_sizes(sizes, &s, masks.visible);
    of->unstable = in_any_column(s.seeds);
    of->one_color = matching(ALL_LANES, colors[0], colors[1]);
    of->any_of_one_color = lanes_any(of->one_color);
    for (int i = 0; i < 2; i++) {
        find_color_groups(&groups, sizes, b, colors[i]);
        for (int c = 0; c < PD_WIDTH; c++) of->joining[i][c] = contacts(&groups, c);
    }
    for (int c = 0; of->any_of_one_color && c < PD_WIDTH; c++)
        of->stack_of_two[c] = popping_stacks(&groups, c).two;
}

/* Not zero wherever something pops after the action, and seldom elsewhere. */
PD_INLINE lanes may_pop(const pair_contacts *of, const boards *b, int action) {
    const pd_drops drops = pd_drops_for(action, 0, 1);
    const int one = drops.columns[0], other = drops.columns[1];
    const at_least first = of->joining[drops.colors[0]][one];
    const at_least second = of->joining[drops.colors[1]][other];
    const lanes low = carried(occupied(b->column[one]));
    const lanes high = one == other ? raised(low) : carried(occupied(b->column[other]));
    const lanes alone = or_and(or_and(of->unstable, low, first.three), high, second.three);
    if (!of->any_of_one_color) return alone;
    if (one == other) return or_and(alone, of->one_color, lanes_and(low, of->stack_of_two[one]));
    /* Two of a colour need two more. Unless they touch each other, both must touch those. */
    const lanes touch = above(lanes_and(low, high), 0);
    const lanes either = above(or_and(lanes_and(low, first.two), high, second.two), 0);
    const lanes both = above(lanes_min(lanes_and(low, first.one), lanes_and(high, second.one)), 0);
    return or_and(alone, of->one_color, where(majority(touch, either, both), 1));
}
