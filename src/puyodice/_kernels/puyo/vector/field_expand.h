/* Every child of one board. The parent's contacts tell which children pop; only those are played
 * out. A puyodice_child is four pieces: a plane in each of three, and then its label. */
#pragma once
#include "contacts.h"
#include "moves.h"
#include "single.h"

enum { CHILD_LANES = 32, CHILD_VECTORS = CHILD_LANES / LANES, LABEL_PIECE = 1 << PD_PLANES };

/* All ones in the pieces that the index has a bit for. So a colour's code gives its planes. */
#define FULL_PIECE(on) 0xFFFF * (on), 0xFFFF * (on), 0xFFFF * (on), 0xFFFF * (on), \
                       0xFFFF * (on), 0xFFFF * (on), 0xFFFF * (on), 0xFFFF * (on)
#define FULL_PIECES(i) \
    {FULL_PIECE(i & 1), FULL_PIECE(i >> 1 & 1), FULL_PIECE(i >> 2 & 1), FULL_PIECE(i >> 3)}
static const PD_ALIGNED uint16_t PIECE_MASKS[LABEL_PIECE + 1][CHILD_LANES] = {
    FULL_PIECES(0), FULL_PIECES(1), FULL_PIECES(2), FULL_PIECES(3), FULL_PIECES(4),
    FULL_PIECES(5), FULL_PIECES(6), FULL_PIECES(7), FULL_PIECES(8)};

/* For each action, all ones in the columns that it changes, and its label (little-endian). */
#define STENCIL_LANE(a, c)                                                                 \
    0xFFFF * (((a) / 4 == (c)) |                                                           \
              ((a) / 4 + ((a) % 4 == PD_CHILD_RIGHT) - ((a) % 4 == PD_CHILD_LEFT) == (c)))
#define STENCIL_PLANE(a)                                                            \
    STENCIL_LANE(a, 0), STENCIL_LANE(a, 1), STENCIL_LANE(a, 2), STENCIL_LANE(a, 3), \
        STENCIL_LANE(a, 4), STENCIL_LANE(a, 5), 0, 0
#define STENCIL(a) {STENCIL_PLANE(a), STENCIL_PLANE(a), STENCIL_PLANE(a), 0, 0, 0, 0, 0, a, 0, 0}
#define FOUR_STENCILS(a) STENCIL(a), STENCIL(a + 1), STENCIL(a + 2), STENCIL(a + 3)
static const PD_ALIGNED uint16_t STENCILS[PD_ACTIONS][CHILD_LANES] = {
    FOUR_STENCILS(0),  FOUR_STENCILS(4),  FOUR_STENCILS(8),
    FOUR_STENCILS(12), FOUR_STENCILS(16), FOUR_STENCILS(20)};

/* For each set of columns, their first actions. */
#define FIRST_ACTIONS_4(n) n, n + 0x1, n + 0x10, n + 0x11
#define FIRST_ACTIONS_16(n)                                                     \
    FIRST_ACTIONS_4(n), FIRST_ACTIONS_4(n + 0x100), FIRST_ACTIONS_4(n + 0x1000), \
        FIRST_ACTIONS_4(n + 0x1100)
static const uint32_t FIRST_ACTIONS[1 << PD_WIDTH] = {
    FIRST_ACTIONS_16(0), FIRST_ACTIONS_16(0x10000), FIRST_ACTIONS_16(0x100000),
    FIRST_ACTIONS_16(0x110000)};

/* A bit for each legal action. */
PD_APART uint32_t legal_on_field(const pd_rules *rules, const puyodice_field *field) {
    uint32_t set = 0;
    boards b;
    reach r;
    EACH_COLUMN(c) EACH_PLANE(p)
        b.column[c].plane[p] = where(lanes_splat(field->planes[p][c]), (1 << PD_HEIGHT) - 1);
    find_reach(&r, rules, &b);
    for (int first = 0; first < PD_ACTIONS; first += LANES) {
        landing l;
        find_landing(&l, PD_WIDTH, numbered_from((size_t)first));
        set |= lanes_set(can_land(&r, PD_WIDTH, &l)) << first;
    }
    return set;
}

/* The first actions of the columns of one piece that have any of `cells`. */
PD_INLINE uint32_t first_actions(lanes cells, int piece) {
    return FIRST_ACTIONS[lanes_nonzero(cells) >> 8 * piece & ((1 << PD_WIDTH) - 1)];
}

