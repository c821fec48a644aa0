/* A move on each board of a batch, and which moves are legal. */

/* Lanes from `count` on get 0. */
PD_INLINE lanes load_bytes(const uint8_t *from, size_t count) {
    uint16_t words[LANES] = {0};
    if (count >= LANES)
        for (size_t i = 0; i < LANES; i++) words[i] = from[i];
    else
        for (size_t i = 0; i < count % LANES; i++) words[i] = from[i];
    return lanes_load(words);
}

/* Writes 0 or 1 for each of the first `count` lanes of a mask. */
static void store_flags(uint8_t *to, const lanes *mask, size_t count) {
    uint16_t words[LANES];
    uint8_t bytes[LANES];
    lanes_store(words, where(*mask, 1));
    for (size_t i = 0; i < LANES; i++) bytes[i] = (uint8_t)words[i];
    if (count >= LANES) memcpy(to, bytes, LANES);
    else memcpy(to, bytes, count);
}

typedef struct {
    lanes pivot, child;
} pair_lanes;

/* The pairs of `count` boards from `first` on. */
static void load_pairs(pair_lanes *to, const uint8_t *pairs, size_t stride, size_t first,
                       size_t count) {
    uint8_t last[2 * LANES] = {0};
    const uint8_t *from = pairs + first * stride;
    if (stride && count < LANES) from = memcpy(last, from, 2 * count);
    const lanes both = stride ? lanes_load_pieces(from, 16) : lanes_splat(from[0] | from[1] << 8);
    to->pivot = where(both, 0xFF);
    to->child = lanes_shr(both, 8);
}

PD_INLINE lanes has_two_colors(pair_lanes pair) {
    return above(lanes_xor(pair.pivot, pair.child), 0);
}

/* Turning a pair of one colour over gives nothing new. */
PD_INLINE lanes distinct_place(const reach *r, int placement, lanes two_colors) {
    const lanes possible = can_place(r, placement);
    return placement % 4 < PD_CHILD_BELOW ? possible : lanes_and(possible, two_colors);
}

/* A mask for each action, on the boards from `first` on. */
static void find_legal(lanes *allowed, const puyodice_rules *rules, const pd_block *blocks,
                       size_t first, size_t count, const uint8_t *pairs, size_t pair_stride) {
    pair_lanes pair = {NO_LANES, lanes_splat(1)};
    boards b;
    reach r;
    load_boards(&b, blocks, first);
    find_reach(&r, rules, &b);
    if (pairs) load_pairs(&pair, pairs, pair_stride, first, count - first);
    EACH_COLUMN(c) PD_UNROLL for (int action = 4 * c; action < 4 * c + 4; action++)
        allowed[action] = distinct_place(&r, action, has_two_colors(pair));
}

static void legal(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                  const uint8_t *pairs, size_t pair_stride, uint8_t *masks) {
    const size_t actions = 4 * (size_t)rules->width;
    for (size_t first = 0; first < count; first += LANES) {
        const int direct = rules->width == PD_WIDTH && count - first >= LANES;
        uint8_t copies[LANES * PUYODICE_FIELD_PLACEMENTS];
        uint8_t *const to = direct ? masks + first * actions : copies;
        lanes allowed[PUYODICE_FIELD_PLACEMENTS];
        find_legal(allowed, rules, blocks, first, count, pairs, pair_stride);
        /* The 24 bytes of a board are two overlapping runs of 16. */
        for (int start = 0; start <= 8; start += 8) {
            lanes run[8];
            EACH_OF_EIGHT(i)
                run[i] = lanes_or(where(allowed[start + 2 * i], 1),
                                  where(allowed[start + 2 * i + 1], 0x100));
            transpose_words(run);
            EACH_OF_EIGHT(i) PD_UNROLL for (int piece = 0; piece < PIECES; piece++)
                lanes_store_piece(to + (8 * piece + i) * PUYODICE_FIELD_PLACEMENTS + start, run[i],
                                  piece);
        }
        for (size_t i = 0; !direct && i < at_most(count - first, LANES); i++)
            memcpy(masks + (first + i) * actions, copies + i * PUYODICE_FIELD_PLACEMENTS, actions);
    }
}

