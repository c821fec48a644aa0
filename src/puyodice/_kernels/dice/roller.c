/* Dice, one game in each lane. All but the visit to the cell under the die is vector work. */
#include "roller.h"

#include "backends/begin.h"
#ifdef LANES
#if LANES <= 8
/* Vectors of eight lanes are no faster than one game at a time. */
const pd_roller PD_TABLE(pd_roller) = {NULL, 0};
#else

enum { TOP, BOTTOM, NORTH, SOUTH, EAST, WEST, FACES, MOVES_AT_ONCE = 16 };

typedef struct {
    lanes row, column, face[FACES];
} dice;

/* All ones where the die really goes that way. */
typedef struct {
    lanes east, west, north, south;
} heading;

PD_INLINE heading walk(dice *d, lanes move, int rows, int columns) {
    heading h;
    lanes past_1 = above(move, 1), past_2 = above(move, 2), past_3 = above(move, 3);
    h.east = lanes_and(lanes_without(above(move, 0), past_1),
                       lanes_greater(lanes_splat(columns - 1), d->column));
    h.west = lanes_and(lanes_without(past_1, past_2), above(d->column, 0));
    h.north = lanes_and(lanes_without(past_2, past_3), above(d->row, 0));
    h.south = lanes_and(past_3, lanes_greater(lanes_splat(rows - 1), d->row));
    d->column = lanes_sub(lanes_add(d->column, where(h.east, 1)), where(h.west, 1));
    d->row = lanes_sub(lanes_add(d->row, where(h.south, 1)), where(h.north, 1));
    return h;
}

PD_INLINE lanes either_way(lanes kept, lanes way, lanes value, lanes other_way, lanes other_value) {
    return choose_second_if(choose_second_if(kept, value, way), other_value, other_way);
}

PD_INLINE void tip_over(dice *d, heading h) {
    const dice was = *d;
    const lanes *f = was.face;
    d->face[TOP] = either_way(either_way(f[TOP], h.east, f[WEST], h.west, f[EAST]),
                              h.north, f[SOUTH], h.south, f[NORTH]);
    d->face[BOTTOM] = either_way(either_way(f[BOTTOM], h.east, f[EAST], h.west, f[WEST]),
                                 h.north, f[NORTH], h.south, f[SOUTH]);
    d->face[EAST] = either_way(f[EAST], h.east, f[TOP], h.west, f[BOTTOM]);
    d->face[WEST] = either_way(f[WEST], h.east, f[BOTTOM], h.west, f[TOP]);
    d->face[NORTH] = either_way(f[NORTH], h.north, f[TOP], h.south, f[BOTTOM]);
    d->face[SOUTH] = either_way(f[SOUTH], h.north, f[BOTTOM], h.south, f[TOP]);
}

/* Plays one move of each game. Returns lanes that are all ones where the die rolled. */
PD_INLINE lanes roll_once(dice *d, lanes move, uint8_t *grids, int rows, int columns) {
    const size_t size = (size_t)(rows * columns);
    const heading h = walk(d, move, rows, columns);
    const lanes rolled = lanes_or(any_of(h.east, h.west, h.north), h.south);
    PD_ALIGNED uint16_t offsets[LANES], values[LANES];
    /* Plain loads and stores beat the lane inserts and extracts that a compiler would choose. */
    volatile uint16_t *const offset = offsets, *const value = values;
    uint8_t *grid = grids;
    lanes_store(offsets, lanes_add(lanes_mul(d->row, lanes_splat(columns)), d->column));
    tip_over(d, h);
    if (!grids) return rolled;
    PD_UNROLL_BY_EIGHT for (int i = 0; i < LANES; i++, grid += size) value[i] = grid[offset[i]];
    lanes cell = lanes_load(values), takes = lanes_and(rolled, above(cell, 0));
    lanes_store(values, choose_second_if(cell, lanes_without(d->face[BOTTOM], takes), rolled));
    d->face[BOTTOM] = choose_second_if(d->face[BOTTOM], cell, takes);
    grid = grids;
    PD_UNROLL_BY_EIGHT for (int i = 0; i < LANES; i++, grid += size)
        grid[offset[i]] = (uint8_t)value[i];
    return rolled;
}

