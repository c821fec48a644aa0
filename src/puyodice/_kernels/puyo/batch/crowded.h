/* Scoring steps. Counts of puyos and colours tell the groups of most steps. The other, "crowded"
 * steps must be flooded, which is slow; so they wait until they fill a vector, lose one group each,
 * and are packed together again. Their points reach the board's score later. */

/* The vectors that describe a crowded step. CROWD_UNGROUPED counts its cells. */
enum {
    CROWD_CELLS = 0,
    CROWD_DOWN = CROWD_CELLS + PD_WIDTH,
    CROWD_RIGHT = CROWD_DOWN + PD_WIDTH,
    CROWD_UNGROUPED = CROWD_RIGHT + PD_WIDTH - 1,
    CROWD_PUYOS,
    CROWD_BONUS,
    CROWD_INDEX,
    CROWD_PARTS
};

/* So many vectors are scored in a row, before any is flooded. */
enum { STAGE_VECTORS = 4 };

typedef struct {
    uint16_t parts[CROWD_PARTS][(STAGE_VECTORS + 1) * LANES];
    size_t size;
} crowded_steps;

/* Stores the chosen lanes after the first `size` steps. */
PD_INLINE void put_crowded(crowded_steps *waiting, size_t size, int part, lanes v, picker pick) {
    lanes_store_picked(waiting->parts[part] + size, v, pick);
}

/* Takes a group out of each of the last LANES steps, and credits those that are then known. */
static void flood_crowded(crowded_steps *waiting, int64_t *scores, size_t limit) {
    const size_t count = at_most(waiting->size, LANES), first = waiting->size - count;
    uint16_t indices[LANES], tens[LANES];
    lanes parts[CROWD_PARTS];
    pops s;
    if (count < LANES)
        for (int i = 0; i < CROWD_PARTS; i++) lanes_store(waiting->parts[i] + count, NO_LANES);
    for (int i = 0; i < CROWD_PARTS; i++) parts[i] = lanes_load(waiting->parts[i] + first);
    EACH_COLUMN(c) {
        s.edges[c].down = parts[CROWD_DOWN + c];
        s.edges[c].up = lowered(parts[CROWD_DOWN + c]);
        s.edges[c].left = c > 0 ? parts[CROWD_RIGHT + c - 1] : NO_LANES;
        s.edges[c].right = c < PD_WIDTH - 1 ? parts[CROWD_RIGHT + c] : NO_LANES;
    }
    const lanes size = take_group(&s, parts + CROWD_CELLS);
    const lanes left = parts[CROWD_UNGROUPED] = lanes_sub(parts[CROWD_UNGROUPED], size);
    const lanes bonus = parts[CROWD_BONUS] = lanes_add(parts[CROWD_BONUS], group_bonus(size));
    /* Fewer than eight cells can only be one group. */
    const uint32_t going_on = chosen_lanes(lanes_shr(left, 3));
    const uint32_t ended = first_lanes(count) & ~going_on;
    const picker pick = lanes_picker(ended), kept = lanes_picker(going_on);
    lanes_store_picked(indices, parts[CROWD_INDEX], pick);
    lanes_store_picked(tens, times_bonus(parts[CROWD_PUYOS], lanes_add(bonus, group_bonus(left))),
                       pick);
    PD_UNROLL_BY_EIGHT for (int i = 0; i < CROWD_PARTS; i++)
        put_crowded(waiting, first, i, parts[i], kept);
    waiting->size = first + count_chosen(going_on);
    for (size_t i = 0; i < count_chosen(ended); i++)
        if (indices[i] < limit) scores[indices[i]] += 10 * (int64_t)tens[i];
}

/* The points of a step, in tens, but for crowded steps, which it adds to `waiting`. */
PD_INLINE lanes score_step(const boards *b, const lanes *popped, lanes steps, lanes index,
                           crowded_steps *waiting) {
    const lanes puyos = count_cells(popped), colors = count_colors(b, popped);
    const lanes bonus = lanes_add(chain_power(steps), color_bonus(colors));
    /* Each colour has a group of four. Too few spare puyos for a second group all join the first
     * if there is one colour, and a single one makes a five whichever it joins. */
    const lanes spare = lanes_sub(puyos, lanes_shl(colors, 2));
    const lanes crowded = first_or_both_others(above(spare, 3), above(spare, 1), above(colors, 1));
    const lanes whole_bonus = lanes_add(bonus, group_bonus(lanes_add(spare, lanes_splat(PD_POP))));
    const uint32_t chosen = chosen_lanes(lowered(crowded));
    if (chosen) {
        const picker pick = lanes_picker(chosen);
        const size_t size = waiting->size;
        EACH_COLUMN(c) {
            const column here = b->column[c];
            put_crowded(waiting, size, CROWD_CELLS + c, popped[c], pick);
            put_crowded(waiting, size, CROWD_DOWN + c, matching_below(popped[c], here), pick);
            if (c < PD_WIDTH - 1)
                put_crowded(waiting, size, CROWD_RIGHT + c,
                            matching(popped[c], here, b->column[c + 1]), pick);
        }
        put_crowded(waiting, size, CROWD_UNGROUPED, puyos, pick);
        put_crowded(waiting, size, CROWD_PUYOS, lanes_and(puyos, crowded), pick);
        put_crowded(waiting, size, CROWD_BONUS, bonus, pick);
        put_crowded(waiting, size, CROWD_INDEX, index, pick);
        waiting->size = size + count_chosen(chosen);
    }
    return times_bonus(lanes_without(puyos, crowded), whole_bonus);
}
