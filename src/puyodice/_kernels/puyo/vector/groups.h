/* Scoring steps. Counts of puyos and colours tell the groups of most steps. The others may have
 * several groups, which only a slow flood can size; so they wait until they fill a vector, lose one
 * group each, and are packed together again. Their points reach the board's score later. */
#pragma once
#include "pool.h"
#include "score.h"

/* The vectors that describe a waiting step. STEP_UNGROUPED counts its cells. */
enum {
    STEP_CELLS = 0,
    STEP_DOWN = STEP_CELLS + PD_WIDTH,
    STEP_RIGHT = STEP_DOWN + PD_WIDTH,
    STEP_UNGROUPED = STEP_RIGHT + PD_WIDTH - 1,
    STEP_PUYOS,
    STEP_BONUS,
    STEP_INDEX,
    STEP_PARTS
};

/* So many vectors are scored in a row, before any is flooded. */
enum { STAGE_VECTORS = 4 };

typedef struct {
    uint16_t parts[STEP_PARTS][(STAGE_VECTORS + 1) * LANES];
    size_t size;
} unscored_steps;

/* Stores the chosen lanes after the first `size` steps. */
PD_INLINE void put_part(unscored_steps *waiting, size_t size, int part, lanes v, picker pick) {
    lanes_store_picked(waiting->parts[part] + size, v, pick);
}

/* Takes a group out of each of the last LANES steps, and credits those that are then known. */
static void split_groups(unscored_steps *waiting, int64_t *scores) {
    const size_t count = pd_least(waiting->size, LANES), first = waiting->size - count;
    uint16_t indices[LANES], tens[LANES];
    lanes parts[STEP_PARTS];
    pops s;
    if (count < LANES)
        for (int i = 0; i < STEP_PARTS; i++) lanes_store(waiting->parts[i] + count, NO_LANES);
    for (int i = 0; i < STEP_PARTS; i++) parts[i] = lanes_load(waiting->parts[i] + first);
    EACH_COLUMN(c) {
        s.edges[c].down = parts[STEP_DOWN + c];
        s.edges[c].up = lowered(parts[STEP_DOWN + c]);
        s.edges[c].left = c > 0 ? parts[STEP_RIGHT + c - 1] : NO_LANES;
        s.edges[c].right = c < PD_WIDTH - 1 ? parts[STEP_RIGHT + c] : NO_LANES;
    }
    const lanes size = take_group(&s, parts + STEP_CELLS);
    const lanes left = parts[STEP_UNGROUPED] = lanes_sub(parts[STEP_UNGROUPED], size);
    const lanes bonus = parts[STEP_BONUS] = lanes_add(parts[STEP_BONUS], group_bonus(size));
    /* Fewer than eight cells can only be one group. */
    const uint32_t going_on = lanes_nonzero(lanes_shr(left, 3));
    const uint32_t ended = first_lanes(count) & ~going_on;
    const picker pick = lanes_picker(ended), kept = lanes_picker(going_on);
    lanes_store_picked(indices, parts[STEP_INDEX], pick);
    lanes_store_picked(tens, times_bonus(parts[STEP_PUYOS], lanes_add(bonus, group_bonus(left))),
                       pick);
    PD_UNROLL_BY_EIGHT for (int i = 0; i < STEP_PARTS; i++)
        put_part(waiting, first, i, parts[i], kept);
    waiting->size = first + count_chosen(going_on);
    for (size_t i = 0; i < count_chosen(ended); i++) scores[indices[i]] += 10 * (int64_t)tens[i];
}

/* The points of a step, in tens, but for those of several groups, which it adds to `waiting`. */
PD_INLINE lanes score_step(const tagged *t, const lanes *popped, unscored_steps *waiting) {
    const boards *const b = &t->boards;
    const lanes puyos = count_cells(popped), colors = count_colors(b, popped);
    const lanes bonus = lanes_add(chain_power(t->steps), color_bonus(colors));
    /* Each colour has a group of four. Too few spare puyos for a second group all join the first
     * if there is one colour, and a single one makes a five whichever it joins. */
    const lanes spare = lanes_sub(puyos, lanes_shl(colors, 2));
    const lanes several = or_and(above(spare, 3), above(spare, 1), above(colors, 1));
    const lanes whole_bonus = lanes_add(bonus, group_bonus(lanes_add(spare, lanes_splat(PD_POP))));
    const uint32_t chosen = lanes_set(several);
    if (chosen) {
        const picker pick = lanes_picker(chosen);
        const size_t size = waiting->size;
        EACH_COLUMN(c) {
            const column here = b->column[c];
            put_part(waiting, size, STEP_CELLS + c, popped[c], pick);
            put_part(waiting, size, STEP_DOWN + c, matching_below(popped[c], here), pick);
            if (c < PD_WIDTH - 1)
                put_part(waiting, size, STEP_RIGHT + c, matching(popped[c], here, b->column[c + 1]),
                         pick);
        }
        put_part(waiting, size, STEP_UNGROUPED, puyos, pick);
        put_part(waiting, size, STEP_PUYOS, lanes_and(puyos, several), pick);
        put_part(waiting, size, STEP_BONUS, bonus, pick);
        put_part(waiting, size, STEP_INDEX, t->index, pick);
        waiting->size = size + count_chosen(chosen);
    }
    return times_bonus(lanes_without(puyos, several), whole_bonus);
}
