/* Reading and changing a batch with no chain, and the table of all operations. */
#pragma once
#include "moves.h"

static size_t bytes(const pd_rules *rules, size_t count) {
    return (count / PD_BLOCK + (count % PD_BLOCK != 0)) * pd_block_rows(rules) * PD_VECTOR_BYTES;
}

static int pack(pd_batch to, const uint8_t *cells, int settle) {
    const pd_rules *const rules = to.rules;
    START_WORK(w, rules);
    if (to.count % PD_BLOCK)
        memset(lane_of(rules, to.boards, to.count - to.count % PD_BLOCK), 0, bytes(rules, 1));
    for (size_t first = 0; first < to.count; first += LANES) {
        gather(w, cells + first * pd_cells(rules), to.count - first, settle);
        store_grid(&w->grid, lane_of(rules, to.boards, first));
    }
    return fault_code(rules, &w->seen);
}

PD_INLINE void unpack_vector(work *w, pd_batch batch, size_t first, uint8_t *cells) {
    scatter(w, lane_of(batch.rules, batch.boards, first), PD_BLOCK, LANE_INDEX, batch.count - first,
            cells);
}

static void unpack(pd_batch batch, uint8_t *cells) {
    START_WORK(w, batch.rules);
    for (size_t first = 0; first < batch.count; first += LANES)
        unpack_vector(w, batch, first, cells + first * pd_cells(batch.rules));
}

static void copy_board(const pd_batch *to, size_t at, const pd_batch *from, size_t board) {
    uint16_t *const target = lane_of(to->rules, to->boards, at);
    const uint16_t *const source = lane_of(to->rules, from->boards, board);
    for (size_t row = pd_block_rows(to->rules); row--;)
        target[row * PD_BLOCK] = source[row * PD_BLOCK];
}

static void set_column(pd_batch batch, int c, const uint8_t *cells) {
    const pd_rules *const rules = batch.rules;
    for (int k = 0; k < pd_words(rules); k++) EACH_PLANE(p) {
        const size_t at = (size_t)((k * rules->width + c) * COLUMN_PLANES + p) * PD_BLOCK;
        unsigned plane = 0;
        for (int bit = 0, row = k * PD_WORD_ROWS; bit < PD_WORD_ROWS && row < rules->height;
             bit++, row++)
            plane |= (cells[pd_cell_at(rules, c, row)] >> p & 1u) << bit;
        for (size_t first = 0; first < batch.count; first += LANES)
            lanes_store(lane_of(rules, batch.boards, first) + at, lanes_splat(plane));
    }
}

static void heights(pd_batch batch, int32_t *out) {
    const size_t width = (size_t)batch.rules->width;
    START_WORK(w, batch.rules);
    for (size_t first = 0; first < batch.count; first += LANES) {
        lanes sizes[PD_MAX_WIDTH];
        uint16_t each[LANES];
        load_sized(w, batch, first, sizes);
        for (size_t c = 0; c < width; c++) {
            lanes_store(each, sizes[c]);
            for (size_t i = 0; i < pd_least(batch.count - first, LANES); i++)
                out[(first + i) * width + c] = each[i] - 1;
        }
    }
}

static void hashes(pd_batch batch, uint64_t *out) {
    START_WORK(w, batch.rules);
    for (size_t first = 0; first < batch.count; first += LANES) {
        unpack_vector(w, batch, first, w->copies);
        for (size_t i = 0; i < pd_least(batch.count - first, LANES); i++)
            out[first + i] = pd_hash_cells(batch.rules, w->copies + i * pd_cells(batch.rules));
    }
}

static void drop_garbage(pd_batch batch, const uint16_t *counts) {
    START_WORK(w, batch.rules);
    for (size_t first = 0; first < batch.count; first += LANES) {
        uint16_t *const boards = lane_of(batch.rules, batch.boards, first);
        load_grid(&w->grid, boards, PD_BLOCK);
        for (int c = 0; c < batch.rules->width; c++) {
            const lanes wanted = lanes_and(lanes_load(counts + c * PD_BLOCK + first),
                                           in_first_lanes(batch.count - first));
            for (int dropped = 0; lanes_any(above(wanted, dropped)); dropped++)
                drop(w, c, all_of_color(PUYODICE_GARBAGE), above(wanted, dropped));
        }
        store_grid(&w->grid, boards);
    }
}

#ifdef PD_ALONE
#define GENERAL_TABLE {.resolve_cells = resolve_cells}
#else
#define GENERAL_TABLE                                                                          \
    {.block = PD_BLOCK, .bytes = bytes, .pack = pack, .unpack = unpack,                        \
     .copy_board = copy_board, .set_column = set_column, .heights = heights, .hashes = hashes, \
     .resolve = resolve, .resolve_in_place = resolve_in_place, .resolve_cells = resolve_cells, \
     .legal = legal, .step = play_moves, .expand = expand, .drop_garbage = drop_garbage,       \
     .triggers = find_triggers}
#endif
