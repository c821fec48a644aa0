# Where a pair can go on one board, from the heights of its columns alone, and dropping puyos.
from libc.stdint cimport int32_t, uint8_t, uint16_t

from puyodice._core.puyo.tables cimport *
from puyodice.capi cimport PUYODICE_GARBAGE


# The columns that a pair can reach; none if left > right.
cdef struct Reach:
    int left, right


cdef inline Reach widened(
    Rules rules, const int32_t *heights, Reach reach, int tallest
) noexcept nogil:
    while reach.left > 0 and heights[reach.left - 1] <= tallest:
        reach.left -= 1
    while reach.right < rules.width - 1 and heights[reach.right + 1] <= tallest:
        reach.right += 1
    return reach


cdef inline Reach find_reach(Rules rules, const int32_t *heights) noexcept nogil:
    cdef int visible = rules.height - rules.hidden, spawn = pd_spawn_column(rules), column
    if heights[spawn] > pd_death_row(rules):
        return Reach(1, 0)
    cdef Reach reach = widened(rules, heights, Reach(spawn, spawn), visible - 1)
    cdef bint lifts = spawn > 0 and reach.left == reach.right
    for column in range(reach.left, reach.right + 1):
        lifts |= heights[column] == visible - 1
    return widened(rules, heights, reach, visible) if lifts and rules.hidden else reach


cdef inline bint can_place(
    Rules rules, const int32_t *heights, Reach reach, int action
) noexcept nogil:
    return (
        action >= 0
        and reach.left <= action // 4 <= reach.right
        and reach.left <= pd_child_column(action) <= reach.right
        and not (action % 4 == PD_CHILD_BELOW and heights[action // 4] > pd_death_row(rules))
    )


cdef inline int list_actions(
    Rules rules, const int32_t *heights, int pivot, int child, uint8_t *actions
) noexcept nogil:
    """Writes the distinct legal actions in order, and returns how many."""
    cdef Reach reach = find_reach(rules, heights)
    cdef int action, count = 0
    for action in range(4 * reach.left, 4 * reach.right + 4):
        if pd_is_distinct(action, pivot, child) and can_place(rules, heights, reach, action):
            actions[count] = <uint8_t>action
            count += 1
    return count


cdef inline void find_heights(Rules rules, const uint8_t *cells, int32_t *heights) noexcept nogil:
    cdef int row, column
    for column in range(rules.width):
        heights[column] = 0
        for row in range(rules.height):
            heights[column] += cells[row * rules.width + column] != 0


cdef inline void drop_puyos(
    Rules rules, uint8_t *cells, int column, int color, int count
) noexcept nogil:
    """Those that do not fit are discarded."""
    cdef int cell = pd_cell_at(rules, column, 0)
    while cell >= 0 and count > 0:
        if not cells[cell]:
            cells[cell] = <uint8_t>color
            count -= 1
        cell -= rules.width


cdef inline void drop_pair(
    Rules rules, uint8_t *cells, int action, int pivot, int child
) noexcept nogil:
    cdef pd_drops drops = pd_drops_for(action, pivot, child)
    drop_puyos(rules, cells, drops.columns[0], drops.colors[0], 1)
    drop_puyos(rules, cells, drops.columns[1], drops.colors[1], 1)


cdef inline void drop_garbage_puyos(
    Rules rules, uint8_t *cells, const uint16_t *counts
) noexcept nogil:
    cdef int column
    for column in range(rules.width):
        drop_puyos(rules, cells, column, PUYODICE_GARBAGE, counts[column])
