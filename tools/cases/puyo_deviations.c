/* Which small deviations from the rules change a board's answer?
 *
 * Each is made once, in one step of the true run, and the kernel plays out the rest. They are told
 * apart by where they strike, because a program's fault often strikes only one row, column or cell.
 */
#include <stdbool.h>

#include "puyodice.h"

enum { WIDTH = 6, HEIGHT = 12, CELLS = WIDTH * HEIGHT, STRIDE = 16, SHAPES = 509 };

/* Each kind is followed by as many numbers as it has places. */
enum {
    LEFT_BEHIND = 0,
    LEFT_BEHIND_BY_SHAPE = LEFT_BEHIND + CELLS,
    LEFT_BEHIND_BY_SIZE = LEFT_BEHIND_BY_SHAPE + SHAPES,
    LEFT_BEHIND_BY_DISTANCE = LEFT_BEHIND_BY_SIZE + CELLS,
    SEARCH_CUT_SHORT = LEFT_BEHIND_BY_DISTANCE + 2 * CELLS,
    CELL_UNSEEN = SEARCH_CUT_SHORT + 2 * CELLS,
    LINK_UNSEEN = CELL_UNSEEN + 2 * CELLS,
    FALSE_LINK = LINK_UNSEEN + 2 * CELLS,
    THREE_POP = FALSE_LINK + 2 * CELLS + 3 * HEIGHT + WIDTH,
    POPS_LATE = THREE_POP + CELLS,
    POPS_LATE_BY_SIZE = POPS_LATE + 2 * 3 * CELLS,
    POPS_LATE_IN_A_CROWD = POPS_LATE_BY_SIZE + 2 * CELLS,
    POPS_LATE_IN_A_LINE = POPS_LATE_IN_A_CROWD + CELLS / 4 + 1,
    FALLS_EARLY = POPS_LATE_IN_A_LINE + 4 * (HEIGHT + WIDTH),
    HOLE_STAYS = FALLS_EARLY + CELLS,
    FALLS_SHORT = HOLE_STAYS + CELLS,
    GAPS_STAY = FALLS_SHORT + CELLS,
    HOLES_CLOSED_OUT_OF_ORDER = GAPS_STAY + CELLS,
    LOST_IN_THE_FALL = HOLES_CLOSED_OUT_OF_ORDER + 8 * WIDTH,
    COPIED_IN_THE_FALL = LOST_IN_THE_FALL + CELLS,
    DEVIATIONS = COPIED_IN_THE_FALL + CELLS
};
const int deviations = DEVIATIONS;

/* A set of cells: bit STRIDE * column + row, with row 0 on the floor. */
typedef unsigned __int128 cells;
typedef struct { cells planes[3]; } board;
typedef struct { cells up, right; } links;

/* One step of the true run. */
typedef struct {
    const puyodice_api *api;
    board before;
    links joined;
    cells popped, groups[CELLS / 4];
    int group_count, steps_done, steps_left;
    uint8_t *exposed;
} step;

static const puyodice_rules BOJ = PUYODICE_BOJ;
static const cells FLOOR = (cells)0x00010001 << 64 | 0x0001000100010001;

