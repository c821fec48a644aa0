/* The rules for one column in each lane. docs/development/architecture.md proves the pop rule. */
#pragma once
#include "block.h"

typedef struct {
    lanes plane[COLUMN_PLANES];
} column;

/* Set where a cell and its neighbour on that side are visible puyos of one colour. */
typedef struct {
    lanes down, up, left, right;
} edges;

/* The rows that can pop, and the rows whose garbage can go. */
typedef struct {
    lanes visible, clearable;
} row_masks;

/* Without garbage or hidden rows, a step is shorter. Callers pass this on as a constant. */
PD_INLINE int is_plain(const pd_rules *rules) { return !rules->garbage && !rules->hidden; }

PD_INLINE row_masks masks_for(const pd_rules *rules) {
    row_masks masks;
    masks.visible = lanes_splat((1u << (rules->height - rules->hidden)) - 1);
    masks.clearable = rules->clear_hidden_garbage ? ALL_LANES : masks.visible;
    return masks;
}

/* GCC copies a struct in halves of vectors, and a load of a whole one then waits for both. */
PD_INLINE void copy_column(column *to, const column *from) {
    EACH_PLANE(p) to->plane[p] = from->plane[p];
}

PD_INLINE lanes occupied(column c) {
    const lanes three = any_of(c.plane[0], c.plane[1], c.plane[2]);
    return COLUMN_PLANES == 3 ? three : lanes_or(three, c.plane[COLUMN_PLANES - 1]);
}

PD_INLINE lanes garbage_in(column c) {
    const lanes three = all_of(c.plane[0], c.plane[1], c.plane[2]);
    return COLUMN_PLANES == 3 ? three : lanes_and(three, c.plane[COLUMN_PLANES - 1]);
}

PD_INLINE lanes poppable(column c, row_masks masks, int plain) {
    if (plain) return occupied(c);
    const lanes three = some_but_not_all(c.plane[0], c.plane[1], c.plane[2]);
    if (COLUMN_PLANES == 3) return lanes_and(three, masks.visible);
    return and_either(masks.visible, three, lanes_xor(c.plane[0], c.plane[COLUMN_PLANES - 1]));
}

/* Those of `cells` that are the same in both columns. */
PD_INLINE lanes matching(lanes cells, column a, column b) {
    EACH_PLANE(p) cells = first_where_others_equal(cells, a.plane[p], b.plane[p]);
    return cells;
}

PD_INLINE lanes matching_below(lanes cells, column c) {
    EACH_PLANE(p) cells = third_where_others_equal(raised(c.plane[p]), c.plane[p], cells);
    return cells;
}

PD_INLINE column all_of_color(int color) {
    column c;
    EACH_PLANE(p) c.plane[p] = lanes_splat(color >> p & 1 ? 0xFFFF : 0);
    return c;
}

PD_INLINE lanes has_color(lanes cells, column c, int color) {
    return matching(cells, c, all_of_color(color));
}

PD_INLINE column emptied(column c, lanes cells) {
    EACH_PLANE(p) c.plane[p] = lanes_without(c.plane[p], cells);
    return c;
}

/* The garbage that goes with `popped`; `beside` is what pops in the columns on either side. */
PD_INLINE lanes cleared_garbage(column c, lanes popped, lanes beside, row_masks masks) {
    return all_of(garbage_in(c), any_of(raised(popped), lowered(popped), beside), masks.clearable);
}

/* Adding one carries through the cells that stand on the floor, and clears them. */
PD_INLINE lanes carried(lanes cells) { return lanes_add(cells, lanes_splat(1)); }
PD_INLINE lanes floating(lanes cells) { return lanes_and(cells, carried(cells)); }

#ifdef lanes_shr_each
enum { USUAL_FALLS = 2 };

/* Closes the lowest run of holes. `upper` is all ones from its first hole up; adding that to the
 * cells borrows through the run, and wraps. */
PD_INLINE column fallen_once(column c, lanes *cells) {
    lanes upper = first_or_not_second(carried(*cells), *cells, ALL_LANES);
    lanes distance = lanes_popcount(lanes_without(lanes_add(*cells, upper), *cells));
    EACH_PLANE(p)
        c.plane[p] = choose_first_if(lanes_shr_each(c.plane[p], distance), c.plane[p], upper);
    *cells = occupied(c);
    return c;
}
#else
enum { USUAL_FALLS = 4 };

