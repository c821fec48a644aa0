/* What a back end offers for dice. */
#ifndef PD_ROLLER_H
#define PD_ROLLER_H

#include "backends/backends.h"
#include "puyodice.h"

enum { PD_MAP_SIDE = 256 }; /* A row or a column is numbered in a byte. */

/* The maps of consecutive games. */
typedef struct {
    uint8_t *cells; /* NULL if nothing is stamped */
    int rows, columns;
    const uint8_t *walls; /* or NULL */
    size_t wall_stride;   /* 0 if the games share their walls */
} pd_maps;

typedef struct {
    /* Plays exactly `games_at_once` games in place, on maps with sides of at most PD_MAP_SIDE.
     * Returns 0, PUYODICE_BAD_POSITION or PUYODICE_BAD_MOVE. NULL if the back end has no roller. */
    int (*roll)(const pd_maps *, puyodice_die *, const uint8_t *moves, size_t length, uint8_t *tops,
                uint8_t *rolled);
    size_t games_at_once;
} pd_roller;

PD_DECLARE_TABLES(pd_roller)

#endif
