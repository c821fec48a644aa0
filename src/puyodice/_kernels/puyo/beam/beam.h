/* A beam search that stays in the kernel's layout. For each pair, set it and the outlook; then:
 *
 *   pd_beam_expand     glances at every child, and plays out those that pop
 *   pd_beam_shortlist  picks the distinct children that deserve a full appraisal
 *   pd_beam_appraise   makes them, and tries their triggers
 *   pd_beam_select     keeps the best
 *
 * Threads may expand, or appraise, different blocks at once. A child is known by its slot:
 * (its parent's block * PD_PLACEMENTS + its placement) * PD_BLOCK + its parent's lane.
 */
#ifndef PD_BEAM_H
#define PD_BEAM_H

#include "appraisal.h"

/* Outside, it is known by its origin: its parent's number times this, plus its placement. */
enum { PD_ORIGIN_RADIX = 1024 };

/* What the children that pop, and stay alive, have fired. */
typedef struct {
    uint32_t chain, score, origin;      /* The longest, then the dearest, then the first. */
    uint32_t by_opening[PD_PLACEMENTS]; /* The best score that each first move leads to. */
} pd_fired;

typedef struct {
    pd_outlook outlook;
    const pd_kernel *kernel;
    const pd_appraiser *appraiser;
    size_t width, list_room;
    int depth, pivot, child;
    uint32_t shortest_scored;
    int fairness; /* In 256ths, how much of its lag behind the leader a first move is forgiven. */
    int leading_puyos, leading_chain; /* Of the best board. */
    uint32_t leader;
    uint16_t best_by_opening[PD_PLACEMENTS];

    size_t count; /* The boards of the beam. */
    pd_block *boards;
    uint64_t *hashes;
    uint32_t *origins;
    uint32_t *openings; /* A bit for each first move that leads to it. */
    uint16_t *inherited, *aims, *glances;

    size_t listed; /* The shortlist. */
    pd_block *listed_boards;
    uint32_t *slots, *listed_openings, *triggers, *picks;
    uint16_t *values;

    uint64_t *seen; /* A hash table, for either. */
    uint64_t multipliers[PD_WIDTH][PD_GARBAGE + 1];
} pd_beam;

/* Returns how many bytes the beam needs. Unless `space` is NULL, it must have as many, and start
 * on a cache line. */
size_t pd_beam_lay_out(pd_beam *, size_t width, size_t list_room, uint8_t *space);
/* Needs the rules, the kernel and the appraiser. Returns what the kernel's `pack` does. */
int pd_beam_start(pd_beam *, const uint8_t *cells);
void pd_beam_expand(pd_beam *, size_t first_block, size_t blocks, pd_fired *);
void pd_beam_shortlist(pd_beam *);
void pd_beam_appraise(pd_beam *, size_t first_block, size_t blocks);
void pd_beam_select(pd_beam *);

#endif
