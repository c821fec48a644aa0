# Where a pair can go, from the heights of the columns alone. A placement is 4 * column + rotation.
from libc.stdint cimport int32_t, uint8_t

from puyodice._core.puyo.kernel cimport (
    PD_CHILD_BELOW,
    pd_child_column,
    pd_death_row,
    pd_drops,
    pd_drops_for,
    pd_spawn_column,
)
from puyodice.capi cimport puyodice_rules


# The columns that a pair can reach; none if left > right.
cdef struct Reach:
    int left, right


cdef inline int cell_at(const puyodice_rules *rules, int column, int row) noexcept nogil:
    """Where a row, counted from the floor, is in an array of cells. Negative above the board."""
    return (rules.height - 1 - row) * rules.width + column


cdef inline int death_cell(const puyodice_rules *rules) noexcept nogil:
    return cell_at(rules, pd_spawn_column(rules), pd_death_row(rules))


cdef inline Reach spread(
    const puyodice_rules *rules, const int32_t *heights, Reach reach, int tallest
) noexcept nogil:
    while reach.left > 0 and heights[reach.left - 1] <= tallest:
        reach.left -= 1
    while reach.right < rules.width - 1 and heights[reach.right + 1] <= tallest:
        reach.right += 1
    return reach


cdef inline Reach find_reach(const puyodice_rules *rules, const int32_t *heights) noexcept nogil:
    cdef int visible = rules.height - rules.hidden, spawn = pd_spawn_column(rules), column
    cdef Reach reach
    cdef bint lifts
    if heights[spawn] > pd_death_row(rules):
        reach.left, reach.right = 1, 0
        return reach
    reach.left = reach.right = spawn
    reach = spread(rules, heights, reach, visible - 1)
    lifts = spawn > 0 and reach.left == reach.right
    for column in range(reach.left, reach.right + 1):
        lifts |= heights[column] == visible - 1
    return spread(rules, heights, reach, visible) if lifts and rules.hidden else reach


cdef inline bint can_place(
    const puyodice_rules *rules, const int32_t *heights, Reach reach, int placement
) noexcept nogil:
    return (
        placement >= 0
        and reach.left <= placement // 4 <= reach.right
        and reach.left <= pd_child_column(placement) <= reach.right
        and not (
            placement % 4 == PD_CHILD_BELOW
            and heights[placement // 4] >= rules.height - rules.hidden
        )
    )


cdef inline bint is_distinct(int placement, int pivot, int child) noexcept nogil:
    return pivot != child or placement % 4 < PD_CHILD_BELOW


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


cdef inline void stack_on_cells(
    const puyodice_rules *rules, uint8_t *cells, int column, int color, int count
) noexcept nogil:
    """Puyos that do not fit are discarded."""
    cdef int cell = cell_at(rules, column, 0)
    while cell >= 0 and count > 0:
        if not cells[cell]:
            cells[cell] = <uint8_t>color
            count -= 1
        cell -= rules.width


cdef inline void drop_on_cells(
    const puyodice_rules *rules, uint8_t *cells, int column, int color
) noexcept nogil:
    stack_on_cells(rules, cells, column, color, 1)


cdef inline void place_on_cells(
    const puyodice_rules *rules, uint8_t *cells, int placement, int pivot, int child
) noexcept nogil:
    cdef pd_drops drops = pd_drops_for(placement, pivot, child)
    drop_on_cells(rules, cells, drops.columns[0], drops.colors[0])
    drop_on_cells(rules, cells, drops.columns[1], drops.colors[1])
