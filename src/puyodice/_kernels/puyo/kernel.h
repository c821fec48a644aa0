/* What every back end offers. All rules here fit the kernel: see pd_fits. */
#ifndef PD_KERNEL_H
#define PD_KERNEL_H

#include "backends/backends.h"
#include "puyodice.h"

enum {
    PD_WIDTH = 6,
    PD_HEIGHT = 13,
    PD_COLORS = 5,
    PD_POP = 4,
    PD_PLANES = 3,
    PD_GARBAGE = 7,
    PD_BLOCK = 32,
    PD_SEGMENT = 32768, /* Boards are numbered in a 16-bit lane. */
    PD_NO_BOARD = 0xFFFF,
    PD_PARENTS = 256,
    PD_PADDED_BOARD = 80
};

/* The public struct of rules cannot grow, so within the core its `garbage` also says this. */
enum { PD_WITH_HARD = 2, PD_HARD_CELL = 254 };

/* 32 boards, one in each 16-bit lane; the same on every back end. Bit r of a lane is row r from
 * the floor. Lanes past the last board of a batch are empty. */
typedef struct {
    uint16_t lanes[PD_WIDTH][PD_PLANES][PD_BLOCK];
} pd_block;

/* The two puyos of a pair, in the order in which they land. */
typedef struct {
    int columns[2], colors[2];
} pd_drops;

/* For each parent: where its children start, and a bit for each drop that gives it one (the first
 * 16 drops, then the rest). Parents that only fill the last block have no bit set. */
typedef struct {
    uint16_t start[PD_PARENTS], drops[2][PD_PARENTS];
} pd_families;

typedef struct {
    /* Returns 0, PUYODICE_BAD_CELL or PUYODICE_BAD_FLOATING. */
    int (*pack)(const puyodice_rules *, const uint8_t *cells, size_t count, int settle, pd_block *);
    void (*unpack)(const puyodice_rules *, const pd_block *, size_t count, uint8_t *cells);
    /* `upcoming` is NULL, or cells that will be packed next: as many again are prefetched. */
    void (*chains)(const puyodice_rules *, const pd_block *, size_t count, uint16_t *chains,
                   const uint8_t *upcoming);
    void (*simulate)(const puyodice_rules *, const pd_block *, size_t count, uint16_t *chains,
                     int64_t *scores, uint8_t *finals);
    /* Lands each of `drops` on each of at most PD_PARENTS boards, and reports at least the children
     * that pop. */
    void (*resolve_children)(const puyodice_rules *, const pd_block *, size_t count,
                             const pd_drops *drops, int placements, const pd_families *,
                             uint16_t *chains, int64_t *scores, uint8_t *finals);
    /* Writes `count` copies of a board of `size` cells, moving PD_PADDED_BOARD bytes for each. */
    void (*repeat)(uint8_t *copies, const uint8_t *board, size_t size, size_t count);
    int (*field_chains)(const puyodice_rules *, const puyodice_field *);
    int (*field_simulate)(const puyodice_rules *, puyodice_field *, int64_t *score);
} pd_kernel;

PD_DECLARE_TABLES(pd_kernel)

PD_INLINE int pd_fits(const puyodice_rules *rules) {
    return rules->width <= PD_WIDTH && rules->height <= PD_HEIGHT && rules->colors <= PD_COLORS &&
           rules->pop == PD_POP && rules->garbage != PD_WITH_HARD;
}

#endif
