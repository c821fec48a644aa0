/* The longest chain that a queue can set off under Tsu rules. It needs only puyodice.h. */
#include "puyodice.h"

static const puyodice_rules TSU = PUYODICE_TSU;

static int search(const puyodice_api *api, const puyodice_field *field, const uint8_t *queue, int pairs) {
    if (pairs == 0) return 0;
    int reachable = api->field_placements(&TSU, field, queue[0], queue[1]), longest = 0;
    if (reachable < 0) return reachable;
    for (int placement = 0; placement < PUYODICE_FIELD_PLACEMENTS; placement++) {
        if (!(reachable >> placement & 1)) continue;
        puyodice_field child = *field;
        int64_t score;
        api->field_place(&TSU, &child, queue[0], queue[1], placement);
        int now = api->field_simulate(&TSU, &child, &score);
        int later = search(api, &child, queue + 2, pairs - 1);
        if (later < 0) return later;
        if (now > longest) longest = now;
        if (later > longest) longest = later;
    }
    return longest;
}

/* Returns a negative code of puyodice.h if the board or a pair is not valid. */
int longest_chain(const puyodice_api *api, const uint8_t *cells, const uint8_t *queue, int pairs) {
    puyodice_field field;
    int code = api->field_pack(&TSU, cells, &field);
    return code < 0 ? code : search(api, &field, queue, pairs);
}
