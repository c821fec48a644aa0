/* A solver's inner loop: one board at a time through the C API. */
#include "puyodice.h"

static const puyodice_rules BOJ = PUYODICE_BOJ;

void pack_each(const puyodice_api *api, const uint8_t *cells, size_t count, puyodice_field *fields) {
    for (size_t i = 0; i < count; i++) api->field_pack(&BOJ, cells + 72 * i, fields + i);
}

void chains_of_each(const puyodice_api *api, const puyodice_field *fields, size_t count,
                    uint16_t *chains) {
    for (size_t i = 0; i < count; i++) chains[i] = (uint16_t)api->field_chains(&BOJ, fields + i);
}
