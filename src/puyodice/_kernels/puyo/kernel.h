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
    PD_NO_ACTION = 0xFF,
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

/* An action, or placement, is 4 * the pivot's column + one of these. */
enum { PD_CHILD_ABOVE, PD_CHILD_RIGHT, PD_CHILD_BELOW, PD_CHILD_LEFT };

/* The two puyos of a pair, in the order in which they land. */
typedef struct {
    int columns[2], colors[2];
} pd_drops;

/* Board i gets the pivot and the child at `pairs + i * pair_stride`, and plays `actions[i]`. The
 * stride is 2, or 0 if all share a pair. Colours must be valid. */
typedef struct {
    const uint8_t *pairs;
    size_t pair_stride;
    const uint8_t *actions;
} pd_moves;

typedef struct {
    /* Returns 0, PUYODICE_BAD_CELL or PUYODICE_BAD_FLOATING. */
    int (*pack)(const puyodice_rules *, const uint8_t *cells, size_t count, int settle, pd_block *);
    void (*unpack)(const puyodice_rules *, const pd_block *, size_t count, uint8_t *cells);
    /* `upcoming` is NULL, or cells that will be packed next: as many again are prefetched. */
    void (*chains)(const puyodice_rules *, const pd_block *, size_t count, uint16_t *chains,
                   const uint8_t *upcoming);
    void (*simulate)(const puyodice_rules *, const pd_block *, size_t count, uint16_t *chains,
                     int64_t *scores, uint8_t *finals);
    /* Both `pack` and `simulate`. `finals` may be `cells`. */
    int (*simulate_cells)(const puyodice_rules *, const uint8_t *cells, size_t count, int settle,
                          uint16_t *chains, int64_t *scores, uint8_t *finals);

    /* Writes 0 or 1 for each of a board's 4 x width actions. With `pairs`, only distinct ones. */
    void (*legal)(const puyodice_rules *, const pd_block *, size_t count, const uint8_t *pairs,
                  size_t pair_stride, uint8_t *masks);
    /* Plays a move and its chain on each board. `to` may be `from`. A board whose action is not
     * legal, such as PD_NO_ACTION, stays as it is. Returns whether there was one; `refused`, unless
     * it is NULL, says which. */
    int (*step)(const puyodice_rules *, const pd_block *from, size_t count, const pd_moves *,
                pd_block *to, uint16_t *chains, int64_t *scores, uint8_t *dead, uint8_t *refused);
    /* The children of at most PD_PARENTS boards are numbered from `starts[i]`, in the order of
     * their distinct actions. The caller has written `made` of them as they land, with chains and
     * scores of 0; this resolves those that pop. `starts` has PD_PARENTS entries. */
    void (*resolve_children)(const puyodice_rules *, const pd_block *, size_t count,
                             const uint8_t *pairs, size_t pair_stride, const uint16_t *starts,
                             size_t made, uint16_t *chains, int64_t *scores, uint8_t *finals);
    /* Writes `count` copies of a board of `size` cells, moving PD_PADDED_BOARD bytes for each. */
    void (*repeat)(uint8_t *copies, const uint8_t *board, size_t size, size_t count);
    /* Drops `counts[i]` puyos, at most PD_HEIGHT, in a column of each board of one block. */
    void (*drop)(const puyodice_rules *, pd_block *, int column, int color, const uint16_t *counts);
    /* Writes the highest pd_trigger_rank of each board, or 0. */
    void (*triggers)(const puyodice_rules *, const pd_block *, size_t count, int most,
                     int64_t *ranks);

    int (*field_chains)(const puyodice_rules *, const puyodice_field *);
    int (*field_simulate)(const puyodice_rules *, puyodice_field *, int64_t *score);
    void (*field_drop)(const puyodice_rules *, puyodice_field *, int column, int color);
    int (*field_floats)(const puyodice_field *);
} pd_kernel;

PD_DECLARE_TABLES(pd_kernel)

PD_INLINE int pd_fits(const puyodice_rules *rules) {
    return rules->width <= PD_WIDTH && rules->height <= PD_HEIGHT && rules->colors <= PD_COLORS &&
           rules->pop == PD_POP && rules->garbage != PD_WITH_HARD;
}

/* What follows holds under any rules. */

PD_INLINE int pd_spawn_column(const puyodice_rules *rules) { return (rules->width - 1) / 2; }

/* A board is dead when the top visible cell of that column is filled. This is its row, from the
 * floor. */
PD_INLINE int pd_death_row(const puyodice_rules *rules) {
    return rules->height - rules->hidden - 1;
}

PD_INLINE int pd_child_column(int placement) {
    return placement / 4 + (placement % 4 == PD_CHILD_RIGHT) - (placement % 4 == PD_CHILD_LEFT);
}

PD_INLINE pd_drops pd_drops_for(int placement, int pivot, int child) {
    const int child_first = placement % 4 == PD_CHILD_BELOW;
    const pd_drops drops = {{placement / 4, pd_child_column(placement)},
                            {child_first ? child : pivot, child_first ? pivot : child}};
    return drops;
}

/* The better trigger has the higher rank: more chains, then more points, then fewer puyos added,
 * the column further left, and the lower colour. */
PD_INLINE int64_t pd_trigger_rank(puyodice_trigger trigger) {
    const int cost = trigger.added << 10 | trigger.column << 5 | trigger.color;
    if (!trigger.chains) return 0;
    return (int64_t)trigger.chains << 48 | trigger.score << 20 | (0xFFFFF - cost);
}

PD_INLINE puyodice_trigger pd_trigger_of_rank(int64_t rank) {
    const int cost = 0xFFFFF - (int)(rank & 0xFFFFF);
    const puyodice_trigger none = {0, 0, 0, -1, 0};
    const puyodice_trigger found = {rank >> 20 & 0xFFFFFFF, (uint16_t)(rank >> 48),
                                    (uint16_t)(cost >> 10), (int8_t)(cost >> 5 & 31),
                                    (uint8_t)(cost & 31)};
    return rank ? found : none;
}

#endif
