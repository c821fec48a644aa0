/* The memory that one operation works in. shape.h counts it. */
#pragma once
#include "puyo/vector/bytes.h"
#include "step.h"

/* Boards that wait, packed together: a row of lanes for each plane of each slot, and then rows for
 * their indices and the steps of their chains. Packing writes a whole vector. */
typedef struct {
    uint16_t *planes, *index, *steps;
    size_t size;
} pool;

enum { LIVE_SPACE = PD_POOLED + PD_BLOCK, ENDED_SPACE = PD_ENDED + PD_BLOCK };

typedef struct {
    const pd_rules *rules;
    pd_shape shape;
    grid grid;
    /* For conversions. */
    lanes *pairs, *missing;
    faults seen;
    uint8_t *copies;
    /* For chains. Results go by a board's index; any but `chains` may be NULL. */
    pool live, ended;
    int falls;
    pd_outcomes out;
    uint16_t *blocks;
} work;

/* Every operation begins so. */
#define START_WORK(w, given)                                        \
    PD_ALIGNED lanes on_stack[PD_STACK_WORK / sizeof(lanes)];       \
    work w##_itself, *const w = &w##_itself;                        \
    start_work(w, given, on_stack)

PD_INLINE uint16_t *start_pool(pool *p, uint16_t *memory, size_t rows, size_t space) {
    p->size = 0;
    p->planes = memory, p->index = memory + rows * space, p->steps = p->index + space;
    return p->steps + space;
}

PD_APART void start_work(work *w, const pd_rules *rules, lanes *on_stack) {
    const pd_shape s = w->shape = pd_shape_of(rules);
    lanes *const memory =
        s.bytes > PD_STACK_WORK ? (lanes *)((uintptr_t)rules + PD_WORK_OFFSET) : on_stack;
    grid *const g = &w->grid;
    lanes **const grids[PD_MASK_GRIDS] = {&g->down,   &g->right, &g->seeds,
                                          &g->popped, &g->marks, &g->spare};
    lanes *next = memory + s.slots * COLUMN_PLANES;
    g->width = s.width, g->words = s.words, g->stride = s.stride, g->plain = !rules->garbage;
    g->pop = (int)pd_least((size_t)rules->pop, PD_MAX_CELLS + 1);
    const int top_rows = rules->height - (s.words - 1) * PD_WORD_ROWS;
    g->top_falls = USUAL_FALLS == 2 ? top_rows / 2 : top_rows - 1;
    g->board = (column *)memory + s.margin;
    for (int i = 0; i < PD_MASK_GRIDS; i++) *grids[i] = next + s.margin, next += s.slots;
    memset(memory, 0, (size_t)(next - memory) * sizeof *next);
    row_masks *const masks = (row_masks *)next;
    for (int k = 0; k < s.words; k++, next += 2) {
        masks[k].visible = lowest_rows(rules->height - rules->hidden, k);
        masks[k].clearable = rules->clear_hidden_garbage ? ALL_LANES : masks[k].visible;
    }
    g->masks = masks, w->rules = rules, w->missing = next, w->pairs = next + PD_MAX_WIDTH / 2;
    uint16_t *const pools = (uint16_t *)(w->pairs + s.pairs * (size_t)(1 + s.width % 2));
    uint16_t *const second = start_pool(&w->live, pools, s.rows, LIVE_SPACE);
    w->copies = (uint8_t *)start_pool(&w->ended, second, s.rows, ENDED_SPACE);
    w->seen = no_faults(rules);
    w->falls = USUAL_FALLS + (pd_cells(rules) > 100) * USUAL_FALLS / 2;
}

/* The first of a board's lanes in a batch. Its planes are PD_BLOCK apart. */
PD_INLINE uint16_t *lane_of(const pd_rules *rules, const void *blocks, size_t board) {
    return (uint16_t *)blocks + board / PD_BLOCK * PD_BLOCK * pd_block_rows(rules) +
           board % PD_BLOCK;
}
