/* The shortest moves of a die to a goal. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { PD_ANY = -1, PD_MOST_MEMORY_BITS = 31 };

/* The search keeps no pointer into this. */
typedef struct {
    int rows, columns, stamp;
    const uint8_t *cells, *walls; /* `walls` may be NULL */
    int start;                    /* Cells are numbered in reading order. */
    uint8_t faces[6];
    int end, top, bottom, clear; /* The goal. The first three may be PD_ANY. */
    uint8_t never_top[256];
    uint32_t max_moves;
    size_t memory; /* in bytes, at most 2^PD_MOST_MEMORY_BITS */
} pd_dice_puzzle;

typedef enum {
    PD_SEARCHING,
    PD_SOLVED,
    PD_UNSOLVABLE,
    PD_PAST_MEMORY_LIMIT,
    PD_OUT_OF_MEMORY
} pd_dice_status;

typedef struct pd_dice_search pd_dice_search;

/* NULL if there is no memory. */
pd_dice_search *pd_dice_begin(const pd_dice_puzzle *);
void pd_dice_end(pd_dice_search *);

/* Works for some milliseconds. */
pd_dice_status pd_dice_advance(pd_dice_search *);

/* No answer has fewer moves. Once the puzzle is solved, the answer has this many. */
uint32_t pd_dice_least_moves(const pd_dice_search *);
size_t pd_dice_states(const pd_dice_search *);
void pd_dice_write_moves(const pd_dice_search *, uint8_t *moves);
