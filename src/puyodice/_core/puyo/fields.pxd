# The best trigger of one field, trial by trial: a batch would leave most of its lanes idle.
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t

from puyodice._core.puyo.placing cimport Reach, find_reach
from puyodice._core.puyo.tables cimport *


cdef inline int count_trials(
    Rules rules, int32_t *heights, int column, pd_trials trials
) noexcept nogil:
    """How many puyos fit the column and, for `by_pairs`, leave it in reach of the last two."""
    cdef int height = heights[column], most = min(trials.most, rules.height - height), added = 0
    cdef Reach reach
    while trials.by_pairs and added < most:
        heights[column] = height + max(added - 1, 0)
        reach = find_reach(rules, heights)
        heights[column] = height
        if not reach.left <= column <= reach.right:
            return added
        added += 1
    return most


cdef inline int64_t best_rank_of_field(
    const pd_engine *engine, Rules rules, const puyodice_field *field, pd_trials trials
) noexcept nogil:
    """Without `by_pairs`, only the rank's chains count."""
    cdef int unaided = engine.field_chains(rules, field), column, color, added, most, chains, popped
    cdef int64_t best = 0, score = 0
    cdef int32_t heights[PD_WIDTH]
    cdef puyodice_field trial, final
    if not trials.by_pairs:
        best = pd_trigger_rank(puyodice_trigger(0, <uint16_t>unaided, 0, 0, 0))
    pd_field_heights(field, heights)
    for column in range(rules.width):
        most = count_trials(rules, heights, column, trials)
        for color in range(1, rules.colors + 1):
            trial, popped = field[0], 1 if unaided else most
            for added in range(1, most + 1):
                engine.field_drop(rules, &trial, column, color)
                chains = engine.field_chains(rules, &trial)
                if not chains or (trials.by_pairs and added > popped + 1):
                    continue
                popped = min(popped, added)
                if chains < pd_trigger_of_rank(best).chains:
                    continue
                if trials.by_pairs:
                    final = trial
                    engine.field_simulate(rules, &final, &score)
                best = max(best, pd_trigger_rank(puyodice_trigger(
                    score, <uint16_t>chains, <uint16_t>added, <int8_t>column, <uint8_t>color
                )))
    return best
