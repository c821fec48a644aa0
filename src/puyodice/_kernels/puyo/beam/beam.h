/* The beam search with the built-in evaluation, in an engine's own layout. For each pair:
 *
 *   pd_beam_expand     gives every child a static value, and plays out those that pop
 *   pd_beam_shortlist  picks the distinct children that deserve a full evaluation
 *   pd_beam_evaluate   makes them, and tries their triggers
 *   pd_beam_select     keeps the best
 *
 * Threads may expand, or evaluate, different boards at once, starting at multiples of PD_BLOCK. */
#pragma once
#include "evaluator.h"

/* What the children that pop, and stay alive, have fired. */
typedef struct {
    uint32_t chain, score, origin;      /* The longest, then the dearest, then the first. */
    uint32_t by_first_move[PD_ACTIONS]; /* The best score that each leads to. */
} pd_fired;

typedef struct {
    pd_evaluation how;
    const pd_engine *engine;
    const pd_evaluator *evaluator;
    size_t width, list_room;
    int depth;
    uint32_t shortest_scored;
    int fairness; /* In 256ths, how much of its lag behind the leader a first move is forgiven. */
    int leading_puyos, leading_chain; /* Of the best board. */
    uint32_t leader;
    uint16_t best_by_first_move[PD_ACTIONS];

    size_t count; /* The boards of the beam. */
    uint8_t *boards;
    int32_t *heights;
    uint64_t *hashes;
    uint32_t *origins;
    uint32_t *first_moves; /* A bit for each that leads to it. */
    uint16_t *inherited, *aims, *static_values;

    size_t listed; /* The shortlist. */
    uint8_t *listed_boards;
    uint64_t *listed_hashes;
    uint32_t *slots, *listed_first_moves, *triggers, *picks;
    uint16_t *values;

    uint64_t *seen;    /* A hash table, for either. */
    uint64_t *zobrist; /* A key for each code in each cell. */
} pd_beam;

/* Returns how many bytes the beam needs, and places its arrays at `space`, which is NULL or starts
 * on a cache line. Needs the rules, the two tables and the two sizes. */
size_t pd_beam_lay_out(pd_beam *, uint8_t *space);
/* Returns what the engine's `pack` does. */
int pd_beam_start(pd_beam *, const uint8_t *cells);
void pd_beam_expand(pd_beam *, size_t first, size_t end, pd_fired *);
void pd_beam_shortlist(pd_beam *);
void pd_beam_evaluate(pd_beam *, size_t first, size_t end);
void pd_beam_select(pd_beam *);
