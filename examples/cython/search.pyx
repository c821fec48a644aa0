"""The longest chain that a queue can set off: depth first, without the GIL."""

from libc.stdint cimport int32_t, int64_t, uint8_t

from puyodice.capi cimport (
    PUYODICE_FIELD_PLACEMENTS,
    puyodice_api,
    puyodice_field,
    puyodice_import,
    puyodice_rules,
)

import numpy as np

from puyodice.capi import rules_array

cdef const puyodice_api *api = puyodice_import()


cdef int search(
    const puyodice_rules *rules, const puyodice_field *field, const uint8_t *queue, size_t pairs
) noexcept nogil:
    if not pairs:
        return 0
    cdef int reachable = api.field_placements(rules, field, queue[0], queue[1])
    cdef int placement, chains, longest = 0
    cdef puyodice_field child
    cdef int64_t score
    for placement in range(PUYODICE_FIELD_PLACEMENTS):
        if reachable > 0 and reachable >> placement & 1:
            child = field[0]
            api.field_place(rules, &child, queue[0], queue[1], placement)
            chains = api.field_simulate(rules, &child, &score)
            longest = max(longest, chains, search(rules, &child, queue + 2, pairs - 1))
    return longest


def longest_chain(board, queue):
    cdef const int32_t[::1] members = rules_array(board.rules)
    cdef const puyodice_rules *rules = <const puyodice_rules *>&members[0]
    cdef const uint8_t[:, ::1] cells = np.asarray(board)
    cdef bytes colors = bytes([board.rules.colors.index(color) + 1 for color in "".join(queue)])
    cdef const uint8_t *codes = colors
    cdef size_t pairs = len(colors) // 2
    cdef puyodice_field field
    cdef int longest
    if api.field_pack(rules, &cells[0, 0], &field) < 0:
        raise ValueError("these rules do not fit a field")
    with nogil:
        longest = search(rules, &field, codes, pairs)
    return longest