/* Closes the lowest hole: the mean of a plane and its standing part halves only what floats. */
PD_INLINE column fallen_once(column c, lanes *cells) {
    lanes standing = lanes_without(*cells, carried(*cells));
    EACH_PLANE(p) c.plane[p] = lanes_mean(c.plane[p], lanes_and(c.plane[p], standing));
    *cells = lanes_mean(*cells, standing);
    return c;
}
#endif

/* So many `falls`, a constant, run between two tests. */
PD_INLINE column settled_by(column c, int falls) {
    lanes cells = occupied(c);
    do {
        PD_UNROLL for (int i = 0; i < falls; i++) c = fallen_once(c, &cells);
    } while (lanes_any(floating(cells)));
    return c;
}

PD_INLINE column settled(column c) { return settled_by(c, USUAL_FALLS); }

/* A side's edges are left out, at no cost, where `has_left` or `has_right` is a constant 0. */
PD_INLINE void count_edges(edges e, int has_left, int has_right, lanes *two, lanes *three) {
    lanes side = has_left ? e.left : e.right;
    if (has_left && has_right) {
        lanes ones = parity(e.left, e.right, e.down), twos = majority(e.left, e.right, e.down);
        *two = or_and(twos, ones, e.up);
        *three = and_either(twos, ones, e.up);
    } else {
        *two = majority(e.down, e.up, side);
        *three = all_of(e.down, e.up, side);
    }
}

PD_INLINE lanes with_an_edge(edges e) { return lanes_or(any_of(e.left, e.right, e.down), e.up); }

PD_INLINE lanes with_two_edges(edges e) {
    lanes two, three;
    count_edges(e, 1, 1, &two, &three);
    return two;
}

/* `found`, and every cell that an edge joins to one of `cells` in the same column. */
PD_INLINE lanes joined_vertically(lanes found, edges e, lanes cells) {
    found = and_or(raised(cells), e.down, found);
    return and_or(lowered(cells), e.up, found);
}

/* The edges whose other end is one of the cells `around`, which has each side's neighbours. */
PD_INLINE edges edges_to(edges e, edges around) {
    const edges to = {lanes_and(e.down, around.down), lanes_and(e.up, around.up),
                      lanes_and(e.left, around.left), lanes_and(e.right, around.right)};
    return to;
}

/* The rules for five and six need this done to the `right` edges: the top edge of each square of
 * four goes, which parts no group. `right_below` has the uncut edges of the cells below. */
PD_INLINE lanes cut_squares(lanes right, lanes down, lanes right_below) {
    return lanes_without(right, lanes_and(down, right_below));
}

PD_INLINE lanes with_four_edges(edges e) {
    return lanes_and(all_of(e.left, e.right, e.down), e.up);
}

/* Every cell of a group of five or more is within two edges of one of these. `inner` has those of
 * the edges that lead to a cell with two or more. */
PD_INLINE lanes seeds_of_five(edges e, edges inner) {
    lanes two, three;
    count_edges(e, 1, 1, &two, &three);
    return or_and(lanes_or(with_two_edges(inner), with_four_edges(e)), three, with_an_edge(inner));
}

/* The same for six, together with every one of the `hubs` that is joined to another. */
PD_INLINE lanes seeds_of_six(edges e, edges inner, lanes *hubs) {
    const lanes between = with_two_edges(inner);
    lanes two, three;
    count_edges(e, 1, 1, &two, &three);
    *hubs = lanes_or(between, three);
    return or_and(lanes_and(three, between), with_four_edges(e), with_an_edge(inner));
}

/* One cell of each group of just four, once squares are cut: the middle of a star, or one of the
 * two middles of a path. `small` has the cells of several edges that are no seeds of five. */
PD_INLINE lanes one_of_each_four(edges e, lanes three, lanes small, lanes small_left) {
    return lanes_and(small, or_and(or_and(three, e.down, raised(small)), e.left, small_left));
}

PD_INLINE lanes lowest_bit(lanes bits) {
    return lanes_without(bits, lanes_sub(bits, one_if_any(bits)));
}

/* Adds what is `popped` of each colour. Codes 6 and 7 never pop, so two planes tell most. */
PD_INLINE void see_colors(lanes *seen, column c, lanes popped) {
    const lanes odd = lanes_and(popped, c.plane[0]), even = lanes_without(popped, c.plane[0]);
    seen[0] = lanes_or(seen[0], lanes_without(odd, lanes_or(c.plane[1], c.plane[2])));
    seen[1] = or_and(seen[1], even, c.plane[1]);
    seen[2] = or_and(seen[2], odd, c.plane[1]);
    seen[3] = or_and(seen[3], even, c.plane[2]);
    seen[4] = or_and(seen[4], odd, c.plane[2]);
}
