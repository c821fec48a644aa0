/* Which small deviations from the rules change a game's answer?
 *
 * A game is played forwards, and then read backwards to learn which numbers will still be printed.
 * Losing or replacing such a number shows. Deviations are told apart by where they strike.
 */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SIDE = 20, CELLS = SIDE * SIDE, MOVES = 1000, WAYS = 4, FACES = 6, NUMBERS = 10, SPELL = 25 };
enum { TOP, BOTTOM, NORTH, SOUTH, EAST, WEST };

/* Each kind is followed by as many numbers as it has places. */
enum {
    FACE_LOST_BY_POSE = 0,
    FACE_LOST_BY_TURN = FACE_LOST_BY_POSE + FACES * FACES * WAYS * FACES,
    FACE_LOST_BY_NUMBER = FACE_LOST_BY_TURN + WAYS * WAYS * FACES,
    FACE_LOST_BY_TIME = FACE_LOST_BY_NUMBER + NUMBERS * WAYS * FACES,
    NOT_PICKED_UP = FACE_LOST_BY_TIME + MOVES / SPELL,
    NOT_CLEARED = NOT_PICKED_UP + CELLS,
    NOT_WRITTEN = NOT_CLEARED + CELLS,
    NOT_COPIED_BY_NUMBERS = NOT_WRITTEN + CELLS,
    WALL_MISPLACED = NOT_COPIED_BY_NUMBERS + NUMBERS * NUMBERS,
    WALL_OPEN = WALL_MISPLACED + WAYS * SIDE,
    MOVE_REFUSED = WALL_OPEN + WAYS * SIDE,
    START_MISREAD = MOVE_REFUSED + 2 * WAYS * SIDE,
    LAST_MOVE_LOST = START_MISREAD + 2 * SIDE,
    DEVIATIONS = LAST_MOVE_LOST + 2 * WAYS
};
const int deviations = DEVIATIONS;

/* By the command less one: east, west, north, south. */
static const int DOWN[WAYS] = {0, 0, -1, 1}, RIGHT[WAYS] = {1, -1, 0, 0};
static const int LEADING[WAYS] = {EAST, WEST, NORTH, SOUTH};

/* The state just after a command, before anything is copied. Faces are named as they began. */
typedef struct {
    int way, row, column, cell;
    bool rolled;
    uint8_t face_at[FACES], number_on[FACES];
} moment;

static void note(uint8_t *exposed, int deviation, bool shows) {
    exposed[deviation / 8] |= shows << deviation % 8;
}

static void play(const uint8_t *grid, int rows, int columns, const int64_t *start,
                 const uint8_t *moves, int length, moment *moments) {
    uint8_t map[CELLS];
    moment now = {.row = (int)start[0], .column = (int)start[1], .face_at = {0, 1, 2, 3, 4, 5}};
    for (int i = 0; i < rows * columns; i++) map[i] = grid[i];
    for (int t = 0; t < length; t++) {
        now.way = moves[t] - 1;
        int row = now.row + DOWN[now.way], column = now.column + RIGHT[now.way];
        now.rolled = 0 <= row && row < rows && 0 <= column && column < columns;
        if (!now.rolled) {
            moments[t] = now;
            continue;
        }
        uint8_t *face = now.face_at, old_top = face[TOP], *cell = &map[row * columns + column];
        int leading = LEADING[now.way], trailing = leading ^ 1;
        face[TOP] = face[trailing], face[trailing] = face[BOTTOM];
        face[BOTTOM] = face[leading], face[leading] = old_top;
        now.row = row, now.column = column, now.cell = *cell;
        moments[t] = now;
        if (*cell) now.number_on[face[BOTTOM]] = *cell, *cell = 0;
        else *cell = now.number_on[face[BOTTOM]];
    }
}

/* What the rest of the game does with the faces and cells. */
typedef struct {
    bool face_printed[FACES], cell_printed[CELLS];
    /* At the next visit to each cell: the bottom's number, and if what it then holds is printed. */
    uint8_t next_bottom[CELLS];
    bool next_bottom_printed[CELLS];
} future;

