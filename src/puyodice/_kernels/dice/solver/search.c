/* Fringe search: A*, whose open moves are kept in the order of their paths instead of in a heap.
 *
 * A round goes through the fringe in order, and searches depth first below each move whose
 * estimate, the moves so far plus a lower bound, is within the limit. Other moves wait, still in
 * order, for a round with a higher limit. The bounds are consistent, so a state is first reached by
 * the first of its shortest paths, and is never opened again. */
#include "search.h"

#include "bounds.h"

enum { MOVE_BITS = 2, WORK_AT_ONCE = 1 << 15 };

/* The child is made only when its turn comes, so most are never stored. */
typedef struct {
    uint32_t parent, estimate_and_move;
} open_move;

struct pd_dice_search {
    budget memory;
    model puzzle;
    set nodes;
    array fringe, below, later; /* of open moves: this round's, a stack, and the next round's */
    size_t taken;               /* from the fringe */
    uint32_t limit, next_limit, max_moves;
    pd_dice_status status; /* If it is solved, the last node is the goal. */
};

PD_INLINE const node *node_at(const pd_dice_search *s, size_t number) {
    return (const node *)s->nodes.all.items + number;
}

/* Stores a state, and if it is new, stacks its moves with the first on top. */
PD_INLINE void visit(pd_dice_search *s, const node *n) {
    const model *m = &s->puzzle;
    const size_t known = s->nodes.all.count;
    const uint32_t number = intern(&s->memory, &s->nodes, n, sizeof *n, STATE_BYTES);
    if (s->nodes.all.count == known) return;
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

PD_INLINE void take(pd_dice_search *s, open_move open) {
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

static void begin_round(pd_dice_search *s) {
    const array spent = s->fringe;
    s->fringe = s->later, s->later = spent;
    s->taken = s->later.count = 0;
    s->limit = s->next_limit, s->next_limit = NEVER;
    if (!s->fringe.count) s->status = PD_UNSOLVABLE;
}

pd_dice_status pd_dice_advance(pd_dice_search *s) {
    for (int work = 0; work < WORK_AT_ONCE && !s->status && !s->memory.failure; work++) {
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
    return s->status ? s->status : s->memory.failure;
}

pd_dice_search *pd_dice_begin(const pd_dice_puzzle *p) {
    pd_dice_search *s = calloc(1, sizeof *s);
    if (!s) return NULL;
    s->memory.left = p->memory;
    s->max_moves = least(p->max_moves, NEVER - 1), s->next_limit = NEVER;
    const node start = build_model(&s->memory, p, &s->puzzle);
    if (s->memory.failure) return s;
    const int may_be_solved =
        is_goal(&s->puzzle, &start) || prepare_bounds(&s->memory, p, &s->puzzle, &start);
    if (s->memory.failure) return s;
    if (may_be_solved) visit(s, &start);
    else s->status = PD_UNSOLVABLE;
    return s;
}

void pd_dice_end(pd_dice_search *s) {
    free_model(&s->puzzle), free_set(&s->nodes);
    free(s->fringe.items), free(s->below.items), free(s->later.items), free(s);
}

size_t pd_dice_states(const pd_dice_search *s) { return s->nodes.all.count; }

uint32_t pd_dice_least_moves(const pd_dice_search *s) {
    return s->status == PD_SOLVED ? node_at(s, s->nodes.all.count - 1)->depth : s->limit;
}

void pd_dice_write_moves(const pd_dice_search *s, uint8_t *moves) {
    for (const node *n = node_at(s, s->nodes.all.count - 1); n->depth; n = node_at(s, n->parent)) {
        const int step = (int)n->cell - (int)node_at(s, n->parent)->cell;
        int move = MOVES - 1; /* From the last, since on a map of one column a step of 1 is south. */
        while (s->puzzle.steps[move] != step) move--;
        moves[n->depth - 1] = (uint8_t)(move + 1);
    }
}
