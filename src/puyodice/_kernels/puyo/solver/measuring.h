/* A puzzle's goal, on a vector of boards. */
#pragma once
#include "goal.h"
#include "puyo/vector/hard.h"
#include "puyo/vector/score.h"

PD_APART void find_color(lanes *cells, const boards *b, int color) {
    EACH_COLUMN(c) cells[c] = has_color(ALL_LANES, b->column[c], color);
}

PD_APART void find_kinds(lanes *cells, const boards *b, pd_kinds kinds) {
    const lanes garbage = kinds.garbage ? ALL_LANES : NO_LANES;
    if (kinds.color > 0) find_color(cells, b, kinds.color);
    else EACH_COLUMN(c) cells[c] = kinds.color ? occupied(b->column[c]) : NO_LANES;
    EACH_COLUMN(c) cells[c] = choose_first_if(garbage, cells[c], garbage_or_hard(b->column[c]));
}

/* No lane can count as far as 2^15 - 1, so a higher count may stand at that. */
PD_INLINE int count_in_a_lane(const pd_goal *goal) {
    return goal->count < 0x7FFF ? goal->count : 0x7FFF;
}

PD_INLINE lanes falls_short(lanes value, const pd_goal *goal) {
    return lanes_greater(lanes_splat(count_in_a_lane(goal)), value);
}

/* All ones where `value` is what the goal asks for. */
PD_INLINE lanes reaches(lanes value, const pd_goal *goal) {
    const lanes enough = lanes_without(ALL_LANES, falls_short(value, goal));
    return goal->exact ? lanes_without(enough, above(value, count_in_a_lane(goal))) : enough;
}

/* Bit k is set where one of `cells` has colour k. */
PD_APART lanes colors_among(const lanes *cells, const boards *b) {
    lanes colors = NO_LANES;
    for (int color = 1; color <= PD_COLORS; color++) {
        lanes found = NO_LANES, of_color[PD_WIDTH];
        find_color(of_color, b, color);
        EACH_COLUMN(c) found = or_and(found, of_color[c], cells[c]);
        colors = lanes_or(colors, where(above(found, 0), 1 << color));
    }
    return colors;
}

/* Not zero where the groups that make up `cells` meet a goal about their number or size. */
PD_APART lanes groups_meet(const pd_goal *goal, const pops *s, lanes *cells) {
    lanes left = count_cells(cells), groups = NO_LANES, sized = NO_LANES;
    /* Fewer than eight cells can only be one group. */
    while (lanes_any(above(left, 2 * PD_POP - 1))) {
        const lanes size = take_group(s, cells);
        groups = lanes_add(groups, one_if_any(size));
        sized = or_and(sized, above(size, 0), reaches(size, goal));
        left = lanes_sub(left, size);
    }
    if (goal->measure == PD_GROUP_SIZE)
        return or_and(sized, above(left, 0), reaches(left, goal));
    return reaches(lanes_add(groups, one_if_any(left)), goal);
}

/* The tally after a step that removes `gone`. For a measure of one step, it is 1 once met. */
PD_APART lanes tally_step(const pd_goal *goal, lanes tally, const boards *b, const pops *s,
                          const lanes *gone) {
    lanes cells[PD_WIDTH], met;
    if (goal->measure == PD_COLORS_IN_TOTAL) return lanes_or(tally, colors_among(gone, b));
    find_kinds(cells, b, goal->counted);
    EACH_COLUMN(c) cells[c] = lanes_and(cells[c], gone[c]);
    if (goal->measure == PD_PUYOS_IN_TOTAL) return lanes_add(tally, count_cells(cells));
    if (goal->measure == PD_PUYOS_IN_STEP) {
        met = reaches(count_cells(cells), goal);
    } else if (goal->measure == PD_COLORS_IN_STEP) {
        met = reaches(lanes_popcount(colors_among(gone, b)), goal);
    } else {
        EACH_COLUMN(c) cells[c] = lanes_and(cells[c], s->popped[c]);
        met = groups_meet(goal, s, cells);
    }
    return or_and(tally, met, one_if_any(in_any_column(s->popped)));
}

/* All ones where a chain that ends with these steps and this tally meets the goal's measure. */
PD_INLINE lanes measure_is_met(const pd_goal *goal, lanes steps, lanes tally) {
    const lanes popped = above(steps, 0);
    switch (goal->measure) {
    case PD_NO_MEASURE: return ALL_LANES;
    case PD_CHAIN_LENGTH: return lanes_and(popped, reaches(steps, goal));
    case PD_PUYOS_IN_TOTAL: return lanes_and(popped, reaches(tally, goal));
    case PD_COLORS_IN_TOTAL: return lanes_and(popped, reaches(lanes_popcount(tally), goal));
    default: return above(tally, 0);
    }
}
