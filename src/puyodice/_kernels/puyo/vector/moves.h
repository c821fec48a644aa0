/* A move on each board of a batch, and which moves are legal. */
#pragma once
#include "pairs.h"
#include "placing.h"
#include "resolver.h"

/* A mask for each action: where it is legal and distinct. */
static void find_legal(lanes *allowed, const pd_rules *rules, const boards *b,
                       const pair_lanes *pair) {
    reach r;
    find_reach(&r, rules, b);
    EACH_COLUMN(c) PD_UNROLL for (int action = 4 * c; action < 4 * c + 4; action++)
        allowed[action] = is_allowed(&r, PD_WIDTH, pair, action);
}

static void legal(pd_batch batch, pd_pairs pairs, uint8_t *masks) {
    const size_t count = batch.count, actions = 4 * (size_t)batch.rules->width;
    for (size_t first = 0; first < count; first += LANES) {
        const int direct = actions == PD_ACTIONS && count - first >= LANES;
        uint8_t copies[LANES * PD_ACTIONS];
        uint8_t *const to = direct ? masks + first * actions : copies;
        lanes allowed[PD_ACTIONS];
        pair_lanes pair;
        boards b;
        load_boards(&b, batch.boards, first);
        load_pairs(&pair, pairs, first, count - first);
        find_legal(allowed, batch.rules, &b, &pair);
        /* The 24 bytes of a board are two overlapping runs of 16. */
        for (int start = 0; start <= 8; start += 8) {
            lanes run[8];
            EACH_OF_EIGHT(i)
                run[i] = lanes_or(where(allowed[start + 2 * i], 1),
                                  where(allowed[start + 2 * i + 1], 0x100));
            transpose_words(run);
            EACH_OF_EIGHT(i) PD_UNROLL for (int piece = 0; piece < PIECES; piece++)
                lanes_store_piece(to + (8 * piece + i) * PD_ACTIONS + start, run[i], piece);
        }
        for (size_t i = 0; !direct && i < pd_least(count - first, LANES); i++)
            memcpy(masks + (first + i) * actions, copies + i * PD_ACTIONS, actions);
    }
}

/* A puyo is discarded unless it lands in one of `rows`. */
PD_INLINE void land(boards *b, const landing *l, pair_lanes pair, lanes rows) {
    column two[2];
    order_pair(two, l, pair);
    for (int c = 0; c < PD_WIDTH; c++) {
        drop_each(&b->column[c], two[0], lanes_and(rows, l->has_pivot[c]));
        drop_each(&b->column[c], two[1], lanes_and(rows, l->has_child[c]));
    }
}

static int play_moves(pd_batch batch, pd_pairs pairs, const uint8_t *actions, void *to,
                      pd_outcomes out, uint8_t *refused) {
    const pd_rules *const rules = batch.rules;
    const size_t count = batch.count;
    pd_block *const from = batch.boards, *const blocks = to;
    PD_ALIGNED resolver job;
    lanes any_refused = NO_LANES;
    if (count % PD_BLOCK && to != from) blocks[count / PD_BLOCK] = from[count / PD_BLOCK];
    out.finals = NULL;
    for (size_t start = 0; start < count; start += PD_SEGMENT) {
        const size_t size = pd_least(count - start, PD_SEGMENT);
        memset(out.chains + start, 0, size * sizeof *out.chains);
        memset(out.scores + start, 0, size * sizeof *out.scores);
        start_resolver(&job, rules, pd_outcomes_from(out, rules, start), blocks + start / PD_BLOCK);
        for (size_t first = start; first < start + size; first += LANES) {
            const lanes real = in_first_lanes(count - first);
            pair_lanes pair;
            landing l;
            reach r;
            tagged t;
            load_boards(&t.boards, from, first);
            load_pairs(&pair, pairs, first, count - first);
            find_reach(&r, rules, &t.boards);
            find_landing(&l, PD_WIDTH, load_bytes(actions + first, count - first));
            const lanes playing = lanes_and(real, can_land(&r, PD_WIDTH, &l));
            land(&t.boards, &l, pair, lanes_and(all_rows(rules), playing));
            store_boards(to, first, &t.boards);
            const lanes idle = lanes_without(real, playing), dead = dead_boards(rules, &t.boards);
            any_refused = lanes_or(any_refused, idle);
            if (refused) store_flags(refused + first, &idle, count - first);
            store_flags(out.dead + first, &dead, count - first);
            start_chains(&t, first - start);
            sift_new(&job, &t, lanes_set(playing), 0);
        }
        finish_resolver(&job);
    }
    return lanes_any(any_refused);
}