/* How many puyos of a colour a new one would join: at its sides, and with those below it. */
typedef struct {
    at_least sides, all;
} field_contacts;

PD_INLINE field_contacts contacts_in_field(at_least sizes, column board, column color) {
    const lanes one = matching(sizes.one, board, color);
    const lanes two = lanes_and(one, sizes.two), three = lanes_and(one, sizes.three);
    const at_least left = {lanes_from_left(one), lanes_from_left(two), lanes_from_left(three)};
    const at_least right = {lanes_from_right(one), lanes_from_right(two), lanes_from_right(three)};
    const at_least below = {raised(one), raised(two), raised(three)};
    field_contacts found;
    found.sides = sum_of(left, right);
    found.all = sum_of(found.sides, below);
    return found;
}

/* A bit for each action after which something pops, and seldom for another: `may_pop`, for one
 * field. `top` has the lowest free cell of each column. */
PD_INLINE uint32_t popping_actions(column parent, lanes top, row_masks masks, int pivot,
                                   int child) {
    edges e;
    lanes seeds;
    if (find_seeds(parent, masks, 0, &e, &seeds)) return UINT32_MAX;
    const lanes middles = with_two_edges(e);
    const at_least sizes = {masks.visible, with_an_edge(e), joined_in_field(middles, e, middles)};
    if (pivot == child) {
        const field_contacts of = contacts_in_field(sizes, parent, all_of_color(pivot));
        const lanes one = lanes_and(top, of.all.one), two = lanes_and(top, of.all.two);
        const lanes stack = or_and(lanes_or(of.all.two, lowered(of.sides.two)), of.all.one,
                                   lowered(of.sides.one));
        const uint32_t ones = first_actions(one, 0), twos = first_actions(two, 0);
        const uint32_t threes = first_actions(lanes_and(top, of.all.three), 0);
        const uint32_t touch = first_actions(lanes_and(top, lanes_from_right(top)), 0);
        const uint32_t either = twos | twos >> 4, both = ones & ones >> 4;
        const uint32_t lying = threes | threes >> 4 | (either & both) | (touch & (either | both));
        return first_actions(lanes_and(top, stack), 0) | lying << PD_CHILD_RIGHT;
    }
    /* Where the pivot and the child pop if they land first, and if they land on the other. */
    uint32_t low[2], high[2];
    PD_UNROLL for (int first = 0; first < 2; first += PIECES) {
        column color;
        EACH_PLANE(p) {
            const lanes own = lanes_load_field(PIECE_MASKS[first ? child : pivot] + 8 * p);
            const lanes next = lanes_load_field(PIECE_MASKS[child] + 8 * p);
            color.plane[p] = choose_first_if(own, next, lanes_load(PIECE_MASKS[1]));
        }
        const field_contacts of = contacts_in_field(sizes, parent, color);
        PD_UNROLL for (int i = first; i < (PIECES > 1 ? 2 : first + 1); i++) {
            low[i] = first_actions(lanes_and(top, of.all.three), i - first);
            high[i] = first_actions(lanes_and(raised(top), of.sides.three), i - first);
        }
    }
    return (low[0] | high[1]) << PD_CHILD_ABOVE | (low[0] | low[1] >> 4) << PD_CHILD_RIGHT |
           (high[0] | low[1]) << PD_CHILD_BELOW | (low[0] | low[1] << 4) << PD_CHILD_LEFT;
}

/* The parent, and the pair landed in every column at once: with the child above, the pivot in even
 * columns, the child below, and the pivot in odd columns. A stencil picks one placement out. */
typedef struct {
    lanes parent[CHILD_VECTORS], landed[4][CHILD_VECTORS];
} landed_pairs;

PD_INLINE void land_everywhere(landed_pairs *to, column parent, lanes top, lanes rows, int pivot,
                               int child) {
    static const uint16_t EVEN_COLUMNS[8] = {0xFFFF, 0, 0xFFFF, 0, 0xFFFF, 0, 0, 0};
    const lanes low = lanes_and(top, rows), high = lanes_and(raised(top), rows);
    const lanes even = lanes_and(low, lanes_load_field(EVEN_COLUMNS)), odd = lanes_xor(low, even);
    const lanes cells[4][2] = {{low, high}, {even, odd}, {high, low}, {odd, even}};
    PD_UNROLL for (int v = 0; v < CHILD_VECTORS; v++) {
        const lanes label = lanes_load(PIECE_MASKS[LABEL_PIECE] + v * LANES);
        const lanes pivots = lanes_load(PIECE_MASKS[pivot] + v * LANES);
        const lanes others = lanes_load(PIECE_MASKS[child] + v * LANES);
        to->parent[v] = NO_LANES;
        EACH_PLANE(p) if (p / PIECES == v) to->parent[v] =
            or_and(to->parent[v], parent.plane[p], lanes_load(PIECE_MASKS[1 << p] + v * LANES));
        PD_UNROLL for (int i = 0; i < 4; i++)
            to->landed[i][v] = or_and(or_and(label, cells[i][0], pivots), cells[i][1], others);
    }
}

