/* Between boards of bytes and vectors of bit planes. Transposing 16-bit words gives a vector for
 * each two cells side by side; transposing bits turns those of two columns into their planes. */

enum { PAIRS_IN_ROW = PD_WIDTH / 2, FULL_SIZE = PD_WIDTH * PD_HEIGHT };

/* A board is moved as five runs of eight words; the last overlaps, so as to end with the board. */
PD_INLINE int run_start(int run, int height) {
    return run < 4 ? 8 * run : PAIRS_IN_ROW * height - 8;
}

/* Reads LANES boards of 6 x `height`. Returns the largest bytes seen, after adding `offset`. */
PD_INLINE lanes read_boards(boards *b, const uint8_t *cells, int height, lanes offset) {
    const size_t size = (size_t)(PD_WIDTH * height);
    lanes pairs[PAIRS_IN_ROW * PD_HEIGHT], largest = NO_LANES;
    PD_UNROLL for (int run = 0; run < 5; run++) {
        lanes *v = pairs + run_start(run, height);
        EACH_OF_EIGHT(i) {
            v[i] = lanes_load_pieces(cells + i * size + 2 * run_start(run, height), 8 * size);
            largest = lanes_max_bytes(largest, lanes_add_bytes(v[i], offset));
        }
        transpose_words(v);
    }
    PD_UNROLL for (int pair = 0; pair < PAIRS_IN_ROW; pair++) {
        lanes v[16];
        PD_UNROLL for (int row = 0; row < 16; row++)
            v[row] = row < height ? pairs[(height - 1 - row) * PAIRS_IN_ROW + pair] : NO_LANES;
        swap_bits(v, 4), swap_bits(v, 2), swap_bits(v, 1), swap_bits(v, 8);
        EACH_PLANE(p) {
            b->column[2 * pair].plane[p] = v[p];
            b->column[2 * pair + 1].plane[p] = v[8 + p];
        }
    }
    return largest;
}

/* Writes each lane's board, as 6 x `height`, where `to` says. */
PD_INLINE void write_boards(uint8_t *const *to, const boards *b, int height) {
    lanes pairs[PAIRS_IN_ROW * PD_HEIGHT], runs[5][8];
    PD_UNROLL for (int pair = 0; pair < PAIRS_IN_ROW; pair++) {
        lanes v[16];
        PD_UNROLL for (int bit = 0; bit < 16; bit++) {
            column c = b->column[2 * pair + bit / 8];
            v[bit] = bit % 8 < PD_PLANES ? c.plane[bit % 8] : garbage_in(c);
        }
        swap_bits(v, 8), swap_bits(v, 1), swap_bits(v, 2), swap_bits(v, 4);
        PD_UNROLL for (int row = 0; row < PD_HEIGHT; row++)
            if (row < height) pairs[(height - 1 - row) * PAIRS_IN_ROW + pair] = v[row];
    }
    PD_UNROLL for (int run = 0; run < 5; run++) {
        EACH_OF_EIGHT(i) runs[run][i] = pairs[run_start(run, height) + i];
        transpose_words(runs[run]);
    }
    for (int i = 0; i < 8; i++)
        PD_UNROLL for (int piece = 0; piece < PIECES; piece++) {
            uint8_t *board = to[8 * piece + i];
            PD_UNROLL for (int run = 0; run < 5; run++)
                lanes_store_piece(board + 2 * run_start(run, height), runs[run][i], piece);
        }
}

/* Other sizes go through a 6 x 13 copy, standing in its bottom left corner. */
PD_INLINE int is_direct(const puyodice_rules *rules) {
    return rules->width == PD_WIDTH && rules->height >= 12;
}

PD_INLINE size_t board_size(const puyodice_rules *rules) {
    return (size_t)(rules->width * rules->height);
}

