/* One chain step where there may be hard puyos, which have code 6. */

PD_INLINE lanes garbage_or_hard(column c) { return lanes_and(c.plane[1], c.plane[2]); }

PD_INLINE lanes left_of(const lanes *cells, int c) { return c > 0 ? cells[c - 1] : NO_LANES; }
PD_INLINE lanes right_of(const lanes *cells, int c) {
    return c < PD_WIDTH - 1 ? cells[c + 1] : NO_LANES;
}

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
    EACH_COLUMN(c) {
        const lanes beside = lanes_or(left_of(popped, c), right_of(popped, c));
        gone[c] = lanes_or(popped[c], cleared_garbage(b->column[c], popped[c], beside, masks));
    }
    if (!has_hard) return;
    EACH_COLUMN(c) {
        column *const here = &b->column[c];
        const lanes hard =
            lanes_without(lanes_and(garbage_or_hard(*here), masks.visible), here->plane[0]);
        const edges hits = {raised(popped[c]), lowered(popped[c]), left_of(popped, c),
                            right_of(popped, c)};
        const lanes once = lanes_or(any_of(hits.down, hits.up, hits.left), hits.right);
        lanes twice, thrice;
        count_edges(hits, 1, 1, &twice, &thrice);
        gone[c] = first_or_both_others(gone[c], hard, twice);
        here->plane[0] = first_or_both_others(here->plane[0], hard, once);
    }
}
