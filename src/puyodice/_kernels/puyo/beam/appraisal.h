/* What a back end offers to the beam search: the worth of boards, one in each lane. */
#ifndef PD_APPRAISAL_H
#define PD_APPRAISAL_H

#include "puyo/kernel.h"

/* How puyos of one colour lie to each other. */
enum { PD_STACKED, PD_ABREAST, PD_TRIPLES, PD_DIAGONAL, PD_GAPPED, PD_LONE, PD_OPEN, PD_LINKS };

/* What is weighed. puyo/_search/weights.py names and explains each, in this order. */
enum {
    PD_BOARD_LINKS = 0,
    PD_REST_LINKS = PD_BOARD_LINKS + PD_LINKS,
    PD_COLUMNS = PD_REST_LINKS + PD_LINKS,
    PD_PUYOS = PD_COLUMNS + PD_WIDTH,
    PD_SPREAD, PD_STEPS, PD_WELLS, PD_WALLED_OFF, PD_CROWDING,
    PD_CHAIN, PD_SECOND_KEY, PD_THIRD_KEY, PD_TRIGGER_ROW, PD_TRIGGER_ROOM, PD_TRIGGER_AT_WALL,
    PD_REST_PUYOS, PD_REST_STEPS, PD_NO_TRIGGER,
    PD_INHERITED, PD_ON_TRIGGER, PD_BESIDE_TRIGGER, PD_BURN,
    PD_WEIGHTS
};

enum {
    PD_PLACEMENTS = 4 * PD_WIDTH,
    PD_MOST_KEYS = 3,
    PD_MOST_APPRAISED = 4096, /* A board's number shares a lane with a column's. */
    /* Sums start from these, so that they stay within a lane. */
    PD_PLAIN_BOARD = 32768,
    PD_PLAIN_TRIGGER = 12288
};

typedef struct {
    puyodice_rules rules;
    int weights[PD_WEIGHTS];
    int keys[PD_COLORS + 1]; /* The most puyos of each colour that a trigger may need. */
    int shortest;            /* Shorter chains are not worth a look. At least 1. */
    int has_garbage;
} pd_outlook;

typedef struct {
    /* The worth of each child of 32 boards without trying any trigger, plus its parent's
     * `inherited`. It is 0 if the child is unreachable or dead, and otherwise odd if it pops.
     * `aims` has a bit for the column of each parent's trigger. */
    void (*glance)(const pd_outlook *, const pd_block *parents, const uint16_t *inherited,
                   const uint16_t *aims, int pivot, int child,
                   uint16_t values[PD_PLACEMENTS][PD_BLOCK]);
    /* Lets whole blocks of boards finish their chains, in place. Gives the worth of each without
     * its trigger, 0 if dead; and its best trigger as worth << 16 | chain << 3 | column, or 0. */
    void (*appraise)(const pd_outlook *, pd_block *, size_t blocks, uint16_t *values,
                     uint32_t *triggers);
} pd_appraiser;

PD_DECLARE_TABLES(pd_appraiser)

#endif
