/* Boards with chains of every length, found by search under any valid rules. They come in families,
 * whose members share late steps of their chains. */
#ifndef PD_DEEP_H
#define PD_DEEP_H

#include <stddef.h>
#include <stdint.h>

#include "puyodice.h"

int pd_deep_family_size(const puyodice_rules *);

/* The bytes of scratch that a search needs. They must be zero at first, and can then be reused. */
size_t pd_deep_scratch(const puyodice_rules *);

/* The longest chain that so many wedges find. */
int pd_deep_longest(const puyodice_rules *, uint64_t seed, void *scratch, int tries);

/* Writes a whole family, as cells. */
void pd_deep_family(const puyodice_rules *, uint64_t seed, void *scratch, uint8_t *boards);

#endif
