/* Fringe search: A*, whose open moves are kept in the order of their paths instead of in a heap.
 *
 * A round goes through the fringe in order, and searches depth first below each move whose
 * estimate, the moves so far plus a lower bound, is within the limit. Other moves wait, still in
 * order, for a round with a higher limit. The bounds are consistent, so a state is first reached by
 * the first of its shortest paths, and is never opened again. */
#include "search.h"

#include "bounds.h"

enum { MOVE_BITS = 2 };

/* The child is made only when its turn comes, so most are never stored. */
typedef struct {
    uint32_t parent, estimate_and_move;
} open_move;

typedef struct {
    budget memory;
    model puzzle;
    set nodes, dice;
    uint32_t *seen;             /* in a maze: for each cell, a bit for each of `dice` */
    array fringe, below, later; /* of open moves: this round's, a stack, and the next round's */
    size_t taken;               /* from the fringe */
    uint32_t limit, next_limit, max_moves;
    pd_dice_status status; /* If it is solved, the last node is the goal. */
} search;

PD_INLINE const node *node_at(const search *s, size_t number) {
    return (const node *)s->nodes.all.items + number;
}

/* Returns whether the state is new, and so the last node. In a maze the die lies in one of 24 ways,
 * and a table by cell keeps neighbours close in memory, as a hash would not. */
PD_INLINE int store(search *s, const node *n) {
    const size_t known = s->nodes.all.count;
    if (s->seen) {
        const uint64_t die = n->die;
        const uint32_t bit = 1u << intern(&s->memory, &s->dice, &die, sizeof die, sizeof die);
        if (!(s->seen[n->cell] & bit) && !s->memory.failure)
            append(&s->memory, &s->nodes.all, n, sizeof *n);
        s->seen[n->cell] |= bit;
    } else {
        intern(&s->memory, &s->nodes, n, sizeof *n, STATE_BYTES);
    }
    return s->nodes.all.count > known;
}

/* Stores a state, and if it is new, stacks its moves with the first on top. */
PD_INLINE void visit(search *s, const node *n) {
    const model *m = &s->puzzle;
    const uint32_t number = (uint32_t)s->nodes.all.count;
    if (!store(s, n)) return;
    if (is_goal(m, n)) {
        s->status = PD_SOLVED;
        return;
    }
    const box around = box_for_children(m, n);
    PD_UNROLL for (int move = MOVES - 1; move >= 0; move--) {
        node child;
        if (!(m->exits[n->cell] >> move & 1)) continue;
        play(m, n, move, &child);
        const uint32_t estimate = child.depth + lower_bound(m, &child, &around);
        const open_move open = {number, estimate << MOVE_BITS | (uint32_t)move};
        if (estimate <= s->max_moves) append(&s->memory, &s->below, &open, sizeof open);
    }
}

PD_INLINE void take(search *s, open_move open) {
    const uint32_t estimate = open.estimate_and_move >> MOVE_BITS;
    node child;
    if (estimate > s->limit) {
        s->next_limit = least(s->next_limit, estimate);
        append(&s->memory, &s->later, &open, sizeof open);
        return;
    }
    const int move = (int)(open.estimate_and_move % MOVES);
    const uint32_t change = play(&s->puzzle, node_at(s, open.parent), move, &child);
    if (change) child.map = with_change(&s->memory, &s->puzzle.maps, child.map, child.cell, change);
    child.parent = open.parent;
    if (!s->memory.failure) visit(s, &child);
}

static void begin_round(search *s) {
    const array spent = s->fringe;
    s->fringe = s->later, s->later = spent;
    s->taken = s->later.count = 0;
    s->limit = s->next_limit, s->next_limit = NEVER;
    if (!s->fringe.count) s->status = PD_UNSOLVABLE;
}

static void explore(search *s) {
    while (!s->status && goes_on(&s->memory)) {
        open_move open;
        if (s->below.count) {
            open = ((open_move *)s->below.items)[--s->below.count];
        } else if (s->taken < s->fringe.count) {
            open = ((open_move *)s->fringe.items)[s->taken++];
        } else {
            begin_round(s);
            continue;
        }
        take(s, open);
    }
}

static void begin(search *s, const pd_dice_puzzle *p) {
    model *m = &s->puzzle;
    s->memory.left = p->memory, s->memory.poll = p->poll;
    s->max_moves = least(p->max_moves, NEVER - 1), s->next_limit = NEVER;
    const node start = build_model(&s->memory, p, m);
    if (s->memory.failure) return;
    /* Bounds that were cut short prove nothing. */
    if (!is_goal(m, &start) && !prepare_bounds(&s->memory, p, m, &start) && !s->memory.failure) {
        s->status = PD_UNSOLVABLE;
        return;
    }
    const size_t bytes = m->cells * sizeof *s->seen;
    if (!m->stamp && (s->seen = resized(&s->memory, NULL, 0, bytes))) memset(s->seen, 0, bytes);
    if (!s->memory.failure) visit(s, &start);
}

static pd_dice_status write_moves(const search *s, pd_dice_answer *answer) {
    const node *n = node_at(s, s->nodes.all.count - 1);
    answer->length = n->depth;
    if (!(answer->moves = malloc(n->depth + 1))) return PD_OUT_OF_MEMORY;
    for (; n->depth; n = node_at(s, n->parent)) {
        const int step = (int)n->cell - (int)node_at(s, n->parent)->cell;
        int move = MOVES - 1; /* From the last: on a map of one column, a step of 1 is south. */
        while (s->puzzle.steps[move] != step) move--;
        answer->moves[n->depth - 1] = (uint8_t)(move + 1);
    }
    return PD_SOLVED;
}

int pd_dice_solve(const pd_dice_puzzle *p, pd_dice_answer *answer) {
    search s = {0};
    begin(&s, p);
    explore(&s);
    *answer = (pd_dice_answer){NULL, s.limit, s.nodes.all.count};
    if (s.status == PD_SOLVED) s.status = write_moves(&s, answer);
    free_model(&s.puzzle), free_set(&s.nodes), free_set(&s.dice);
    free(s.seen), free(s.fringe.items), free(s.below.items), free(s.later.items);
    return s.status ? s.status : s.memory.failure;
}
