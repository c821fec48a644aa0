/* Where new puyos would make a group of four, on boards where nothing pops yet. That spares every
 * search the additions that stay quiet, which are most. */
#pragma once
#include "step.h"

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
                                 int color) {
    const at_least none = {NO_LANES, NO_LANES, NO_LANES};
    of->sizes[0] = of->sizes[PD_WIDTH + 1] = none;
    for (int c = 0; c < PD_WIDTH; c++) {
        const lanes cells = has_color(sizes[c].one, b->column[c], color);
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
