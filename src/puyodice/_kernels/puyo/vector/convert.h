/* Between boards of bytes and vectors of bit planes. Transposing 16-bit words gives a vector for
 * each two cells side by side; transposing bits turns those of two columns into their planes. */
#pragma once
#include "bytes.h"
#include "step.h"

enum { PAIRS_IN_ROW = PD_WIDTH / 2, FULL_SIZE = PD_WIDTH * PD_HEIGHT };

/* A board is moved as five runs of eight words; the last overlaps, so as to end with the board. */
PD_INLINE int run_start(int run, int height) {
    return run < 4 ? 8 * run : PAIRS_IN_ROW * height - 8;
}

/* Where the pairs of cells of a row, counted from the floor, are among those of a 6 x 13 board. */
PD_INLINE int row_start(int row) { return (PD_HEIGHT - 1 - row) * PAIRS_IN_ROW; }

/* Reads LANES boards of 6 x `height`, 12 or 13. Returns the largest bytes seen, after adding
 * `offset`. */
PD_INLINE lanes read_boards(boards *b, const uint8_t *cells, int height, lanes offset) {
    const size_t size = (size_t)(PD_WIDTH * height);
    lanes pairs[PAIRS_IN_ROW * PD_HEIGHT], largest = NO_LANES;
    pairs[0] = pairs[1] = pairs[2] = NO_LANES;
    PD_NO_UNROLL for (int run = 0; run < 5; run++) {
        const int start = run_start(run, height);
        lanes v[8];
        EACH_OF_EIGHT(i) {
            v[i] = lanes_load_pieces(cells + i * size + 2 * start, 8 * size);
            largest = lanes_max_bytes(largest, lanes_add_bytes(v[i], offset));
        }
        transpose_words(v);
        EACH_OF_EIGHT(i) pairs[row_start(height - 1) + start + i] = v[i];
    }
    PD_NO_UNROLL for (int pair = 0; pair < PAIRS_IN_ROW; pair++) {
        lanes v[16];
        PD_UNROLL for (int row = 0; row < 16; row++)
            v[row] = row < PD_HEIGHT ? pairs[row_start(row) + pair] : NO_LANES;
        rows_to_columns(&b->column[2 * pair], v, 16);
    }
    return largest;
}

/* Writes each lane's board, as 6 x `height`, at its index in `cells`. */
PD_INLINE void write_boards(uint8_t *cells, const uint16_t *indices, const boards *b,
                            int height) {
    lanes pairs[PAIRS_IN_ROW * PD_HEIGHT], runs[5][8], garbage = NO_LANES;
    PD_NO_UNROLL for (int pair = 0; pair < PAIRS_IN_ROW; pair++) {
        const column *two = &b->column[2 * pair];
        lanes v[16];
        garbage = any_of(garbage, garbage_in(two[0]), garbage_in(two[1]));
        columns_to_rows(v, two);
        PD_UNROLL for (int row = 0; row < PD_HEIGHT; row++) pairs[row_start(row) + pair] = v[row];
    }
    if (lanes_any(garbage))
        for (int i = 0; i < PAIRS_IN_ROW * PD_HEIGHT; i++) pairs[i] = with_garbage_bytes(pairs[i]);
    PD_NO_UNROLL for (int run = 0; run < 5; run++) {
        lanes v[8];
        EACH_OF_EIGHT(i) v[i] = pairs[row_start(height - 1) + run_start(run, height) + i];
        transpose_words(v);
        EACH_OF_EIGHT(i) runs[run][i] = v[i];
    }
    PD_NO_UNROLL for (int i = 0; i < 8; i++)
        PD_UNROLL for (int piece = 0; piece < PIECES; piece++) {
            uint8_t *board = cells + (size_t)indices[8 * piece + i] * PD_WIDTH * height;
            PD_UNROLL for (int run = 0; run < 5; run++)
                lanes_store_piece(board + 2 * run_start(run, height), runs[run][i], piece);
        }
}

/* Other sizes go through a 6 x 13 copy, standing in its bottom left corner. */
PD_INLINE int is_direct(const pd_rules *rules) {
    return rules->width == PD_WIDTH && rules->height >= 12;
}

static void copy_rows(const pd_rules *rules, uint8_t *to, int to_width, const uint8_t *from,
                      int from_width) {
    const int width = rules->width, height = rules->height;
    for (int row = 0; row < height; row++, to += to_width, from += from_width)
        PD_UNROLL for (int c = 0; c < PD_WIDTH; c++)
            if (c < width) to[c] = from[c];
}

/* Reads a vector from the first of `count` boards. */
static void gather_boards(const pd_rules *rules, boards *b, const uint8_t *cells,
                          size_t count, int settle, faults *seen) {
    uint8_t copies[LANES * FULL_SIZE];
    int height = rules->height;
    lanes afloat = seen->afloat;
    if (!is_direct(rules) || count < LANES) {
        memset(copies, 0, sizeof copies);
        for (size_t i = 0; i < LANES && i < count; i++)
            copy_rows(rules, copies + (i + 1) * FULL_SIZE - PD_WIDTH * height, PD_WIDTH,
                      cells + i * pd_cells(rules), rules->width);
        cells = copies, height = PD_HEIGHT;
    }
    const lanes largest = read_boards(b, cells, height, code_offset(rules));
    seen->largest = lanes_max_bytes(seen->largest, largest);
    if (settle)
        PD_NO_UNROLL for (int c = 0; c < PD_WIDTH; c++) b->column[c] = settled(b->column[c]);
    EACH_COLUMN(c) afloat = lanes_or(afloat, floating(occupied(b->column[c])));
    seen->afloat = afloat;
}

static int pack(pd_batch to, const uint8_t *cells, int settle) {
    const size_t size = pd_cells(to.rules);
    faults seen = no_faults(to.rules);
    pd_clear_last_block(to);
    for (size_t first = 0; first < to.count; first += LANES) {
        boards b;
        gather_boards(to.rules, &b, cells + first * size, to.count - first, settle, &seen);
        store_boards(to.boards, first, &b);
    }
    return fault_code(to.rules, &seen);
}

/* Writes the board in each of the first `count` lanes at its index in `cells`. */
static void scatter_boards(const pd_rules *rules, const boards *b, const uint16_t *indices,
                           size_t count, uint8_t *cells) {
    const size_t size = pd_cells(rules);
    const int in_place = is_direct(rules) && count >= LANES;
    const int height = is_direct(rules) ? rules->height : PD_HEIGHT;
    uint8_t copies[LANES * FULL_SIZE];
    write_boards(in_place ? cells : copies, in_place ? indices : LANE_INDEX, b, height);
    for (size_t i = 0; !in_place && i < pd_least(count, LANES); i++) {
        const uint8_t *const from = copies + ((i + 1) * height - rules->height) * PD_WIDTH;
        if (rules->width == PD_WIDTH) memcpy(cells + indices[i] * size, from, size);
        else copy_rows(rules, cells + indices[i] * size, rules->width, from, PD_WIDTH);
    }
}

static void unpack(pd_batch batch, uint8_t *cells) {
    const size_t size = pd_cells(batch.rules);
    for (size_t first = 0; first < batch.count; first += LANES) {
        boards b;
        load_boards(&b, batch.boards, first);
        scatter_boards(batch.rules, &b, LANE_INDEX, batch.count - first, cells + first * size);
    }
}