static void copy_rows(const puyodice_rules *rules, uint8_t *to, int to_width, const uint8_t *from,
                      int from_width) {
    const int width = rules->width, height = rules->height;
    for (int row = 0; row < height; row++, to += to_width, from += from_width)
        PD_UNROLL for (int c = 0; c < PD_WIDTH; c++)
            if (c < width) to[c] = from[c];
}

static int pack(const puyodice_rules *rules, const uint8_t *cells, size_t count, int settle,
                pd_block *blocks) {
    const size_t size = board_size(rules);
    /* Adding one wraps garbage round to the smallest code, so that one limit checks them all. */
    const lanes offset = lanes_splat(rules->garbage ? 0x0101 : 0);
    const lanes limit = lanes_add(lanes_splat(0x0101 * rules->colors), offset);
    lanes largest = limit, afloat = NO_LANES;
    if (count % PD_BLOCK) memset(blocks + count / PD_BLOCK, 0, sizeof *blocks);
    for (size_t first = 0; first < count; first += LANES) {
        uint8_t copies[LANES * FULL_SIZE];
        const uint8_t *from = cells + first * size;
        int height = rules->height;
        boards b;
        if (!is_direct(rules) || count - first < LANES) {
            memset(copies, 0, sizeof copies);
            for (size_t i = 0; i < LANES && first + i < count; i++)
                copy_rows(rules, copies + (i + 1) * FULL_SIZE - PD_WIDTH * height, PD_WIDTH,
                          from + i * size, rules->width);
            from = copies, height = PD_HEIGHT;
        }
        largest = lanes_max_bytes(largest, height == 12 ? read_boards(&b, from, 12, offset)
                                                        : read_boards(&b, from, 13, offset));
        if (settle)
            for (int c = 0; c < PD_WIDTH; c++) b.column[c] = settled(b.column[c]);
        EACH_COLUMN(c) afloat = lanes_or(afloat, floating(occupied(b.column[c])));
        store_boards(blocks, first, &b);
    }
    if (lanes_any(lanes_xor(largest, limit))) return PUYODICE_BAD_CELL;
    return lanes_any(afloat) ? PUYODICE_BAD_FLOATING : 0;
}

/* Writes the board in each lane at its index in `cells`, if that is below `count`. */
static void scatter_boards(const puyodice_rules *rules, const boards *b, const uint16_t *indices,
                           size_t count, uint8_t *cells) {
    const size_t size = board_size(rules);
    const int direct = is_direct(rules);
    uint8_t copies[LANES][FULL_SIZE], *to[LANES];
    for (int i = 0; i < LANES; i++)
        to[i] = direct && indices[i] < count ? cells + indices[i] * size : copies[i];
    if (direct && rules->height == 12) write_boards(to, b, 12);
    else write_boards(to, b, 13);
    for (int i = 0; !direct && i < LANES; i++)
        if (indices[i] < count)
            copy_rows(rules, cells + indices[i] * size, rules->width,
                      copies[i] + FULL_SIZE - PD_WIDTH * rules->height, PD_WIDTH);
}

static const uint16_t LANE_INDEX[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                        11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                        22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

static void unpack(const puyodice_rules *rules, const pd_block *blocks, size_t count,
                   uint8_t *cells) {
    for (size_t first = 0; first < count; first += LANES) {
        boards b;
        load_boards(&b, blocks, first);
        scatter_boards(rules, &b, LANE_INDEX, count - first, cells + first * board_size(rules));
    }
}

static void repeat(uint8_t *copies, const uint8_t *board, size_t size, size_t count) {
    lanes head[64 / sizeof(lanes)];
    uint8_t tail[PD_PADDED_BOARD - 64];
    memcpy(head, board, 64);
    memcpy(tail, board + 64, sizeof tail);
    for (; count; count--, copies += size) {
        PD_UNROLL for (size_t i = 0; i < 64 / sizeof(lanes); i++)
            memcpy(copies + i * sizeof(lanes), head + i, sizeof(lanes));
        memcpy(copies + 64, tail, sizeof tail);
    }
}
