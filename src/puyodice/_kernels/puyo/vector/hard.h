/* One chain step where there may be hard puyos, which have code 6. */
#pragma once
#include "step.h"

PD_INLINE lanes garbage_or_hard(column c) { return lanes_and(c.plane[1], c.plane[2]); }

PD_INLINE void find_pops_among_hard(pops *s, const boards *b, lanes ready, row_masks masks) {
    boards softened = *b;
    EACH_COLUMN(c) {
        column *const here = &softened.column[c];
        here->plane[0] = lanes_or(here->plane[0], garbage_or_hard(*here));
    }
    find_pops(s, &softened, ready, masks, 0);
}

/* Finds all that is `gone` with the pops, for the caller to empty. That includes hard puyos with
 * two neighbours that pop; those with one become garbage here. */
PD_INLINE void hit_by_pops(boards *b, const pops *s, lanes *gone, row_masks masks, int has_hard) {
    const lanes *const popped = s->popped;
    EACH_COLUMN(c) gone[c] = gone_with(popped, b, c, masks);
    if (!has_hard) return;
    EACH_COLUMN(c) {
        column *const here = &b->column[c];
        const lanes hard =
            lanes_without(lanes_and(garbage_or_hard(*here), masks.visible), here->plane[0]);
        const edges hits = {raised(popped[c]), lowered(popped[c]), left_of(popped, c),
                            right_of(popped, c)};
        gone[c] = or_and(gone[c], hard, with_two_edges(hits));
        here->plane[0] = or_and(here->plane[0], hard, with_an_edge(hits));
    }
}