PD_INLINE int write_children(puyodice_child *children, const landed_pairs *from, uint32_t set) {
    puyodice_child *made = children;
    PD_UNROLL for (int action = 0; action < PD_ACTIONS; action++) {
        if (!(set >> action & 1)) continue;
        const lanes *const landed = from->landed[action % 2 ? 1 + action / 4 % 2 * 2 : action % 4];
        const uint16_t *const stencil = STENCILS[action];
#if LANES > 8
        PD_UNROLL for (int v = 0; v < CHILD_VECTORS; v++)
            lanes_store((char *)made + v * sizeof(lanes),
                        and_or(lanes_load(stencil + v * LANES), landed[v], from->parent[v]));
#else
        EACH_PLANE(p) lanes_store_field(made->field.planes[p],
                                        and_or(lanes_load(stencil), landed[p], from->parent[p]), 0);
        made->score = 0, made->chains = 0, made->placement = (uint8_t)action, made->dead = 0;
#endif
        made++;
    }
    return (int)(made - children);
}

/* Plays out the children that `popping` has the actions of, one by one. */
PD_INLINE void simulate_children(const pd_rules *rules, puyodice_child *children, uint32_t set,
                                 uint32_t popping) {
    for (; popping; popping &= popping - 1) {
        puyodice_child *const one = children + pd_count_bits(set & (popping - 1) & ~popping);
        one->chains = (uint16_t)field_simulate(rules, &one->field, &one->score);
    }
}

#if LANES > 8
/* These two leave their result in the first lane of each piece. */
PD_INLINE lanes sum_in_pieces(lanes v) {
    v = lanes_add(v, lanes_from_right_by(v, 4));
    v = lanes_add(v, lanes_from_right_by(v, 2));
    return lanes_add(v, lanes_from_right(v));
}

PD_INLINE lanes colors_in_pieces(column board, lanes popped) {
    lanes each[PD_COLORS] = {NO_LANES, NO_LANES, NO_LANES, NO_LANES, NO_LANES}, seen = NO_LANES;
    see_colors(each, board, popped);
    PD_UNROLL for (int i = 0; i < PD_COLORS; i++)
        seen = lanes_or(seen, lanes_shl(one_if_any(each[i]), i));
    seen = lanes_or(seen, lanes_from_right_by(seen, 4));
    seen = lanes_or(seen, lanes_from_right_by(seen, 2));
    return lanes_popcount(lanes_or(seen, lanes_from_right(seen)));
}

/* By the counts that groups.h explains. Sets `unsure` where they may not tell. */
PD_INLINE lanes group_bonuses_in_pieces(column board, lanes popped, lanes puyos, lanes *unsure) {
    edges e = edges_among(popped, board);
    const lanes marks = marks_of_fours(&e), fours = sum_in_pieces(lanes_popcount(marks));
    const lanes links = sum_in_pieces(lanes_add(lanes_popcount(e.down), lanes_popcount(e.right)));
    const lanes thrice = lanes_add(links, raised(links));
    *unsure = lanes_greater(lanes_add(lanes_add(thrice, raised(links)), fours),
                            lanes_add(lanes_shl(puyos, 2), lanes_splat(5)));
    return lanes_sub(thrice, lanes_min(thrice, lanes_add(raised(puyos), fours)));
}

