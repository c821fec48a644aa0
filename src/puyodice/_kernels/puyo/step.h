/* One chain step on a vector of boards, one board in each lane. */

#define EACH_COLUMN(c) PD_UNROLL for (int c = 0; c < PD_WIDTH; c++)

typedef struct {
    column column[PD_WIDTH];
} boards;

typedef struct {
    edges edges[PD_WIDTH];
    lanes seeds[PD_WIDTH], popped[PD_WIDTH];
} pops;

PD_INLINE void load_boards(boards *b, const pd_block *blocks, size_t first) {
    const pd_block *block = blocks + first / PD_BLOCK;
    EACH_COLUMN(c) EACH_PLANE(p)
        b->column[c].plane[p] = lanes_load(block->lanes[c][p] + first % PD_BLOCK);
}

PD_INLINE void store_boards(pd_block *blocks, size_t first, const boards *b) {
    pd_block *block = blocks + first / PD_BLOCK;
    EACH_COLUMN(c) EACH_PLANE(p)
        lanes_store(block->lanes[c][p] + first % PD_BLOCK, b->column[c].plane[p]);
}

/* `found`, and every cell of column `c` that an edge joins to one of `cells`. */
PD_INLINE lanes joined(lanes found, const pops *s, const lanes *cells, int c) {
    found = joined_vertically(found, s->edges[c], cells[c]);
    if (c > 0) found = first_or_both_others(found, s->edges[c].left, cells[c - 1]);
    if (c < PD_WIDTH - 1) found = first_or_both_others(found, s->edges[c].right, cells[c + 1]);
    return found;
}

/* Finds what pops in the `ready` lanes. Each stage trails the one before it by a column, so that
 * few vectors are live at once. */
PD_INLINE void find_pops(pops *s, const boards *b, lanes ready, row_masks masks, int plain) {
    lanes two[PD_WIDTH], three[PD_WIDTH], *const seeds = s->seeds;
    PD_UNROLL for (int c = 0; c < PD_WIDTH + 2; c++) {
        if (c < PD_WIDTH) {
            edges *e = &s->edges[c];
            lanes cells = poppable(b->column[c], masks, plain);
            int has_right = c < PD_WIDTH - 1;
            e->down = matching_below(cells, b->column[c]);
            e->up = lowered(e->down);
            e->left = c > 0 ? s->edges[c - 1].right : NO_LANES;
            e->right = has_right ? matching(cells, b->column[c], b->column[c + 1]) : NO_LANES;
            count_edges(*e, c > 0, has_right, &two[c], &three[c]);
        }
        if (c >= 1 && c <= PD_WIDTH)
            seeds[c - 1] = all_of(joined(three[c - 1], s, two, c - 1), two[c - 1], ready);
        if (c >= 2) s->popped[c - 2] = joined(seeds[c - 2], s, seeds, c - 2);
    }
}

PD_INLINE lanes in_any_column(const lanes *cells) {
    return any_of(any_of(cells[0], cells[1], cells[2]), cells[3], lanes_or(cells[4], cells[5]));
}

PD_INLINE void remove_pops(boards *b, const pops *s, row_masks masks, int plain) {
    EACH_COLUMN(c) {
        lanes gone = s->popped[c];
        if (!plain) {
            lanes beside = lanes_or(c > 0 ? s->popped[c - 1] : NO_LANES,
                                    c < PD_WIDTH - 1 ? s->popped[c + 1] : NO_LANES);
            gone = lanes_or(gone, cleared_garbage(b->column[c], gone, beside, masks));
        }
        b->column[c] = emptied(b->column[c], gone);
    }
}

/* Lets every column fall as far as most need to. Returns lanes that are not zero where a board has
 * further to fall. The columns take turns, so that the CPU can overlap their work. */
PD_INLINE lanes fall(boards *b) {
    lanes cells[PD_WIDTH], afloat = NO_LANES;
    EACH_COLUMN(c) cells[c] = occupied(b->column[c]);
    PD_UNROLL for (int i = 0; i < USUAL_FALLS; i++)
        EACH_COLUMN(c) b->column[c] = fallen_once(b->column[c], &cells[c]);
    EACH_COLUMN(c) afloat = first_two_or_third(carried(cells[c]), cells[c], afloat);
    return afloat;
}
