/* Between boards of bytes and a grid, as in vector/convert.h: a vector for each two cells side by
 * side, whose bits are then transposed. */
#pragma once
#include "work.h"

/* The vector that has the cells from `offset` on. Those at odd offsets are kept apart. */
PD_INLINE lanes *pair_at(const work *w, size_t offset) {
    return w->pairs + offset / 2 + offset % 2 * w->shape.pairs;
}

/* Where each row of a word starts. Rows above the board are `missing`. */
PD_INLINE void find_rows(lanes **rows, const work *w, int k) {
    const int height = w->rules->height, width = w->shape.width;
    for (int row = 0; row < PD_WORD_ROWS; row++) {
        const int from_top = height - 1 - k * PD_WORD_ROWS - row;
        rows[row] = from_top < 0 ? w->missing : pair_at(w, (size_t)(from_top * width));
    }
}

/* From the first `count` rows, a constant. An odd width makes one column too many. */
PD_INLINE void make_columns(column *word, int width, lanes *const *rows, int count) {
    PD_NO_UNROLL for (int c = 0; c < width; c += 2) {
        lanes v[16];
        PD_UNROLL for (int row = 0; row < 16; row++)
            v[row] = row < count ? rows[row][c / 2] : NO_LANES;
        rows_to_columns(word + c, v, count);
    }
}

/* Reads a vector from the first of `count` boards, and notes what is wrong with them. */
PD_APART void gather(work *w, const uint8_t *cells, size_t count, int settle) {
    const grid own = w->grid, *const g = &own;
    const size_t size = pd_cells(w->rules), runs = (size + 15) / 16;
    const lanes offset = code_offset(w->rules);
    lanes *const pairs = w->pairs, largest = w->seen.largest, afloat = NO_LANES;
    if (count * size < LANES * size + 16) { /* The last run goes past its board. */
        const size_t given = pd_least(count, LANES) * size;
        cells = memcpy(w->copies, cells, given);
        memset(w->copies + given, 0, LANES * size + 16 - given);
    }
    PD_NO_UNROLL for (size_t run = 0; run < runs; run++) {
        lanes v[8];
        EACH_OF_EIGHT(i) {
            v[i] = lanes_load_pieces(cells + (size_t)i * size + 16 * run, 8 * size);
            largest = lanes_max_bytes(largest, lanes_add_bytes(v[i], offset));
        }
        PD_UNROLL for (int line = 0; line < LANES / 4; line++)
            PD_PREFETCH((uintptr_t)cells + 2 * LANES * size + 16 * LANES * run + 64u * line);
        transpose_words(v);
        EACH_OF_EIGHT(i) pairs[8 * run + i] = v[i];
    }
    w->seen.largest = largest, pairs[8 * runs] = NO_LANES;
    if (g->width % 2)
        for (size_t i = 0, apart = w->shape.pairs; i < 8 * runs; i++)
            pairs[apart + i] = lanes_or(lanes_shr(pairs[i], 8), lanes_shl(pairs[i + 1], 8));
    for (int c = 0; c < g->width; c += 2) w->missing[c / 2] = NO_LANES;
    EACH_WORD(g, k) {
        lanes *rows[PD_WORD_ROWS];
        column *const word = g->board + k * g->stride;
        find_rows(rows, w, k);
        if (w->rules->height - k * PD_WORD_ROWS <= 8) make_columns(word, g->width, rows, 8);
        else make_columns(word, g->width, rows, 16);
        put_column(word + g->width, all_of_color(0));
    }
    if (settle) settle_grid(&w->grid);
    EACH_WORD(g, k) SLOTS_OF(g, k, i) {
        const lanes lower = k ? occupied(column_at(g, i - g->stride)) : ALL_LANES;
        const lanes here = occupied(column_at(g, i));
        afloat = lanes_or(afloat, IS_TALL ? floating_over(here, lower) : floating(here));
    }
    w->seen.afloat = lanes_or(w->seen.afloat, afloat);
}

/* Writes the first `size` bytes in `pairs` of each of `count` lanes, at its index in `out`. */
PD_APART void write_bytes(const work *w, size_t size, const uint16_t *indices, size_t count,
                          uint8_t *out) {
    const lanes *const pairs = w->pairs;
    uint8_t short_ones[LANES][16], *to[LANES], *const unwanted = w->copies + LANES * size;
    for (size_t i = 0; i < LANES; i++)
        to[i] = size < 16 ? short_ones[i] : i < count ? out + indices[i] * size : unwanted;
    PD_NO_UNROLL for (size_t next = 0; next < size; next += 16) {
        /* The last run overlaps, so as to end with the board. */
        const size_t start = next + 16 > size && next ? size - 16 : next;
        const lanes *const from = pairs + start / 2;
        lanes v[8];
        EACH_OF_EIGHT(i) v[i] = from[i];
        if (start % 2)
            EACH_OF_EIGHT(i) v[i] = lanes_or(lanes_shr(v[i], 8), lanes_shl(from[i + 1], 8));
        transpose_words(v);
        EACH_OF_EIGHT(i) PD_UNROLL for (int piece = 0; piece < PIECES; piece++)
            lanes_store_piece(to[8 * piece + i] + start, v[i], piece);
    }
    for (size_t i = 0; size < 16 && i < pd_least(count, LANES); i++)
        memcpy(out + indices[i] * size, short_ones[i], size);
}

/* Writes the board in each of `count` lanes at its index in `cells`. Planes are `step` apart. */
PD_APART void scatter(work *w, const uint16_t *from, size_t step, const uint16_t *indices,
                      size_t count, uint8_t *cells) {
    const int width = w->shape.width;
    const size_t size = pd_cells(w->rules), apart = w->shape.pairs;
    lanes *const pairs = w->pairs;
    for (size_t i = 0; width % 2 && i < 2 * apart; i++) pairs[i] = NO_LANES;
    EACH_WORD(&w->grid, k) {
        lanes *rows[PD_WORD_ROWS];
        find_rows(rows, w, k);
        PD_NO_UNROLL for (int c = 0; c < width; c += 2) {
            column two[2] = {load_column(from, step), all_of_color(0)};
            lanes v[16];
            from += COLUMN_PLANES * step;
            if (c + 1 < width) two[1] = load_column(from, step), from += COLUMN_PLANES * step;
            columns_to_rows(v, two);
            PD_UNROLL for (int row = 0; row < 16; row++) rows[row][c / 2] = v[row];
        }
    }
    for (size_t i = 0; width % 2 && i + 1 < apart; i++) {
        pairs[i] = lanes_or(pairs[i], lanes_shl(pairs[apart + i], 8));
        pairs[i + 1] = lanes_or(pairs[i + 1], lanes_shr(pairs[apart + i], 8));
    }
    for (size_t i = 0; w->rules->garbage && 2 * i < size; i++)
        pairs[i] = with_garbage_bytes(pairs[i]);
    write_bytes(w, size, indices, count, cells);
}