/* Plays out a child in each piece. Returns 0, and changes nothing, if a score needs a flood. */
PD_INLINE int simulate_together(puyodice_child *const *chosen, row_masks masks, int has_garbage) {
    static const uint16_t FIRST_LANE[8] = {0xFFFF};
    const lanes first_lane = lanes_load_field(FIRST_LANE);
    const uint16_t *fields[PIECES];
    lanes seeds, tens = NO_LANES, chains = NO_LANES;
    column board;
    edges e;
    PD_UNROLL for (int i = 0; i < PIECES; i++) fields[i] = (const uint16_t *)chosen[i];
    EACH_PLANE(p) board.plane[p] = lanes_gather_pieces(fields, 8 * p);
    find_seeds(board, masks, 0, &e, &seeds);
    for (int steps = 0, more = 1; more; steps++) {
        const lanes popped = joined_in_field(seeds, e, seeds);
        const lanes puyos = lanes_and(sum_in_pieces(lanes_popcount(popped)), first_lane);
        /* The next step starts first, to survive a mispredicted branch below. */
        const lanes gone = has_garbage ? gone_in_field(board, popped, masks) : popped;
        /* So few boards mostly need one fall less than a full vector does. */
        const column next = settled_by(emptied(board, gone), USUAL_FALLS - 1);
        more = find_seeds(next, masks, 0, &e, &seeds);
        /* Fewer than eight cells can only be one group. */
        lanes bonus = group_bonus(puyos), unsure;
        if (lanes_any(above(puyos, 2 * PD_POP - 1))) {
            bonus = lanes_add(group_bonuses_in_pieces(board, popped, puyos, &unsure),
                              color_bonus(colors_in_pieces(board, popped)));
            if (lanes_any(lanes_and(unsure, first_lane))) return 0;
        }
        bonus = lanes_add(bonus, lanes_splat(power_after(steps)));
        tens = lanes_add(tens, times_bonus(puyos, bonus));
        chains = lanes_add(chains, one_if_any(puyos));
        copy_column(&board, &next);
    }
    uint16_t results[2][LANES];
    lanes_store(results[0], tens);
    lanes_store(results[1], chains);
    PD_UNROLL for (int i = 0; i < PIECES; i++) {
        EACH_PLANE(p) lanes_store_field(chosen[i]->field.planes[p], board.plane[p], i);
        chosen[i]->score = 10 * results[0][8 * i], chosen[i]->chains = results[1][8 * i];
    }
    return 1;
}

PD_INLINE void play_out_popping(const pd_rules *rules, column parent, row_masks masks,
                                puyodice_child *children, uint32_t set, uint32_t popping) {
    const int has_garbage = lanes_any(garbage_in(parent));
    while (popping) {
        const uint32_t before = popping;
        puyodice_child *chosen[PIECES];
        /* A spare piece repeats the first child. */
        PD_UNROLL for (int i = 0; i < PIECES; i++, popping &= popping - 1) {
            const uint32_t next = popping | (before & (0u - !popping));
            chosen[i] = children + count_chosen(set & (next - 1) & ~next);
        }
        if (!simulate_together(chosen, masks, has_garbage))
            simulate_children(rules, children, set, before ^ popping);
    }
}
#else
#define play_out_popping(rules, parent, masks, ...) simulate_children(rules, __VA_ARGS__)
#endif

static int field_expand(const pd_rules *rules, const puyodice_field *field, int pivot,
                        int child, puyodice_child *children) {
    enum { ALL_ON_THE_BOARD = 0xDFFFF7, OF_ONE_COLOR = 0x333333 };
    const row_masks masks = masks_for(rules);
    const int spawn = pd_spawn_column(rules), death_row = pd_death_row(rules);
    const int may_die = (4 * pd_occupied(field, spawn) + 3) >> death_row != 0;
    const column parent = load_field(field);
    const lanes top = carried(occupied(parent));
    const int is_low = rules->width == PD_WIDTH && !lanes_any(above(top, 1 << death_row));
    const uint32_t set = (is_low ? ALL_ON_THE_BOARD : legal_on_field(rules, field)) &
                         (pivot == child ? OF_ONE_COLOR : ALL_ON_THE_BOARD);
    if (!set) return 0;
    const uint32_t popping = set & popping_actions(parent, top, masks, pivot, child);
    landed_pairs pairs;
    land_everywhere(&pairs, parent, top, all_rows(rules), pivot, child);
    /* The usual set is a constant, which spares the tests. */
    const int count = set == ALL_ON_THE_BOARD ? write_children(children, &pairs, ALL_ON_THE_BOARD)
                                              : write_children(children, &pairs, set);
    play_out_popping(rules, parent, masks, children, set, popping);
    for (int i = 0; may_die && i < count; i++)
        children[i].dead = pd_occupied(&children[i].field, spawn) >> death_row & 1;
    return count;
}
