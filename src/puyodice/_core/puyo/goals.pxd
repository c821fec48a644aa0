# A puzzle's goal: whether counts of puyos still allow it, and whether a flood fill meets it.
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy, memset

from puyodice._core.puyo cimport flood
from puyodice._core.puyo.kernel cimport PD_HARD_CELL
from puyodice.capi cimport puyodice_rules


cdef extern from "puyo/solver/solver.h" nogil:
    ctypedef enum pd_measure:
        PD_NO_MEASURE
        PD_CHAIN_LENGTH
        PD_COLORS_IN_STEP
        PD_PUYOS_IN_STEP
        PD_GROUPS_IN_STEP
        PD_GROUP_SIZE
        PD_COLORS_IN_TOTAL
        PD_PUYOS_IN_TOTAL

    ctypedef struct pd_kinds:
        int color
        int garbage

    ctypedef struct pd_goal:
        pd_measure measure
        int count
        int exact
        pd_kinds counted
        pd_kinds cleared

    bint includes "pd_includes" (pd_kinds, int)

# Puyos of each colour. Garbage and hard puyos are kind 0.
cdef struct Stock:
    int of[flood.MAX_COLORS + 1]


cdef inline bint reaches(const pd_goal *goal, int value) noexcept nogil:
    return value == goal.count if goal.exact else value >= goal.count


cdef inline int colors_in(unsigned colors) noexcept nogil:
    cdef int count = 0
    while colors:
        colors &= colors - 1
        count += 1
    return count


cdef inline void count_cells(const uint8_t *cells, size_t size, Stock *stock) noexcept nogil:
    cdef size_t i
    memset(stock, 0, sizeof(Stock))
    for i in range(size):
        if cells[i]:
            stock.of[cells[i] if cells[i] < PD_HARD_CELL else 0] += 1


cdef inline bint counts_allow(
    const puyodice_rules *rules, const pd_goal *goal, int tally, const Stock *present,
    const Stock *to_come,
) noexcept nogil:
    """False only if the goal is out of reach however the puyos are arranged."""
    cdef int color, supply, groups = 0, puyos = 0, largest = 0, most = 0
    cdef unsigned poppable = 0
    for color in range(1, rules.colors + 1):
        supply = present.of[color] + to_come.of[color]
        if supply >= rules.pop:
            poppable |= 1u << color
            if includes(goal.counted, color):
                groups += supply // rules.pop
                puyos += supply
                largest = max(largest, supply)
        elif present.of[color] and includes(goal.cleared, color):
            return False
    if not poppable:
        return goal.measure == PD_NO_MEASURE and not (goal.cleared.garbage and present.of[0])
    if goal.counted.garbage:
        puyos += present.of[0] + to_come.of[0]

    if goal.measure == PD_CHAIN_LENGTH or goal.measure == PD_GROUPS_IN_STEP:
        most = groups
    elif goal.measure == PD_COLORS_IN_STEP:
        most = colors_in(poppable)
    elif goal.measure == PD_PUYOS_IN_STEP:
        most = puyos
    elif goal.measure == PD_GROUP_SIZE:
        most = largest
    elif goal.measure == PD_COLORS_IN_TOTAL:
        most, tally = colors_in(poppable | <unsigned>tally), colors_in(tally)
    elif goal.measure == PD_PUYOS_IN_TOTAL:
        most = tally + puyos
    return most >= goal.count and not (goal.exact and tally > goal.count)


cdef inline bint step_meets(
    const pd_goal *goal, const flood.Flood *state, const uint8_t *before, int32_t *tally
) noexcept nogil:
    """Adds the last step to a running total, or says whether it meets a measure of one step."""
    cdef int group, color, size, begin = 0, groups = 0, puyos = 0
    cdef unsigned colors = 0
    cdef bint sized = False
    for group in range(state.groups):
        color, size = before[state.popped[begin]], state.group_ends[group] - begin
        begin += size
        colors |= 1u << color
        if includes(goal.counted, color):
            groups += 1
            puyos += size
            sized |= reaches(goal, size)
    if goal.counted.garbage:
        puyos += state.removed - begin

    if goal.measure == PD_COLORS_IN_STEP:
        return reaches(goal, colors_in(colors))
    if goal.measure == PD_PUYOS_IN_STEP:
        return reaches(goal, puyos)
    if goal.measure == PD_GROUPS_IN_STEP:
        return reaches(goal, groups)
    if goal.measure == PD_COLORS_IN_TOTAL:
        tally[0] |= <int32_t>colors
    elif goal.measure == PD_PUYOS_IN_TOTAL:
        tally[0] += puyos
    return sized and goal.measure == PD_GROUP_SIZE


cdef inline bint resolve_for_goal(
    const pd_goal *goal, flood.Flood *state, uint8_t *cells, int32_t *tally
) noexcept nogil:
    """Runs the chain on `cells`, in place. Returns whether that meets the goal."""
    cdef uint8_t before[flood.PADDED_CELLS]
    cdef Stock left
    cdef bint met = False
    cdef int kind
    flood.load(state, cells, False)
    while True:
        memcpy(before, state.cells, (state.rules.width + 1) * state.stride)
        if not flood.step(state):
            break
        met |= step_meets(goal, state, before, tally)
    if state.steps:
        flood.store(state, cells)

    if goal.measure == PD_CHAIN_LENGTH:
        met = reaches(goal, state.steps)
    elif goal.measure == PD_COLORS_IN_TOTAL:
        met = reaches(goal, colors_in(tally[0]))
    elif goal.measure == PD_PUYOS_IN_TOTAL:
        met = reaches(goal, tally[0])
    if goal.measure != PD_NO_MEASURE and not (met and state.steps):
        return False
    count_cells(cells, state.rules.width * state.rules.height, &left)
    for kind in range(state.rules.colors + 1):
        if left.of[kind] and includes(goal.cleared, kind):
            return False
    return True
