/* Baseline: a breadth-first search for the moves that clear a 4 x 4 map, in plain C. */
#include <stdint.h>
#include <stdlib.h>

enum { SIDE = 4 };
static const int DR[5] = {0, 0, 0, -1, 1}, DC[5] = {0, 1, -1, 0, 0};

typedef struct {
    uint64_t map; /* four bits a cell */
    uint8_t top, bottom, north, south, east, west, cell, move;
    uint32_t parent;
} state;

static uint64_t rest(const state *s) {
    return s->top | s->bottom << 4 | s->north << 8 | s->south << 12 | s->east << 16 |
           s->west << 20 | s->cell << 24;
}

/* The slot that holds this state's number plus 1, or else the empty one where it belongs. */
static uint32_t *find(uint32_t *slots, int bits, const state *queue, const state *s) {
    size_t at = (s->map ^ rest(s) * 0xBF58476D1CE4E5B9) * 0x9E3779B97F4A7C15 >> (64 - bits);
    for (; slots[at]; at = (at + 1) & (((size_t)1 << bits) - 1))
        if (queue[slots[at] - 1].map == s->map && rest(&queue[slots[at] - 1]) == rest(s)) break;
    return slots + at;
}

/* Returns the number of moves, or -1. Cells are below 16, and the die is blank. */
int plain_clear(const uint8_t *grid, int start, uint8_t *moves) {
    int bits = 12, length = -1;
    uint32_t *slots = calloc((size_t)1 << bits, sizeof *slots);
    state *queue = calloc((size_t)1 << bits, sizeof *queue);
    size_t count = 1;
    for (int i = 0; i < SIDE * SIDE; i++) queue->map |= (uint64_t)grid[i] << 4 * i;
    queue->cell = start;
    *find(slots, bits, queue, queue) = 1;
    for (size_t head = 0; head < count && queue[count - 1].map; head++) {
        if (2 * count > (size_t)1 << bits) {
            free(slots);
            slots = calloc((size_t)1 << ++bits, sizeof *slots);
            queue = realloc(queue, sizeof *queue << bits);
            if (!slots || !queue) abort();
            for (size_t i = 0; i < count; i++) *find(slots, bits, queue, queue + i) = i + 1;
        }
        for (int move = 1; move <= 4 && queue[count - 1].map; move++) {
            state s = queue[head];
            const int r = s.cell / SIDE + DR[move], c = s.cell % SIDE + DC[move], was = s.top;
            if (r < 0 || r >= SIDE || c < 0 || c >= SIDE) continue;
            switch (move) {
            case 1: s.top = s.west, s.west = s.bottom, s.bottom = s.east, s.east = was; break;
            case 2: s.top = s.east, s.east = s.bottom, s.bottom = s.west, s.west = was; break;
            case 3: s.top = s.south, s.south = s.bottom, s.bottom = s.north, s.north = was; break;
            case 4: s.top = s.north, s.north = s.bottom, s.bottom = s.south, s.south = was; break;
            }
            s.cell = r * SIDE + c, s.move = move, s.parent = head;
            const uint64_t under = s.map >> 4 * s.cell & 15;
            s.map ^= (under ? under : s.bottom) << 4 * s.cell;
            if (under) s.bottom = under;
            uint32_t *slot = find(slots, bits, queue, &s);
            if (!*slot) queue[count++] = s, *slot = count;
        }
    }
    if (!queue[count - 1].map) {
        length = 0;
        for (size_t i = count - 1; i; i = queue[i].parent) length++;
        for (size_t i = count - 1, at = length; i; i = queue[i].parent) moves[--at] = queue[i].move;
    }
    free(slots), free(queue);
    return length;
}
