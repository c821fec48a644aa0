/* The chain of one board alone: its columns lie side by side in the lanes of a single piece. */
#pragma once
#include "column.h"

#ifndef lanes_load_field
#define lanes_load_field(from) lanes_load_pieces((const uint8_t *)(from), 0)
#define lanes_store_field lanes_store_piece
#endif

/* Fields come from outside: stray bits are dropped, so that no addition overflows a lane. */
PD_INLINE column load_field(const puyodice_field *field) {
    column board;
    EACH_PLANE(p) board.plane[p] = where(lanes_load_field(field->planes[p]), (1 << PD_HEIGHT) - 1);
    return board;
}

PD_INLINE lanes joined_in_field(lanes found, edges e, lanes cells) {
    lanes sideways = lanes_and(e.left, lanes_from_left(cells));
    sideways = or_and(sideways, e.right, lanes_from_right(cells));
    return lanes_or(joined_vertically(found, e, cells), sideways);
}

PD_INLINE edges edges_among(lanes cells, column board) {
    column next;
    EACH_PLANE(p) next.plane[p] = lanes_from_right(board.plane[p]);
    const lanes down = matching_below(cells, board), right = matching(cells, board, next);
    const edges e = {down, lowered(down), lanes_from_left(right), right};
    return e;
}

/* Fills in the edges and the seeds. Returns whether anything pops. */
PD_INLINE int find_seeds(column board, row_masks masks, int plain, edges *e, lanes *seeds) {
    lanes two, three;
    *e = edges_among(poppable(board, masks, plain), board);
    count_edges(*e, 1, 1, &two, &three);
    *seeds = lanes_and(two, joined_in_field(three, *e, two));
    return lanes_any(*seeds);
}

/* What pops, and the garbage that goes with it. */
PD_INLINE lanes gone_in_field(column board, lanes popped, row_masks masks) {
    const lanes beside = lanes_or(lanes_from_left(popped), lanes_from_right(popped));
    return lanes_or(popped, cleared_garbage(board, popped, beside, masks));
}

PD_INLINE column after_pop(column board, lanes popped, row_masks masks, int plain) {
    if (!plain) popped = gone_in_field(board, popped, masks);
#ifdef lanes_squeezed
    const lanes kept = lanes_without(occupied(board), popped);
    EACH_PLANE(p) board.plane[p] = lanes_squeezed(board.plane[p], kept);
    return board;
#else
    return settled(emptied(board, popped));
#endif
}

PD_INLINE int find_popped(column board, row_masks masks, int plain, lanes *popped) {
    edges e;
    if (!find_seeds(board, masks, plain, &e, popped)) return 0;
    *popped = joined_in_field(*popped, e, *popped);
    return 1;
}

/* This and `resolve_field` start from a first step that is known. */
PD_INLINE int count_field_chains(const pd_rules *rules, column board, lanes popped, int plain) {
    const row_masks masks = masks_for(rules);
    int steps = 0;
    do board = after_pop(board, popped, masks, plain), steps++;
    while (find_popped(board, masks, plain, &popped));
    return steps;
}

#ifndef lanes_count_field
PD_INLINE int lanes_count_field(lanes cells) {
    uint16_t piece[8];
    int sum = 0;
    lanes_store_field(piece, lanes_popcount(cells), 0);
    PD_UNROLL for (int i = 0; i < 8; i++) sum += piece[i];
    return sum;
}
#endif

/* The lowest cell of the leftmost column that has any. */
PD_INLINE lanes first_cell(lanes cells) {
    lanes to_the_left = cells;
    EACH_COLUMN(c) to_the_left = lanes_or(to_the_left, lanes_from_left(to_the_left));
    return lanes_without(lowest_bit(cells), above(lanes_from_left(to_the_left), 0));
}

/* These two are as in bonus.h, for one number. */
PD_INLINE int power_after(int steps) { return steps < 3 ? 8 * steps : 32 * steps - 64; }

PD_INLINE int bonus_of_group(int size) {
    static const uint8_t BONUS[12] = {0, 0, 0, 0, 0, 2, 3, 4, 5, 6, 7, 10};
    return BONUS[size < 11 ? size : 11];
}

PD_UNUSED PD_APART int flood_field_groups(const column *board, const lanes *popped) {
    const edges e = edges_among(*popped, *board);
    lanes left = *popped;
    int bonuses = 0;
    while (lanes_any(left)) {
        lanes group = first_cell(left), before;
        do {
            before = joined_in_field(group, e, group);
            group = joined_in_field(before, e, before);
        } while (lanes_any(lanes_xor(group, before)));
        bonuses += bonus_of_group(lanes_count_field(group));
        left = lanes_without(left, group);
    }
    return bonuses;
}

/* Cuts the squares of popped groups, and gives one cell of each group of four. */
PD_INLINE lanes marks_of_fours(edges *e) {
    lanes two, three;
    e->right = cut_squares(e->right, e->down, raised(e->right));
    e->left = lanes_from_left(e->right);
    count_edges(*e, 1, 1, &two, &three);
    const edges around = {raised(two), lowered(two), lanes_from_left(two), lanes_from_right(two)};
    const lanes small = lanes_without(two, seeds_of_five(*e, edges_to(*e, around)));
    return one_of_each_four(*e, three, small, lanes_from_left(small));
}

/* For the colours and the groups, by the counts that groups.h explains. */
PD_INLINE int bonus_of_several(column board, lanes popped, int puyos) {
    static const uint8_t FOR_COLORS[PD_COLORS + 1] = {0, 0, 3, 6, 12, 24};
    lanes seen[PD_COLORS] = {NO_LANES, NO_LANES, NO_LANES, NO_LANES, NO_LANES};
    int colors = 0;
    see_colors(seen, board, popped);
    PD_UNROLL for (int i = 0; i < PD_COLORS; i++) colors += lanes_any(seen[i]);
    edges e = edges_among(popped, board);
    const int fours = lanes_count_field(marks_of_fours(&e));
    const int links = lanes_count_field(e.down) + lanes_count_field(e.right);
    if (5 * links + fours - 4 * puyos <= 5)
        return FOR_COLORS[colors] + 3 * links - 2 * puyos - fours;
    const column whole = board;
    const lanes cells = popped;
    return FOR_COLORS[colors] + flood_field_groups(&whole, &cells);
}

PD_INLINE int resolve_field(const pd_rules *rules, puyodice_field *field, lanes popped,
                            int64_t *score, int plain) {
    const row_masks masks = masks_for(rules);
    column board = load_field(field);
    int steps = 0, tens = 0;
    do {
        const int puyos = lanes_count_field(popped);
        const int power = power_after(steps);
        /* Fewer than eight cells can only be one group. */
        const int bonus = power + (puyos < 2 * PD_POP ? bonus_of_group(puyos)
                                                      : bonus_of_several(board, popped, puyos));
        tens += puyos * (bonus + !bonus);
        board = after_pop(board, popped, masks, plain), steps++;
    } while (find_popped(board, masks, plain, &popped));
    EACH_PLANE(p) lanes_store_field(field->planes[p], board.plane[p], 0);
    *score = 10 * (int64_t)tens;
    return steps;
}
