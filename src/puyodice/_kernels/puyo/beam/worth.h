/* The worth of a board as it lies: its links and its shape. One board in each lane. */

PD_INLINE lanes excess(lanes a, lanes b) { return lanes_sub(a, lanes_min(a, b)); }
PD_INLINE lanes apart(lanes a, lanes b) { return lanes_or(excess(a, b), excess(b, a)); }

PD_INLINE lanes weighed(lanes sum, lanes count, int weight) {
    const lanes change = lanes_mul(count, lanes_splat(weight < 0 ? -weight : weight));
    return weight < 0 ? lanes_sub(sum, change) : lanes_add(sum, change);
}

/* Adds the six columns bit by bit first, which halves the bit counts. */
static lanes cells_in(const lanes *cells) {
    const lanes left = parity_of(cells[0], cells[1], cells[2]);
    const lanes right = parity_of(cells[3], cells[4], cells[5]);
    const lanes a = most_of(cells[0], cells[1], cells[2]);
    const lanes b = most_of(cells[3], cells[4], cells[5]);
    const lanes c = lanes_and(left, right), fours = lanes_popcount(most_of(a, b, c));
    const lanes twos = lanes_add(raised(fours), lanes_popcount(parity_of(a, b, c)));
    return lanes_add(raised(twos), lanes_popcount(lanes_xor(left, right)));
}

PD_INLINE lanes with_two_edges(edges e) {
    return first_or_both_others(most_of(e.left, e.right, e.down),
                                any_of(e.left, e.right, e.down), e.up);
}

PD_INLINE lanes with_an_edge(edges e) { return lanes_or(any_of(e.left, e.right, e.down), e.up); }

PD_INLINE column lifted(column c) {
    EACH_PLANE(p) c.plane[p] = raised(c.plane[p]);
    return c;
}

static void add_links(lanes *sum, const pd_outlook *outlook, const boards *b, const pops *s,
                      const int *weights) {
    const row_masks masks = masks_for(&outlook->rules);
    lanes found[PD_LINKS][PD_WIDTH], from_left = NO_LANES, total = *sum;
    for (int c = 0; c < PD_WIDTH; c++) {
        const column here = b->column[c], up = lifted(here);
        const lanes cells = poppable(here, masks, 0), linked = with_an_edge(s->edges[c]);
        const lanes gapped = lanes_without(matching(cells, here, lifted(up)), s->edges[c].down);
        lanes near = any_of(from_left, gapped, lanes_shr(gapped, 2)), diagonal = NO_LANES;
        lanes covered = lowered(occupied(here));
        if (c > 0) covered = lanes_and(covered, occupied(b->column[c - 1]));
        if (c < PD_WIDTH - 1) {
            const column next = b->column[c + 1];
            const lanes falling = matching(cells, here, lifted(next));
            const lanes rising = matching(raised(cells), up, next);
            diagonal = lanes_or(falling, lowered(rising));
            from_left = lanes_or(rising, lowered(falling));
            covered = lanes_and(covered, occupied(next));
        }
        found[PD_STACKED][c] = s->edges[c].down;
        found[PD_ABREAST][c] = s->edges[c].right;
        found[PD_TRIPLES][c] = with_two_edges(s->edges[c]);
        found[PD_DIAGONAL][c] = diagonal;
        found[PD_GAPPED][c] = gapped;
        found[PD_LONE][c] = lanes_without(cells, any_of(linked, near, diagonal));
        found[PD_OPEN][c] = lanes_without(linked, covered);
    }
    for (int link = 0; link < PD_LINKS; link++)
        total = weighed(total, cells_in(found[link]), weights[link]);
    *sum = total;
}

typedef struct {
    lanes height[PD_WIDTH], puyos, steps;
} skyline;

static void find_skyline(skyline *sky, const boards *b, int width) {
    sky->puyos = sky->steps = NO_LANES;
    for (int c = 0; c < width; c++) {
        sky->height[c] = lanes_popcount(occupied(b->column[c]));
        sky->puyos = lanes_add(sky->puyos, sky->height[c]);
        if (c) sky->steps = lanes_add(sky->steps, apart(sky->height[c], sky->height[c - 1]));
    }
}

static void add_shape(lanes *sum, const pd_outlook *outlook, const skyline *sky,
                      const reach *reached) {
    const puyodice_rules *rules = &outlook->rules;
    const int *weights = outlook->weights, width = rules->width;
    const int visible = rules->height - rules->hidden;
    const lanes *height = sky->height, wall = lanes_splat(PD_HEIGHT);
    lanes total = *sum, spread = NO_LANES, wells = NO_LANES, walled_off = NO_LANES;
    for (int c = 0; c < width; c++) {
        const lanes off_mean = apart(lanes_mul(height[c], lanes_splat(width)), sky->puyos);
        const lanes rim = lanes_min(c ? height[c - 1] : wall, c + 1 < width ? height[c + 1] : wall);
        const lanes room = lanes_sub(lanes_splat(rules->height), height[c]);
        spread = lanes_add(spread, lanes_mul(off_mean, off_mean));
        wells = lanes_add(wells, excess(rim, height[c]));
        walled_off = lanes_add(walled_off, lanes_without(room, reached->open[c]));
        total = weighed(total, height[c], weights[PD_COLUMNS + c]);
    }
    total = weighed(total, sky->puyos, weights[PD_PUYOS]);
    total = weighed(total, lanes_shr(spread, 6), weights[PD_SPREAD]);
    total = weighed(total, sky->steps, weights[PD_STEPS]);
    total = weighed(total, wells, weights[PD_WELLS]);
    total = weighed(total, walled_off, weights[PD_WALLED_OFF]);
    const lanes near_death = lanes_add(height[pd_spawn_column(rules)], lanes_splat(3));
    *sum = weighed(total, excess(near_death, lanes_splat(visible)), weights[PD_CROWDING]);
}
