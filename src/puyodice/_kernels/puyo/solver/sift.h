/* Which placements may pop, on boards where nothing pops yet. One pass for each colour of the pair
 * answers for all 22, so a child that stays quiet is never simulated. */

/* The empty cells where a new puyo of one colour would join at least 1, 2 and 3 others. */
typedef struct {
    lanes one[PD_WIDTH], two[PD_WIDTH], three[PD_WIDTH];
} contacts;

/* Nothing lies above a puyo that has just landed. */
PD_INLINE lanes touching(const lanes *cells, int c) {
    return any_of(left_of(cells, c), right_of(cells, c), raised(cells[c]));
}

PD_APART void find_contacts(contacts *found, const boards *b, int color, lanes visible) {
    lanes cells[PD_WIDTH], middles[PD_WIDTH], in_two[PD_WIDTH], in_three[PD_WIDTH], unused;
    pops s;
    find_color(cells, b, color);
    EACH_COLUMN(c) cells[c] = lanes_and(cells[c], visible);
    EACH_COLUMN(c) {
        edges *e = &s.edges[c];
        e->down = lanes_and(cells[c], raised(cells[c]));
        e->up = lowered(e->down);
        e->left = lanes_and(cells[c], left_of(cells, c));
        e->right = lanes_and(cells[c], right_of(cells, c));
        in_two[c] = lanes_or(any_of(e->down, e->up, e->left), e->right);
        count_edges(*e, c > 0, c < PD_WIDTH - 1, &middles[c], &unused);
    }
    EACH_COLUMN(c) in_three[c] = joined(middles[c], &s, middles, c);
    EACH_COLUMN(c) {
        const lanes left = left_of(cells, c), right = right_of(cells, c), down = raised(cells[c]);
        const lanes two_sides = most_of(left, right, down), a_two = touching(in_two, c);
        const lanes three = lanes_or(touching(in_three, c), all_of(left, right, down));
        found->one[c] = lanes_and(touching(cells, c), visible);
        found->two[c] = first_and_either_other(visible, two_sides, a_two);
        found->three[c] = lanes_and(first_or_both_others(three, two_sides, a_two), visible);
    }
}

/* Not zero wherever the drops pop, and seldom elsewhere. `of_color` is by the order of landing. */
PD_INLINE lanes may_pop(const boards *b, pd_drops drops, const contacts *const *of_color) {
    const int c = drops.columns[0], d = drops.columns[1];
    const contacts *const first = of_color[0], *const second = of_color[1];
    const lanes x = carried(occupied(b->column[c]));
    const lanes y = c == d ? raised(x) : carried(occupied(b->column[d]));
    const lanes alone = first_or_both_others(lanes_and(first->three[c], x), second->three[d], y);
    if (first != second) return alone;
    /* Two of a colour need two more. Unless they touch each other, both must touch those. */
    const lanes touch = c == d ? ALL_LANES : above(lanes_and(x, y), 0);
    const lanes either_two =
        above(first_or_both_others(lanes_and(first->two[c], x), first->two[d], y), 0);
    const lanes both_one = above(lanes_min(lanes_and(first->one[c], x),
                                           lanes_and(first->one[d], y)), 0);
    return lanes_or(alone, where(most_of(touch, either_two, both_one), 1));
}