PD_INLINE void write_pairs(uint8_t *to, size_t stride, lanes *pairs) {
    transpose_words(pairs);
    EACH_OF_EIGHT(i) PD_UNROLL for (int piece = 0; piece < PIECES; piece++)
        lanes_store_piece(to + (8 * piece + i) * stride, pairs[i], piece);
}

/* Plays 16 moves of each game, `stride` bytes apart. */
static void roll_sixteen(dice *state, uint8_t *grids, int rows, int columns, const uint8_t *moves,
                         uint8_t *tops, uint8_t *rolled, size_t stride) {
    lanes pairs[8], top_pairs[8], rolled_pairs[8];
    dice d = *state;
    EACH_OF_EIGHT(i) pairs[i] = lanes_load_pieces(moves + i * stride, 8 * stride);
    transpose_words(pairs);
    for (int i = 0; i < 8; i++) {
        lanes first = roll_once(&d, where(pairs[i], 0xFF), grids, rows, columns), top = d.face[TOP];
        lanes second = roll_once(&d, lanes_shr(pairs[i], 8), grids, rows, columns);
        top_pairs[i] = lanes_or(top, lanes_shl(d.face[TOP], 8));
        rolled_pairs[i] = lanes_or(where(first, 0x0001), where(second, 0x0100));
    }
    write_pairs(tops, stride, top_pairs);
    write_pairs(rolled, stride, rolled_pairs);
    *state = d;
}

/* The last moves of each game go through a copy that is padded to 16. */
static void roll_rest(dice *d, uint8_t *grids, int rows, int columns, const uint8_t *moves,
                      uint8_t *tops, uint8_t *rolled, size_t stride, size_t count) {
    uint8_t copies[3][LANES * MOVES_AT_ONCE] = {{0}};
    for (size_t i = 0; i < LANES; i++)
        memcpy(copies[0] + i * MOVES_AT_ONCE, moves + i * stride, count);
    roll_sixteen(d, grids, rows, columns, copies[0], copies[1], copies[2], MOVES_AT_ONCE);
    for (size_t i = 0; i < LANES; i++) {
        memcpy(tops + i * stride, copies[1] + i * MOVES_AT_ONCE, count);
        memcpy(rolled + i * stride, copies[2] + i * MOVES_AT_ONCE, count);
    }
}

static int roll(uint8_t *grids, int rows, int columns, puyodice_die *each, const uint8_t *moves,
                size_t length, uint8_t *tops, uint8_t *rolled) {
    uint16_t x[LANES], y[LANES], face[FACES][LANES];
    size_t at = 0;
    uint8_t largest = 0;
    dice d;
    for (int i = 0; i < LANES; i++) {
        x[i] = (uint16_t)each[i].row, y[i] = (uint16_t)each[i].column;
        if (each[i].row != x[i] || each[i].column != y[i] || x[i] >= rows || y[i] >= columns)
            return PUYODICE_BAD_POSITION;
        for (int f = 0; f < FACES; f++) face[f][i] = each[i].faces[f];
    }
    d.row = lanes_load(x), d.column = lanes_load(y);
    for (int f = 0; f < FACES; f++) d.face[f] = lanes_load(face[f]);

    /* One pass in order brings each array into the cache far sooner than a stream for each game. */
    for (size_t i = 0; i < LANES * length; i++) largest = moves[i] > largest ? moves[i] : largest;
    if (largest > 4) return PUYODICE_BAD_MOVE;
    memset(tops, 0, LANES * length);
    memset(rolled, 0, LANES * length);

    for (; at + MOVES_AT_ONCE <= length; at += MOVES_AT_ONCE)
        roll_sixteen(&d, grids, rows, columns, moves + at, tops + at, rolled + at, length);
    if (at < length)
        roll_rest(&d, grids, rows, columns, moves + at, tops + at, rolled + at, length,
                  length - at);

    lanes_store(x, d.row), lanes_store(y, d.column);
    for (int f = 0; f < FACES; f++) lanes_store(face[f], d.face[f]);
    for (int i = 0; i < LANES; i++) {
        each[i].row = x[i], each[i].column = y[i];
        for (int f = 0; f < FACES; f++) each[i].faces[f] = (uint8_t)face[f][i];
    }
    return 0;
}

const pd_roller PD_TABLE(pd_roller) = {roll, LANES};
#endif
#endif
#include "backends/end.h"
