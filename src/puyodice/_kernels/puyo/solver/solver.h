/* What a back end offers to the puzzle solver: every child of a batch of nodes, and its verdict.
 * The rules must fit the kernel, except that they may have hard puyos. */
#ifndef PD_SOLVER_H
#define PD_SOLVER_H

#include "puyo/kernel.h"

typedef enum {
    PD_NO_MEASURE,
    PD_CHAIN_LENGTH,
    PD_COLORS_IN_STEP,
    PD_PUYOS_IN_STEP,
    PD_GROUPS_IN_STEP,
    PD_GROUP_SIZE,
    PD_COLORS_IN_TOTAL,
    PD_PUYOS_IN_TOTAL
} pd_measure;

/* PD_CHANGED is open too, but puyos may have gone. */
enum { PD_CLOSED, PD_OPEN, PD_CHANGED, PD_WON };

enum {
    PD_ANY_COLOR = -1,
    /* A node is 16-bit words, low byte first: the columns of each plane, the tally, and a stamp.
     * The tally is the goal's running total: a count of puyos, or a bit for each colour. */
    PD_TALLY_WORD = PD_PLANES * PD_WIDTH,
    PD_NODE_WORDS = PD_TALLY_WORD + 2,
    PD_NODE_SIZE = 2 * PD_NODE_WORDS
};

/* One colour, PD_ANY_COLOR or none (0); and whether garbage and hard puyos belong too. */
typedef struct {
    int color, garbage;
} pd_kinds;

/* Kind 0 is garbage, and the others are colours. */
PD_INLINE int pd_includes(pd_kinds kinds, int kind) {
    return kind ? kinds.color == PD_ANY_COLOR || kinds.color == kind : kinds.garbage;
}

typedef struct {
    pd_measure measure;
    int count, exact;
    pd_kinds counted, cleared;
} pd_goal;

/* A pair, and the garbage that falls before it. The sizes are those of the widest rules. */
typedef struct {
    int pivot, child, placements;
    int is_first; /* Only then may a board pop, or meet the goal, without the pair's help. */
    uint8_t placement[128];
    uint16_t garbage[32];
} pd_turn;

/* The child of parent i by the turn's placement number p is at p * stride + i. */
typedef struct {
    size_t count, stride; /* `parents` has `stride` nodes, a multiple of PD_BLOCK. */
    uint8_t *parents;
    uint8_t *children; /* NULL if only wins are wanted. */
    uint16_t *verdicts;
    unsigned stamp;     /* For every child. */
    const int *to_come; /* How many of each colour later turns may bring. */
} pd_brood;

typedef struct {
    /* Returns how many children meet the goal. */
    size_t (*expand)(const puyodice_rules *, const pd_goal *, const pd_turn *, const pd_brood *);
} pd_solver;

PD_DECLARE_TABLES(pd_solver)

#endif
