# Additions to one board, on the flood fill. Trial 0 adds nothing; the rest are numbered by column,
# colour and count. `potential` takes any that fit, and `triggers` those that pairs can make.
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memcpy

from puyodice._core.puyo cimport flood
from puyodice._core.puyo.kernel cimport pd_trigger_rank
from puyodice._core.puyo.placing cimport Reach, cell_heights, find_reach, stack_on_cells
from puyodice.capi cimport puyodice_rules, puyodice_trigger


cdef inline size_t trial_count(const puyodice_rules *rules, int most) noexcept nogil:
    return 1 + <size_t>rules.width * rules.colors * most


cdef inline void load_trial(
    flood.Flood *state, const uint8_t *cells, int column, int color, int added
) noexcept nogil:
    # Between steps `unseen` is free, which spares the stack a board.
    memcpy(state.unseen, cells, state.rules.width * state.rules.height)
    stack_on_cells(&state.rules, state.unseen, column, color, added)
    flood.load(state, state.unseen, False)


cdef inline bint pair_can_finish(
    flood.Flood *state, const uint8_t *cells, int32_t *heights, int column, int color, int added
) noexcept nogil:
    """The last two puyos come together: the column is in reach by then, and nothing has popped."""
    cdef int earlier = max(added - 2, 0)
    heights[column] += earlier
    cdef Reach reach = find_reach(&state.rules, heights)
    heights[column] -= earlier
    if not (added and reach.left <= column <= reach.right):
        return False
    if earlier:
        load_trial(state, cells, column, color, earlier)
    return not (earlier and flood.step(state))


cdef inline int64_t best_of_trials(
    flood.Flood *state, const uint8_t *cells, int most, bint by_pairs, size_t first, size_t end
) noexcept nogil:
    """The highest pd_trigger_rank among those trials."""
    cdef int32_t heights[flood.MAX_WIDTH]
    cdef int column = 0, color = 0, added = 0
    cdef int64_t best = 0
    cdef size_t trial
    cell_heights(&state.rules, cells, heights)
    for trial in range(first, end):
        if trial:
            added = <int>((trial - 1) % most + 1)
            color = <int>((trial - 1) // most % state.rules.colors + 1)
            column = <int>((trial - 1) // most // state.rules.colors)
        if heights[column] + added > state.rules.height or (
            by_pairs and not pair_can_finish(state, cells, heights, column, color, added)
        ):
            continue
        load_trial(state, cells, column, color, added)
        flood.resolve(state)
        best = max(best, pd_trigger_rank(puyodice_trigger(
            state.score, <uint16_t>state.steps, <uint16_t>added, <int8_t>column, <uint8_t>color
        )))
    return best
