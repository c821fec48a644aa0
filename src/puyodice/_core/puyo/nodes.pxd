# The solver's nodes: a board, the goal's running total, and a stamp. With a back end they are laid
# out as _kernels/puyo/solver/solver.h says; for the flood fill they hold cells.
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from puyodice._core.puyo cimport flood
from puyodice._core.puyo.field cimport count_bits
from puyodice._core.puyo.goals cimport Stock, count_cells, pd_goal, resolve_for_goal
from puyodice._core.puyo.kernel cimport PD_GARBAGE, PD_HARD_CELL, PD_PLANES, PD_WIDTH
from puyodice._core.puyo.placing cimport (
    Reach,
    can_place,
    cell_heights,
    death_cell,
    find_reach,
    place_on_cells,
    stack_on_cells,
)
from puyodice.capi cimport PUYODICE_GARBAGE, puyodice_rules


cdef extern from "puyo/solver/solver.h" nogil:
    enum:
        PD_CLOSED
        PD_OPEN
        PD_CHANGED
        PD_WON
        PD_TALLY_WORD
        PD_NODE_SIZE

    ctypedef struct pd_turn:
        int pivot
        int child
        int placements
        int is_first
        uint8_t placement[128]
        uint16_t garbage[32]

    ctypedef struct pd_brood:
        size_t count
        size_t stride
        uint8_t *parents
        uint8_t *children
        uint16_t *verdicts
        unsigned stamp
        const int *to_come

    ctypedef struct pd_solver:
        size_t (*expand)(
            const puyodice_rules *, const pd_goal *, const pd_turn *, const pd_brood *
        ) noexcept nogil

    const pd_solver *pd_solver_for(int)

cdef struct Layout:
    const puyodice_rules *rules
    const pd_solver *solver  # NULL means the flood fill.
    size_t cells, node_size


cdef inline Layout layout_for(const puyodice_rules *rules, const pd_solver *solver) noexcept nogil:
    cdef size_t cells = rules.width * rules.height
    return Layout(rules, solver, cells, PD_NODE_SIZE if solver else (cells + 6 + 7) // 8 * 8)


cdef inline void copy_node(uint8_t *to, const uint8_t *node, size_t size) noexcept nogil:
    if size == <size_t>PD_NODE_SIZE:  # A copy of a known size needs no call.
        memcpy(to, node, PD_NODE_SIZE)
    else:
        memcpy(to, node, size)


cdef inline int32_t tally_of(const Layout *layout, const uint8_t *node) noexcept nogil:
    cdef int32_t tally
    if layout.solver:
        return node[2 * PD_TALLY_WORD] | node[2 * PD_TALLY_WORD + 1] << 8
    memcpy(&tally, node + layout.cells, 4)
    return tally


cdef inline void make_node(
    const Layout *layout, const uint8_t *cells, int32_t tally, unsigned stamp, uint8_t *node
) noexcept nogil:
    cdef int width = layout.rules.width, height = layout.rules.height, row, column, plane
    memset(node, 0, layout.node_size)
    node[layout.node_size - 2], node[layout.node_size - 1] = <uint8_t>stamp, <uint8_t>(stamp >> 8)
    if not layout.solver:
        memcpy(node, cells, layout.cells)
        memcpy(node + layout.cells, &tally, 4)
        return
    node[2 * PD_TALLY_WORD], node[2 * PD_TALLY_WORD + 1] = <uint8_t>tally, <uint8_t>(tally >> 8)
    for row in range(height):
        for column in range(width):
            for plane in range(PD_PLANES):
                node[2 * (plane * PD_WIDTH + column) + row // 8] |= <uint8_t>(
                    (cells[(height - 1 - row) * width + column] >> plane & 1) << row % 8
                )


cdef inline void cells_of(const Layout *layout, const uint8_t *node, uint8_t *cells) noexcept nogil:
    cdef int width = layout.rules.width, height = layout.rules.height, row, column, plane, code
    if not layout.solver:
        memcpy(cells, node, layout.cells)
        return
    for row in range(height):
        for column in range(width):
            code = 0
            for plane in range(PD_PLANES):
                code |= (node[2 * (plane * PD_WIDTH + column) + row // 8] >> row % 8 & 1) << plane
            # The low bits of garbage and of a hard puyo are their codes in the planes.
            cells[(height - 1 - row) * width + column] = <uint8_t>(
                code | PD_HARD_CELL if code >= PD_GARBAGE - 1 else code
            )


cdef inline void count_puyos(
    const Layout *layout, const uint8_t *node, Stock *stock
) noexcept nogil:
    cdef uint64_t planes[3][2]
    cdef uint64_t cells, counts
    cdef int kind, plane, half
    if not layout.solver:
        count_cells(node, layout.cells, stock)
        return
    for plane in range(3):
        planes[plane][1] = 0
        memcpy(planes[plane], node + 12 * plane, 12)
    for kind in range(6):
        counts = 0
        for half in range(2):
            cells = planes[1][half] & planes[2][half]
            if kind:
                cells = ~<uint64_t>0
                for plane in range(3):
                    cells &= planes[plane][half] if kind >> plane & 1 else ~planes[plane][half]
            counts += count_bits(cells)
        stock.of[kind] = <int>(counts * 0x0001000100010001ULL >> 48)


cdef inline void drop_garbage(
    const puyodice_rules *rules, uint8_t *cells, const uint16_t *counts
) noexcept nogil:
    cdef int column
    for column in range(rules.width):
        stack_on_cells(rules, cells, column, PUYODICE_GARBAGE, counts[column])


cdef inline size_t expand_by_flood(
    const Layout *layout, const pd_goal *goal, const pd_turn *turn, const pd_brood *brood,
    size_t *steps,
) noexcept nogil:
    """As a back end's `expand`. Adds the chain steps that it ran to `steps`."""
    cdef const puyodice_rules *rules = layout.rules
    cdef flood.Flood state
    cdef uint8_t start[flood.MAX_CELLS]
    cdef uint8_t cells[flood.MAX_CELLS]
    cdef int32_t heights[flood.MAX_WIDTH]
    cdef const uint8_t *parent
    cdef size_t i, index, wins = 0
    cdef int32_t tally
    cdef int p
    cdef Reach reach
    flood.start(&state, rules)
    for i in range(brood.count):
        parent = brood.parents + i * layout.node_size
        memcpy(start, parent, layout.cells)
        drop_garbage(rules, start, turn.garbage)
        cell_heights(rules, start, heights)
        reach = find_reach(rules, heights)
        for p in range(turn.placements):
            index = p * brood.stride + i
            brood.verdicts[index] = PD_CLOSED
            if not can_place(rules, heights, reach, turn.placement[p]):
                continue
            memcpy(cells, start, layout.cells)
            place_on_cells(rules, cells, turn.placement[p], turn.pivot, turn.child)
            tally = tally_of(layout, parent)
            if resolve_for_goal(goal, &state, cells, &tally):
                brood.verdicts[index] = PD_WON
                wins += 1
            elif brood.children and not cells[death_cell(rules)]:
                brood.verdicts[index] = PD_CHANGED if state.steps else PD_OPEN
                make_node(
                    layout, cells, tally, brood.stamp, brood.children + index * layout.node_size
                )
            steps[0] += state.steps + 1
    return wins
