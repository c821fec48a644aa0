/* Pruning by columns. A puyo never leaves its column, and a group spans neighbouring columns with
 * a puyo in each. So the count of a colour in each column bounds what that colour can still do,
 * even if each puyo `to_come` went wherever it helped most. */
#pragma once
#include "measuring.h"

PD_INLINE lanes larger(lanes a, lanes b) { return lanes_sub(lanes_add(a, b), lanes_min(a, b)); }

/* Puyos are counted from the left, and a column without any loses those short of a group.
 * `best[n]` is the highest such count with n puyos added. */
PD_APART lanes most_groups(const lanes *counts, int to_come) {
    lanes best[PD_POP];
    if (to_come >= PD_POP) { /* Enough to fill every gap. */
        lanes total = lanes_splat(to_come);
        EACH_COLUMN(c) total = lanes_add(total, counts[c]);
        return lanes_shr(total, 2);
    }
    for (int n = 0; n <= to_come; n++) best[n] = lanes_splat(n);
    for (int c = 0; c < PD_WIDTH; c++) {
        const lanes kept = lanes_or(above(counts[c], 0), lanes_splat(0x10000 - PD_POP));
        const lanes with_one_more = lanes_add(counts[c], lanes_splat(1));
        for (int n = to_come; n >= 0; n--) {
            best[n] = lanes_and(lanes_add(best[n], counts[c]), kept);
            if (n) best[n] = larger(best[n], lanes_add(best[n - 1], with_one_more));
        }
    }
    return lanes_shr(best[to_come], 2);
}

/* To clear a colour, its columns must form spans that each hold a group and have no gap.
 * `fewest[c]` is what the columns before c need. */
PD_APART lanes fewest_to_clear(const lanes *counts) {
    lanes fewest[PD_WIDTH + 1], is_gap[PD_WIDTH];
    fewest[0] = NO_LANES;
    for (int last = 0; last < PD_WIDTH; last++) {
        lanes gaps = NO_LANES, lacking = lanes_splat(PD_POP);
        is_gap[last] = lanes_xor(one_if_any(counts[last]), lanes_splat(1));
        lanes least = lanes_add(fewest[last], where(above(counts[last], 0), PD_POP));
        for (int first = last; first >= 0; first--) {
            gaps = lanes_add(gaps, is_gap[first]);
            lacking = lanes_sub(lacking, lanes_min(lacking, counts[first]));
            least = lanes_min(least, lanes_add(fewest[first], larger(gaps, lacking)));
        }
        fewest[last + 1] = least;
    }
    return fewest[PD_WIDTH];
}

/* Those of the `open` lanes that these bounds leave open. */
PD_APART lanes within_bounds(lanes open, const boards *b, const pd_goal *goal, const int *to_come) {
    const int needs_groups = goal->measure == PD_CHAIN_LENGTH || goal->measure == PD_GROUPS_IN_STEP;
    lanes groups = NO_LANES;
    for (int color = 1; color <= PD_COLORS && lanes_any(open); color++) {
        const int is_counted = needs_groups && pd_includes(goal->counted, color);
        const int is_cleared = pd_includes(goal->cleared, color);
        lanes counts[PD_WIDTH];
        if (!is_counted && !is_cleared) continue;
        find_color(counts, b, color);
        if (!to_come[color] && !lanes_any(in_any_column(counts))) continue;
        EACH_COLUMN(c) counts[c] = lanes_popcount(counts[c]);
        if (is_counted) groups = lanes_add(groups, most_groups(counts, to_come[color]));
        if (is_cleared) open = lanes_without(open, above(fewest_to_clear(counts), to_come[color]));
    }
    return needs_groups ? lanes_without(open, falls_short(groups, goal)) : open;
}
