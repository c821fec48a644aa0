/* Maps that share their parts. A map is a binary tree of 64-bit words: a leaf holds cells, and a
 * branch the numbers of two words. Each word is stored once, so equal maps have equal roots, and a
 * changed cell costs a word for each level. A small map is just its root. */
#pragma once
#include "storage.h"

typedef struct {
    set words;    /* Number 0 is the word 0: a part that is all zeros. */
    int cell_log; /* A cell has 2^cell_log bits. */
    int levels;   /* of branches */
} map_store;

enum { WORD_LOG = 6, MOST_LEVELS = 24 };

PD_INLINE uint64_t half_of(const map_store *m, uint64_t branch, uint32_t side) {
    return ((const uint64_t *)m->words.all.items)[(uint32_t)(branch >> 32 * side)];
}

PD_APART uint64_t number_of(budget *b, map_store *m, uint64_t word) {
    return intern(b, &m->words, &word, sizeof word, sizeof word);
}

PD_INLINE uint32_t cell_mask(const map_store *m) { return (1u << (1 << m->cell_log)) - 1; }

PD_INLINE uint32_t cell_at(const map_store *m, uint64_t map, uint32_t cell) {
    const uint32_t bit = cell << m->cell_log;
    for (int level = m->levels; level--;) map = half_of(m, map, bit >> (WORD_LOG + level) & 1);
    return (uint32_t)(map >> (bit & 63)) & cell_mask(m);
}

/* The map in which a cell has been XORed with `change`. */
PD_INLINE uint64_t with_change(budget *b, map_store *m, uint64_t map, uint32_t cell,
                               uint32_t change) {
    const uint32_t bit = cell << m->cell_log;
    uint64_t branches[MOST_LEVELS];
    for (int level = m->levels; level--;)
        map = half_of(m, branches[level] = map, bit >> (WORD_LOG + level) & 1);
    map ^= (uint64_t)change << (bit & 63);
    for (int level = 0; level < m->levels; level++) {
        const uint32_t shift = 32 * (bit >> (WORD_LOG + level) & 1);
        map = (branches[level] & ~((uint64_t)UINT32_MAX << shift)) | number_of(b, m, map) << shift;
    }
    return map;
}

PD_INLINE uint32_t cells_under(const map_store *m, int level) {
    return 1u << (WORD_LOG - m->cell_log + level);
}

static uint64_t tree_of(budget *b, map_store *m, const uint8_t *cells, uint32_t count,
                        const uint8_t *codes, int level) {
    uint64_t word = 0;
    if (!count || !goes_on(b)) return 0;
    if (!level) {
        for (uint32_t i = 0; i < count; i++)
            word |= (uint64_t)codes[cells[i]] << (i << m->cell_log);
        return word;
    }
    const uint32_t half = (uint32_t)pd_least(count, cells_under(m, level - 1));
    word = number_of(b, m, tree_of(b, m, cells + half, count - half, codes, level - 1)) << 32;
    return word | number_of(b, m, tree_of(b, m, cells, half, codes, level - 1));
}

/* The map of `codes[cell]`, each of which is below `code_count`, at most 16. */
PD_INLINE uint64_t first_map(budget *b, map_store *m, const uint8_t *cells, uint32_t count,
                             const uint8_t *codes, uint32_t code_count) {
    m->cell_log = (code_count > 2) + (code_count > 4);
    while (cells_under(m, m->levels) < count) m->levels++;
    if (m->levels) number_of(b, m, 0);
    return tree_of(b, m, cells, count, codes, m->levels);
}

/* Rows are axis 0, and columns axis 1. */
typedef struct {
    uint32_t low[2], high[2];
} box;

PD_INLINE void widen(box *around, uint32_t cell, uint32_t columns) {
    const uint32_t place[2] = {cell / columns, cell % columns};
    for (int axis = 0; axis < 2; axis++) {
        if (place[axis] < around->low[axis]) around->low[axis] = place[axis];
        if (place[axis] > around->high[axis]) around->high[axis] = place[axis];
    }
}

/* Widens a box to the cells that are not 0, in a part of a map that starts at `first`. */
static void widen_to_filled(const map_store *m, uint64_t word, int level, uint32_t first,
                            uint32_t columns, box *around) {
    if (level && word) {
        widen_to_filled(m, half_of(m, word, 0), level - 1, first, columns, around);
        first += cells_under(m, level - 1);
        widen_to_filled(m, half_of(m, word, 1), level - 1, first, columns, around);
        return;
    }
    for (; word; word &= word - 1) {
        const int bit = (uint32_t)word ? pd_lowest_bit((uint32_t)word)
                                       : 32 + pd_lowest_bit((uint32_t)(word >> 32));
        widen(around, first + (uint32_t)(bit >> m->cell_log), columns);
    }
}
