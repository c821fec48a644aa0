/* Dice, one game in each byte of a vector. Where a die goes does not depend on any number, so 16
 * moves are walked first, and then the faces and the maps are brought up to date. */
#include "roller.h"

#include "backends/begin.h"
#ifdef LANES
#if PD_BACKEND != PD_BACKEND_AVX2 && PD_BACKEND != PD_BACKEND_AVX512
const pd_roller PD_TABLE(pd_roller) = {NULL, 0};
#else
#include "bytes.h"

enum { TOP, BOTTOM, NORTH, SOUTH, EAST, WEST, FACES, MOVES_AT_ONCE = HALF, CACHE_LINE = 64 };

typedef struct {
    bytes row, column, face[FACES];
    offsets first_cells, first_walls;
    pd_maps maps;
} games;

/* One move of each game. The masks are zero where it is ignored. */
typedef struct {
    bytes east_west, north_south, east_north;
    offsets cells;
} step;

PD_INLINE bytes rolls(const step *s) { return bytes_or(s->east_west, s->north_south); }

PD_INLINE void walk(games *g, const bytes *moves, size_t count, step *steps) {
    const pd_maps maps = g->maps;
    bytes row = g->row, column = g->column;
    PD_NO_UNROLL for (size_t i = 0; i < count; i++) {
        const bytes move = moves[i], at_east_edge = where_equal(column, maps.columns - 1);
        const bytes east = bytes_without(where_equal(move, 1), at_east_edge);
        const bytes west = bytes_without(where_equal(move, 2), where_equal(column, 0));
        const bytes north = bytes_without(where_equal(move, 3), where_equal(row, 0));
        const bytes south = bytes_without(where_equal(move, 4), where_equal(row, maps.rows - 1));
        const bytes right = bytes_sub(west, east), down = bytes_sub(north, south); /* Set is -1. */
        bytes open = bytes_splat(0xFF);
        step *s = steps + i;
        if (maps.walls) {
            offsets ahead;
            locate(&ahead, &g->first_walls, bytes_add(row, down), bytes_add(column, right),
                   maps.columns);
            open = where_equal(gather(maps.walls, &ahead), 0);
        }
        row = bytes_add(row, bytes_and(down, open));
        column = bytes_add(column, bytes_and(right, open));
        s->east_west = bytes_and(bytes_or(east, west), open);
        s->north_south = bytes_and(bytes_or(north, south), open);
        s->east_north = bytes_and(bytes_or(east, north), open);
        if (maps.cells) locate(&s->cells, &g->first_cells, row, column, maps.columns);
    }
    g->row = row, g->column = column;
}

/* A roll exchanges top and bottom with a pair of sides. One of the pairs also turns over. */
PD_INLINE void tip_over(bytes *face, const step *s) {
    exchange_where(face + TOP, face + BOTTOM, bytes_without(rolls(s), s->east_north));
    exchange_where(face + TOP, face + EAST, s->east_west);
    exchange_where(face + BOTTOM, face + WEST, s->east_west);
    exchange_where(face + TOP, face + NORTH, s->north_south);
    exchange_where(face + BOTTOM, face + SOUTH, s->north_south);
    exchange_where(face + TOP, face + BOTTOM, s->east_north);
}

PD_INLINE void stamp(bytes *bottom, uint8_t *cells, const step *s) {
    const bytes rolled = rolls(s), ignored = where_equal(rolled, 0);
    bytes under = gather_and_replace(cells, &s->cells, bytes_and(*bottom, rolled), ignored);
    exchange_where(bottom, &under, bytes_without(rolled, where_equal(under, 0)));
}