#define EACH(cell, set) \
    for (cells cell, rest_##cell = (set); (cell = first(rest_##cell)); rest_##cell ^= cell)

static cells first(cells set) { return set & -set; }
static int size(cells set) { return __builtin_popcountll(set) + __builtin_popcountll(set >> 64); }
static int column(cells set) { return size(first(set) - 1) / STRIDE; }
static int row(cells set) { return size(first(set) - 1) % STRIDE; }
static int place(cells set) { return column(set) * HEIGHT + row(set); }
static cells at(int x, int y) { return (cells)1 << (STRIDE * x + y); }
static cells whole_column(int x) { return at(x, HEIGHT) - at(x, 0); }
static cells below(cells cell) { return (cell - 1) & whole_column(column(cell)); }
static cells filled(board b) { return b.planes[0] | b.planes[1] | b.planes[2]; }

static unsigned rows_of(cells set) {
    unsigned rows = 0;
    for (int x = 0; x < WIDTH; x++) rows |= (uint16_t)(set >> STRIDE * x);
    return rows;
}

static int bottom(cells set) { return __builtin_ctz(rows_of(set)); }
static int top(cells set) { return 31 - __builtin_clz(rows_of(set)); }

static int last_column(cells set) {
    int x = WIDTH - 1;
    while (!(set & whole_column(x))) x--;
    return x;
}

/* The puyos that have their own colour `distance` bits further on. */
static cells alike(board b, int distance) {
    cells same = filled(b);
    for (int p = 0; p < 3; p++) same &= ~(b.planes[p] ^ b.planes[p] >> distance);
    return same;
}

static links links_of(board b) { return (links){alike(b, 1), alike(b, STRIDE)}; }

static cells spread(cells set, links l) {
    return set | (set & l.up) << 1 | (set >> 1 & l.up) | (set & l.right) << STRIDE |
           (set >> STRIDE & l.right);
}

static cells group_of(cells set, links l) {
    for (cells wider; (wider = spread(set, l)) != set;) set = wider;
    return set;
}

/* A group of four has a cell with three links, or two linked cells with two. */
static cells popping(links l) {
    cells down = l.up << 1, left = l.right << STRIDE;
    cells upright = l.up & down, flat = l.right & left, bent = (l.up | down) & (l.right | left);
    cells two = upright | flat | bent;
    return group_of(((upright | flat) & bent) | (two & two >> 1 & l.up) |
                    (two & two >> STRIDE & l.right), l);
}

static board without(board b, cells set) {
    for (int p = 0; p < 3; p++) b.planes[p] &= ~set;
    return b;
}

/* Cuts cells out of their columns. What is above them comes down; other holes stay. */
static board closed(board b, cells set) {
    while (set) {
        cells borrowed = (set | FLOOR << HEIGHT) - FLOOR; /* In each column at once. */
        cells lowest = set & ~borrowed, under = borrowed & ~set;
        for (int p = 0; p < 3; p++)
            b.planes[p] = (b.planes[p] & under) | (b.planes[p] & ~under & ~lowest) >> 1;
        set = (set ^ lowest) >> 1;
    }
    return b;
}

static cells holes_of(board b) {
    cells covered = filled(b);
    for (int by = 1; by < HEIGHT; by *= 2)
        covered |= covered >> by & ((FLOOR << (STRIDE - by)) - FLOOR);
    return covered & ~filled(b);
}

static int steps_once_fallen(const puyodice_api *api, board b) {
    puyodice_field field;
    b = closed(b, holes_of(b));
    for (int p = 0; p < 3; p++)
        for (int x = 0; x < 8; x++) field.planes[p][x] = (uint16_t)(b.planes[p] >> STRIDE * x);
    return api->field_chains(&BOJ, &field);
}

static int steps_if_popped(const step *s, board b, cells popped) {
    return popped ? 1 + steps_once_fallen(s->api, without(b, popped)) : 0;
}

/* The step pops these cells, in place of the right ones. */
static bool popping_shows(const step *s, cells popped) {
    return popped != s->popped && steps_if_popped(s, s->before, popped) != s->steps_left;
}

/* The step leaves this board, in place of the right one. Its puyos may float. */
static bool leaving_shows(const step *s, board b) {
    return 1 + steps_if_popped(s, b, popping(links_of(b))) != s->steps_left;
}

static void note(const step *s, int deviation, bool shows) {
    s->exposed[deviation / 8] |= shows << deviation % 8;
}

/* Returns the cells that show. */
static cells leave_cells_behind(const step *s, cells group) {
    cells showing = 0;
    int to_corner = STRIDE * column(group) + bottom(group), count = size(group);
    EACH(cell, group) {
        if (!popping_shows(s, s->popped ^ cell)) continue;
        showing |= cell;
        cells shape_and_cell = (group >> to_corner) + (cell >> to_corner << 8);
        note(s, LEFT_BEHIND + place(cell), true);
        note(s, LEFT_BEHIND_BY_SHAPE + (int)(shape_and_cell % SHAPES), count <= 5);
        note(s, LEFT_BEHIND_BY_SIZE + count - 1, true);
    }
    return showing;
}

/* A search from the top or the bottom of a group goes wrong at some distance. */
static void stop_searching(const step *s, cells group, cells showing, bool from_top) {
    cells reached = first(group & FLOOR << (from_top ? top(group) : bottom(group)));
    for (int distance = CELLS * from_top; reached != group; distance++) {
        cells further = spread(reached, s->joined), rest = group ^ reached;
        links cut = {s->joined.up & rest & rest >> 1, s->joined.right & rest & rest >> STRIDE};
        note(s, LEFT_BEHIND_BY_DISTANCE + distance, showing & further & rest);
        note(s, SEARCH_CUT_SHORT + distance, popping_shows(s, (s->popped ^ rest) | popping(cut)));
        reached = further;
    }
}

static void miss_links(const step *s) {
    links l = s->joined;
    EACH(cell, s->popped) {
        links up = {l.up & ~cell, l.right}, right = {l.up, l.right & ~cell};
        links all = {up.up & ~(cell >> 1), right.right & ~(cell >> STRIDE)};
        note(s, LINK_UNSEEN + place(cell), l.up & cell && popping_shows(s, popping(up)));
        note(s, LINK_UNSEEN + CELLS + place(cell),
             l.right & cell && popping_shows(s, popping(right)));
        /* After the first step, this is a mark of the last search that was not cleared. */
        note(s, CELL_UNSEEN + CELLS * (s->steps_done > 0) + place(cell),
             popping_shows(s, popping(all)));
    }
}

static bool joining_shows(const step *s, cells pair) {
    cells group = group_of(pair, s->joined);
    return size(group) >= 4 && popping_shows(s, s->popped | group);
}

static void add_links(const step *s) {
    for (int rising = 0; rising < 2; rising++) {
        int corner = STRIDE - 1 + 2 * rising;
        EACH(cell, alike(s->before, corner))
            note(s, FALSE_LINK + CELLS * rising + place(cell),
                 joining_shows(s, cell | cell << corner));
    }
    for (int slant = 0; slant < 3; slant++) {
        int across = STRIDE * (WIDTH - 1) - 1 + slant;
        EACH(cell, alike(s->before, across) & whole_column(0))
            note(s, FALSE_LINK + 2 * CELLS + HEIGHT * slant + row(cell),
                 joining_shows(s, cell | cell << across));
    }
    EACH(cell, alike(s->before, HEIGHT - 1) & FLOOR)
        note(s, FALSE_LINK + 2 * CELLS + 3 * HEIGHT + column(cell),
             joining_shows(s, cell | cell << (HEIGHT - 1)));
}

static void pop_threes(const step *s) {
    cells rest = (s->joined.up | s->joined.right) & ~s->popped;
    for (cells group; rest; rest &= ~group) {
        group = group_of(first(rest), s->joined);
        note(s, THREE_POP + place(group), size(group) == 3 && popping_shows(s, s->popped | group));
    }
}

/* A scan that is thrown off by one group misses another only if that lies wholly in its line. */
static void pop_late(const step *s, cells group) {
    if (!popping_shows(s, s->popped ^ group)) return;
    int x = column(group), y = bottom(group);
    bool flat = top(group) == y, upright = last_column(group) == x;
    note(s, POPS_LATE + CELLS * (3 * (s->group_count > 1) + flat + 2 * upright) + place(group),
         true);
    note(s, POPS_LATE_BY_SIZE + CELLS * (s->group_count > 1) + size(group) - 1, true);
    note(s, POPS_LATE_IN_A_CROWD + s->group_count, true);
    for (int i = 0; i < s->group_count && (flat || upright); i++) {
        cells other = s->groups[i], met = other & (flat ? FLOOR << y : whole_column(x));
        if (other == group || !met) continue;
        int line = POPS_LATE_IN_A_LINE + 4 * (flat ? y : HEIGHT + x) + 2 * (first(met) < group);
        note(s, line, flat ? bottom(other) == y : column(other) == x);
        note(s, line + 1, flat ? top(other) == y : last_column(other) == x);
    }
}

static void fall_early(const step *s, cells group) {
    board b = closed(s->before, group);
    int steps = 1 + steps_once_fallen(s->api, without(b, popping(links_of(b))));
    note(s, FALLS_EARLY + place(group), steps != s->steps_left);
}

static bool open_holes_show(const step *s, cells open) {
    return leaving_shows(s, closed(without(s->before, s->popped), s->popped & ~open));
}

static void fall_wrongly(const step *s, int x) {
    board cleared = without(s->before, s->popped);
    cells holes = holes_of(cleared) & whole_column(x), starts = holes & ~(holes << 1);
    if (!holes) return;
    EACH(hole, holes) {
        cells under = holes & below(hole);
        note(s, HOLE_STAYS + place(hole), open_holes_show(s, hole));
        note(s, FALLS_SHORT + HEIGHT * x + size(under), open_holes_show(s, holes ^ under));
        if (!(hole & starts) || !under) continue;
        note(s, GAPS_STAY + HEIGHT * x + size(starts & under), open_holes_show(s, holes ^ under));
        note(s, GAPS_STAY + HEIGHT * x + HEIGHT / 2 + size(starts & ~under),
             open_holes_show(s, under));
    }
    EACH(cell, filled(cleared) & whole_column(x) & ~below(first(holes))) {
        note(s, LOST_IN_THE_FALL + place(cell), popping_shows(s, s->popped | cell));
        board b = closed(s->before, s->popped);
        if (filled(b) & cell) continue;
        for (int p = 0; p < 3; p++) b.planes[p] |= cleared.planes[p] & cell;
        note(s, COPIED_IN_THE_FALL + place(cell), leaving_shows(s, b));
    }
}

/* The lower group's holes are closed first, so the upper one's are no longer where they were. */
static void close_out_of_order(const step *s, cells lower, cells upper, int x) {
    cells early = lower & whole_column(x), late = upper & whole_column(x);
    if (!early || !late || early >= late) return;
    board b = closed(closed(without(s->before, s->popped), s->popped ^ late), late);
    int order = (top(lower) >= top(upper)) + 2 * (bottom(lower) < bottom(upper)) +
                4 * (column(lower) <= column(upper));
    note(s, HOLES_CLOSED_OUT_OF_ORDER + 8 * x + order, leaving_shows(s, b));
}

static void deviate(step *s) {
    s->joined = links_of(s->before);
    s->popped = popping(s->joined);
    s->group_count = 0;
    for (cells rest = s->popped; rest; rest ^= s->groups[s->group_count++])
        s->groups[s->group_count] = group_of(first(rest), s->joined);

    miss_links(s);
    add_links(s);
    pop_threes(s);
    for (int x = 0; x < WIDTH; x++) fall_wrongly(s, x);
    for (int i = 0; i < s->group_count; i++) {
        cells showing = leave_cells_behind(s, s->groups[i]);
        stop_searching(s, s->groups[i], showing, false);
        stop_searching(s, s->groups[i], showing, true);
        pop_late(s, s->groups[i]);
        fall_early(s, s->groups[i]);
        for (int j = 0; j < s->group_count; j++)
            for (int x = 0; x < WIDTH; x++) close_out_of_order(s, s->groups[i], s->groups[j], x);
    }
}

/* Sets a bit of `exposed` for each deviation that shows; a board has (deviations + 7) / 8 bytes. */
void find_exposed(const puyodice_api *api, const uint8_t *boards, size_t count, uint8_t *exposed) {
    for (size_t i = 0; i < count; i++) {
        step s = {.api = api, .exposed = exposed + i * ((DEVIATIONS + 7) / 8)};
        for (int cell = 0; cell < CELLS; cell++)
            for (int p = 0; p < 3; p++)
                if (boards[i * CELLS + cell] >> p & 1)
                    s.before.planes[p] |= at(cell % WIDTH, HEIGHT - 1 - cell / WIDTH);
        for (s.steps_left = steps_once_fallen(api, s.before); s.steps_left >= 0; s.steps_left--) {
            deviate(&s);
            s.before = closed(s.before, s.popped);
            s.steps_done++;
        }
    }
}
