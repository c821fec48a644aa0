# Where a pair can go, from the heights of the columns alone. A placement is 4 * column + rotation.
from libc.stdint cimport int32_t, uint8_t

from puyodice._core.puyo.kernel cimport pd_drops
from puyodice.capi cimport puyodice_rules

cdef enum:
    CHILD_ABOVE, CHILD_RIGHT, CHILD_BELOW, CHILD_LEFT

# The columns that a pair can reach; none if left > right.
cdef struct Reach:
    int left, right


cdef inline int spawn_column(const puyodice_rules *rules) noexcept nogil:
    return (rules.width - 1) // 2


cdef inline Reach spread(
    const puyodice_rules *rules, const int32_t *heights, Reach reach, int tallest
) noexcept nogil:
    while reach.left > 0 and heights[reach.left - 1] <= tallest:
        reach.left -= 1
    while reach.right < rules.width - 1 and heights[reach.right + 1] <= tallest:
        reach.right += 1
    return reach


cdef inline Reach find_reach(const puyodice_rules *rules, const int32_t *heights) noexcept nogil:
    cdef int visible = rules.height - rules.hidden, spawn = spawn_column(rules), column
    cdef Reach reach
    cdef bint lifts
    if heights[spawn] >= visible:
        reach.left, reach.right = 1, 0
        return reach
    reach.left = reach.right = spawn
    reach = spread(rules, heights, reach, visible - 1)
    lifts = spawn > 0 and reach.left == reach.right
    for column in range(reach.left, reach.right + 1):
        lifts |= heights[column] == visible - 1
    return spread(rules, heights, reach, visible) if lifts and rules.hidden else reach


cdef inline int child_column(int placement) noexcept nogil:
    return placement // 4 + (placement % 4 == CHILD_RIGHT) - (placement % 4 == CHILD_LEFT)


cdef inline bint can_place(
    const puyodice_rules *rules, const int32_t *heights, Reach reach, int placement
) noexcept nogil:
    return (
        placement >= 0
        and reach.left <= placement // 4 <= reach.right
        and reach.left <= child_column(placement) <= reach.right
        and not (
            placement % 4 == CHILD_BELOW and heights[placement // 4] >= rules.height - rules.hidden
        )
    )


cdef inline bint is_distinct(int placement, int pivot, int child) noexcept nogil:
    return pivot != child or placement % 4 < CHILD_BELOW


cdef inline int list_placements(
    const puyodice_rules *rules, const int32_t *heights, int pivot, int child, uint8_t *placements
) noexcept nogil:
    """Writes up to 4 * width placements in order, and returns how many."""
    cdef Reach reach = find_reach(rules, heights)
    cdef int placement, count = 0
    for placement in range(4 * reach.left, 4 * reach.right + 4):
        if is_distinct(placement, pivot, child) and can_place(rules, heights, reach, placement):
            placements[count] = <uint8_t>placement
            count += 1
    return count


cdef inline pd_drops drops_for(int placement, int pivot, int child) noexcept nogil:
    cdef pd_drops drops
    cdef int child_first = placement % 4 == CHILD_BELOW
    drops.columns[0] = placement // 4
    drops.columns[1] = child_column(placement)
    drops.colors[child_first] = pivot
    drops.colors[1 - child_first] = child
    return drops


cdef inline bint valid_pair(const puyodice_rules *rules, int pivot, int child) noexcept nogil:
    return 1 <= pivot <= rules.colors and 1 <= child <= rules.colors


cdef inline void cell_heights(
    const puyodice_rules *rules, const uint8_t *cells, int32_t *heights
) noexcept nogil:
    cdef int row, column
    for column in range(rules.width):
        heights[column] = 0
        for row in range(rules.height):
            heights[column] += cells[row * rules.width + column] != 0


cdef inline void drop_on_cells(
    const puyodice_rules *rules, uint8_t *cells, int column, int color
) noexcept nogil:
    """A puyo that does not fit is discarded."""
    cdef int row
    for row in range(rules.height - 1, -1, -1):
        if not cells[row * rules.width + column]:
            cells[row * rules.width + column] = <uint8_t>color
            return


cdef inline void place_on_cells(
    const puyodice_rules *rules, uint8_t *cells, int placement, int pivot, int child
) noexcept nogil:
    cdef pd_drops drops = drops_for(placement, pivot, child)
    drop_on_cells(rules, cells, drops.columns[0], drops.colors[0])
    drop_on_cells(rules, cells, drops.columns[1], drops.colors[1])