/* Plays up to 16 moves of each game, but reads and writes 16. Games are `stride` bytes apart. */
static void play(games *g, const uint8_t *moves, uint8_t *tops, uint8_t *rolled, size_t stride,
                 size_t count) {
    uint8_t *const cells = g->maps.cells;
    bytes commands[MOVES_AT_ONCE], shown[MOVES_AT_ONCE], face[FACES];
    step steps[MOVES_AT_ONCE];
    read_sixteen(commands, moves, stride);
    walk(g, commands, count, steps);
    PD_UNROLL for (int f = 0; f < FACES; f++) face[f] = g->face[f];
    PD_NO_UNROLL for (size_t i = 0; i < count; i++) {
        tip_over(face, steps + i);
        if (cells) stamp(face + BOTTOM, cells, steps + i);
        shown[i] = face[TOP];
        commands[i] = bytes_and(rolls(steps + i), bytes_splat(1));
    }
    PD_UNROLL for (int f = 0; f < FACES; f++) g->face[f] = face[f];
    for (size_t i = count; i < MOVES_AT_ONCE; i++) shown[i] = face[TOP];
    write_sixteen(shown, tops, stride);
    write_sixteen(commands, rolled, stride);
}

/* The last moves of each game go through a copy that is padded to 16. */
static void play_rest(games *g, const uint8_t *moves, uint8_t *tops, uint8_t *rolled, size_t stride,
                      size_t count) {
    uint8_t copies[3][GAMES * MOVES_AT_ONCE] = {{0}};
    for (size_t i = 0; i < GAMES; i++)
        memcpy(copies[0] + i * MOVES_AT_ONCE, moves + i * stride, count);
    play(g, copies[0], copies[1], copies[2], MOVES_AT_ONCE, count);
    for (size_t i = 0; i < GAMES; i++) {
        memcpy(tops + i * stride, copies[1] + i * MOVES_AT_ONCE, count);
        memcpy(rolled + i * stride, copies[2] + i * MOVES_AT_ONCE, count);
    }
}

/* The CPU cannot follow a stream for each game, so the next games' arrays are fetched in order. */
PD_INLINE void prefetch_next_games(const uint8_t *array, size_t length, size_t at) {
    PD_UNROLL for (size_t i = 0; i < GAMES * MOVES_AT_ONCE; i += CACHE_LINE)
        PD_PREFETCH((uintptr_t)array + GAMES * (length + at) + i);
}

static int roll(const pd_maps *maps, puyodice_die *dice, const uint8_t *moves, size_t length,
                uint8_t *tops, uint8_t *rolled) {
    uint8_t row[GAMES], column[GAMES], face[FACES][GAMES];
    size_t at = 0;
    games g;
    g.maps = *maps;
    for (int i = 0; i < GAMES; i++) {
        const puyodice_die die = dice[i];
        if (die.row < 0 || die.row >= maps->rows || die.column < 0 || die.column >= maps->columns)
            return PUYODICE_BAD_POSITION;
        row[i] = (uint8_t)die.row, column[i] = (uint8_t)die.column;
        for (int f = 0; f < FACES; f++) face[f][i] = die.faces[f];
        g.first_cells.each[slot_of(i)] = (uint32_t)(i * maps->rows * maps->columns);
        g.first_walls.each[slot_of(i)] = (uint32_t)(i * maps->wall_stride);
    }
    g.row = bytes_load(row), g.column = bytes_load(column);
    for (int f = 0; f < FACES; f++) g.face[f] = bytes_load(face[f]);
    if (!all_at_most(moves, length, 4)) return PUYODICE_BAD_MOVE;

    for (; at + MOVES_AT_ONCE <= length; at += MOVES_AT_ONCE) {
        prefetch_next_games(moves, length, at);
        prefetch_next_games(tops, length, at);
        prefetch_next_games(rolled, length, at);
        play(&g, moves + at, tops + at, rolled + at, length, MOVES_AT_ONCE);
    }
    if (at < length) play_rest(&g, moves + at, tops + at, rolled + at, length, length - at);

    bytes_store(row, g.row), bytes_store(column, g.column);
    for (int f = 0; f < FACES; f++) bytes_store(face[f], g.face[f]);
    for (int i = 0; i < GAMES; i++) {
        dice[i].row = row[i], dice[i].column = column[i];
        for (int f = 0; f < FACES; f++) dice[i].faces[f] = face[f][i];
    }
    return 0;
}

const pd_roller PD_TABLE(pd_roller) = {roll, GAMES};
#endif
#endif
#include "backends/end.h"