static void miss_copies(const moment *m, future *f, uint8_t *exposed) {
    int at = m->row * SIDE + m->column, face = m->face_at[BOTTOM], bottom = m->number_on[face];
    int copied = m->cell ? m->cell : bottom;
    bool printed = f->face_printed[face], shows;
    /* Whether the next visit shows if the cell holds the copied number or 0. */
    bool cell_shows = copied && f->next_bottom_printed[at] && f->next_bottom[at] != copied;
    if (m->cell) {
        note(exposed, NOT_PICKED_UP + at, shows = printed && bottom != copied);
        note(exposed, NOT_CLEARED + at, cell_shows);
        f->cell_printed[at] = printed, f->face_printed[face] = false;
    } else {
        note(exposed, NOT_WRITTEN + at, shows = cell_shows);
        f->face_printed[face] |= f->cell_printed[at], f->cell_printed[at] = false;
    }
    note(exposed, NOT_COPIED_BY_NUMBERS + NUMBERS * m->cell + bottom, shows);
    f->next_bottom[at] = (uint8_t)bottom, f->next_bottom_printed[at] = printed;
}

static void lose_faces(const moment *m, int t, const future *f, uint8_t *exposed) {
    int pose = m->face_at[TOP] * FACES + m->face_at[NORTH], last_way = t ? m[-1].way : 0;
    for (int side = 0; side < FACES; side++) {
        int number = m->number_on[m->face_at[side]], roll = m->way * FACES + side;
        if (!number || !f->face_printed[m->face_at[side]]) continue;
        note(exposed, FACE_LOST_BY_POSE + WAYS * FACES * pose + roll, true);
        note(exposed, FACE_LOST_BY_TURN + WAYS * FACES * last_way + roll, true);
        note(exposed, FACE_LOST_BY_NUMBER + WAYS * FACES * number + roll, true);
        note(exposed, FACE_LOST_BY_TIME + t / SPELL, true);
    }
}

/* A move that is wrongly made or refused changes the number of lines at once. */
static void misjudge_walls(const moment *m, int rows, int columns, uint8_t *exposed) {
    bool sideways = RIGHT[m->way];
    int along = sideways ? m->row : m->column, across = sideways ? m->column : m->row;
    note(exposed, WALL_MISPLACED + SIDE * m->way + (sideways ? columns : rows) - 1, !m->rolled);
    note(exposed, WALL_OPEN + SIDE * m->way + along, !m->rolled);
    note(exposed, MOVE_REFUSED + SIDE * m->way + along, m->rolled);
    note(exposed, MOVE_REFUSED + SIDE * (WAYS + m->way) + across, m->rolled);
}

/* Sets a bit of `exposed` for each deviation that shows; a game has (deviations + 7) / 8 bytes.
 * The games are as `dice.run` takes them, and within the judge's limits. */
void find_exposed(const uint8_t *grids, size_t count, int rows, int columns, const int64_t *starts,
                  const uint8_t *moves, int padded, uint8_t *exposed) {
    static moment moments[MOVES];
    for (size_t i = 0; i < count; i++, moves += padded, exposed += (DEVIATIONS + 7) / 8) {
        int length = padded;
        while (!moves[length - 1]) length--;
        play(grids + i * rows * columns, rows, columns, starts + 2 * i, moves, length, moments);
        future f = {0};
        for (int t = length - 1; t >= 0; t--) {
            const moment *m = &moments[t];
            misjudge_walls(m, rows, columns, exposed);
            if (!m->rolled) continue;
            f.face_printed[m->face_at[TOP]] = true;
            miss_copies(m, &f, exposed);
            lose_faces(m, t, &f, exposed);
        }
        const moment *last = &moments[length - 1];
        note(exposed, LAST_MOVE_LOST + WAYS * (length == MOVES) + last->way,
             last->rolled && last->number_on[last->face_at[TOP]]);
        note(exposed, START_MISREAD + (int)starts[2 * i], true);
        note(exposed, START_MISREAD + SIDE + (int)starts[2 * i + 1], true);
    }
}
