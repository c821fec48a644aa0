/* What a back end offers for dice. */
#ifndef PD_ROLLER_H
#define PD_ROLLER_H

#include "backends/backends.h"
#include "puyodice.h"

enum { PD_MAP_CELLS = 32767 }; /* A cell of a map is numbered in a lane. */

typedef struct {
    /* Plays exactly `games_at_once` games in place, on maps of at most PD_MAP_CELLS cells; without
     * `grids`, on any map, and nothing is stamped. Returns 0, PUYODICE_BAD_POSITION or
     * PUYODICE_BAD_MOVE. NULL where lanes would gain nothing. */
    int (*roll)(uint8_t *grids, int rows, int columns, puyodice_die *, const uint8_t *moves,
                size_t length, uint8_t *tops, uint8_t *rolled);
    size_t games_at_once;
} pd_roller;

PD_DECLARE_TABLES(pd_roller)

#endif