/* Lands each lane's pair by its own action, if that is legal. Narrows `playing` to those lanes. */
PD_INLINE void land_pairs(const puyodice_rules *rules, boards *b, pair_lanes pair, lanes actions,
                          lanes *playing) {
    const lanes rotation = where(actions, 3), pivot_at = lanes_shr(actions, 2);
    const lanes child_first = equal_lanes(rotation, lanes_splat(PD_CHILD_BELOW));
    const lanes to_right = where(equal_lanes(rotation, lanes_splat(PD_CHILD_RIGHT)), 1);
    const lanes to_left = where(equal_lanes(rotation, lanes_splat(PD_CHILD_LEFT)), 1);
    /* Counted from 1, so that a child off the left edge does not wrap. */
    const lanes child_at = lanes_sub(lanes_add(carried(pivot_at), to_right), to_left);
    const column lower = spread_color(choose_first_if(pair.child, pair.pivot, child_first));
    const column upper = spread_color(choose_first_if(pair.pivot, pair.child, child_first));
    lanes has_pivot[PD_WIDTH], has_child[PD_WIDTH], pivot_fits = NO_LANES, child_fits = NO_LANES;
    reach r;
    find_reach(&r, rules, b);
    EACH_COLUMN(c) {
        const lanes takes_pivot = lanes_without(r.open[c], lanes_and(r.full[c], child_first));
        has_pivot[c] = equal_lanes(pivot_at, lanes_splat(c));
        has_child[c] = equal_lanes(child_at, lanes_splat(c + 1));
        pivot_fits = first_or_both_others(pivot_fits, has_pivot[c], takes_pivot);
        child_fits = first_or_both_others(child_fits, has_child[c], r.open[c]);
    }
    *playing = all_of(*playing, pivot_fits, child_fits);
    const lanes rows = lanes_and(all_rows(rules), *playing);
    for (int c = 0; c < PD_WIDTH; c++) {
        drop_each(&b->column[c], lower, lanes_and(rows, has_pivot[c]));
        drop_each(&b->column[c], upper, lanes_and(rows, has_child[c]));
    }
}

static int play_moves(const puyodice_rules *rules, const pd_block *from, size_t count,
                      const pd_moves *moves, pd_block *to, uint16_t *chains, int64_t *scores,
                      uint8_t *dead, uint8_t *refused) {
    PD_ALIGNED resolver job;
    lanes any_refused = NO_LANES;
    if (count % PD_BLOCK && to != from) to[count / PD_BLOCK] = from[count / PD_BLOCK];
    for (size_t start = 0; start < count; start += PD_SEGMENT) {
        const size_t size = at_most(count - start, PD_SEGMENT);
        const results out = {rules, size, chains + start, scores + start, NULL,
                             to + start / PD_BLOCK};
        memset(out.chains, 0, size * sizeof *chains);
        memset(out.scores, 0, size * sizeof *scores);
        start_resolver(&job, out);
        for (size_t first = start; first < start + size; first += LANES) {
            const lanes real = in_first_lanes(count - first);
            lanes playing = real;
            pair_lanes pair;
            scorers r;
            load_boards(&r.boards, from, first);
            load_pairs(&pair, moves->pairs, moves->pair_stride, first, count - first);
            const lanes actions = load_bytes(moves->actions + first, count - first);
            land_pairs(rules, &r.boards, pair, actions, &playing);
            store_boards(to, first, &r.boards);
            const lanes idle = lanes_without(real, playing);
            any_refused = lanes_or(any_refused, idle);
            if (refused) store_flags(refused + first, &idle, count - first);
            admit_popping(&job, &r, numbered_from(first - start), &playing);
        }
        finish_resolver(&job);
        for (size_t first = start; first < start + size; first += LANES) {
            boards b;
            load_boards(&b, to, first);
            const lanes lost = dead_boards(rules, &b);
            store_flags(dead + first, &lost, count - first);
        }
    }
    return lanes_any(any_refused);
}

static void drop_on_block(const puyodice_rules *rules, pd_block *block, int at, int color,
                          const uint16_t *counts) {
    for (size_t first = 0; first < PD_BLOCK; first += LANES) {
        const lanes wanted = lanes_load(counts + first);
        column c;
        EACH_PLANE(p) c.plane[p] = lanes_load(block->lanes[at][p] + first);
        for (int dropped = 0; lanes_any(above(wanted, dropped)); dropped++)
            drop_puyo(&c, color, lanes_and(all_rows(rules), above(wanted, dropped)));
        EACH_PLANE(p) lanes_store(block->lanes[at][p] + first, c.plane[p]);
    }
}

static void field_drop(const puyodice_rules *rules, puyodice_field *field, int at, int color) {
    const lanes there = equal_lanes(lanes_load(LANE_INDEX), lanes_splat(at));
    column board = load_field(field);
    drop_puyo(&board, color, lanes_and(all_rows(rules), there));
    EACH_PLANE(p) lanes_store_field(field->planes[p], board.plane[p]);
}
