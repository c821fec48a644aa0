"""Every placement of a pair on every board of a batch."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memcpy, memset

from puyodice._core.puyo.batch cimport resolve_cells
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.flood cimport MAX_WIDTH
from puyodice._core.puyo.kernel cimport (
    PD_BLOCK,
    PD_PADDED_BOARD,
    PD_PARENTS,
    PD_WIDTH,
    pd_drops,
    pd_families,
    pd_kernel,
)
from puyodice._core.memory cimport Borrowed
from puyodice._core.puyo.packed cimport Packed, borrow_packed, heights_of, lane_heights, occupied_in
from puyodice._core.puyo.placing cimport (
    drops_for,
    list_placements,
    place_on_cells,
    spawn_column,
    valid_pair,
)
from puyodice.capi cimport puyodice_rules

cdef enum:
    MAX_PLACEMENTS = 4 * MAX_WIDTH

cdef struct Pair:
    int pivot, child
    int count  # The placements on a board with no tall column, and what each does.
    uint8_t placements[MAX_PLACEMENTS]
    uint8_t columns_and_rotations[2 * MAX_PLACEMENTS]
    pd_drops drops[MAX_PLACEMENTS]
    uint8_t landings[MAX_PLACEMENTS][2]  # Indices into what `find_free_cells` gives.
    uint8_t slots[MAX_PLACEMENTS]  # Where each placement is in those lists.

cdef struct Children:
    size_t made, room
    int64_t first_parent
    uint16_t *chains
    int64_t *scores
    uint8_t *boards
    int64_t *parents
    uint8_t *placements
    uint8_t *dead


cdef Pair make_pair(Engine engine, int pivot, int child) except *:
    cdef int32_t flat[MAX_WIDTH]
    cdef Pair pair
    cdef int slot, placement, first, second
    if not valid_pair(&engine.rules, pivot, child):
        raise ValueError("the pair is not valid")
    memset(flat, 0, sizeof(flat))
    pair.pivot, pair.child = pivot, child
    pair.count = list_placements(&engine.rules, flat, pivot, child, pair.placements)
    for slot in range(pair.count):
        placement = pair.placements[slot]
        pair.slots[placement] = <uint8_t>slot
        pair.drops[slot] = drops_for(placement, pivot, child)
        first, second = pair.drops[slot].columns[0], pair.drops[slot].columns[1]
        pair.landings[slot][0] = <uint8_t>(2 * first)
        pair.landings[slot][1] = <uint8_t>(2 * second + (first == second))
        pair.columns_and_rotations[2 * slot] = <uint8_t>(placement // 4)
        pair.columns_and_rotations[2 * slot + 1] = <uint8_t>(placement % 4)
    return pair


cdef inline bint is_low(const Packed *boards, size_t board) noexcept nogil:
    """A quick test that every placement is reachable, and that no puyo will be discarded."""
    cdef unsigned rows = 0
    cdef int column
    if not boards.blocks or boards.rules.height < 2:
        return False
    for column in range(PD_WIDTH):
        rows |= occupied_in(boards.blocks + board // PD_BLOCK, column, board % PD_BLOCK)
    return not rows >> (boards.rules.height - max(boards.rules.hidden, 1) - 1)


cdef inline int placements_of(
    const Packed *boards, size_t board, const Pair *pair, uint8_t *placements
) noexcept nogil:
    cdef int32_t heights[MAX_WIDTH]
    heights_of(boards, board, heights)
    return list_placements(boards.rules, heights, pair.pivot, pair.child, placements)


cdef inline void find_free_cells(const Packed *boards, size_t board, int32_t *free) noexcept nogil:
    """The lowest two empty cells of each column of a low board."""
    cdef int width = boards.rules.width, column
    cdef int32_t heights[PD_WIDTH]
    lane_heights(boards.blocks + board // PD_BLOCK, board % PD_BLOCK, heights)
    for column in range(PD_WIDTH):
        free[2 * column] = (boards.rules.height - 1 - heights[column]) * width + column
        free[2 * column + 1] = free[2 * column] - width


cdef inline unsigned add_children(
    Children *out, const Packed *boards, size_t board, const uint8_t *cells, const Pair *pair,
    const pd_kernel *kernel,
) noexcept nogil:
    """Writes each child as it lands. On a kernel, returns a bit for each drop that it used."""
    cdef size_t size = boards.size, made = out.made, count = pair.count, i, slot
    cdef uint8_t *child = out.boards + made * size
    cdef int64_t *parents = out.parents + made
    cdef int64_t parent = out.first_parent + <int64_t>board
    cdef uint8_t placements[MAX_PLACEMENTS]
    cdef int32_t free[2 * MAX_WIDTH]
    cdef unsigned used = 0
    # A padded copy runs into the next child's place, so it needs one to follow.
    if is_low(boards, board) and (out.room - made) * size >= count * size + PD_PADDED_BOARD:
        find_free_cells(boards, board, free)
        memcpy(out.placements + 2 * made, pair.columns_and_rotations, 2 * count)
        kernel.repeat(child, cells, size, count)
        for i in range(count):
            child[free[pair.landings[i][0]]] = <uint8_t>pair.drops[i].colors[0]
            child[free[pair.landings[i][1]]] = <uint8_t>pair.drops[i].colors[1]
            child += size
        used = (1u << count) - 1
    else:
        count = min(<size_t>placements_of(boards, board, pair, placements), out.room - made)
        for i in range(count):
            slot = pair.slots[placements[i]]
            memcpy(out.placements + 2 * (made + i), pair.columns_and_rotations + 2 * slot, 2)
            memcpy(child, cells, size)
            place_on_cells(boards.rules, child, placements[i], pair.pivot, pair.child)
            child += size
            used |= 1u << slot % 32
    for i in range(count):
        parents[i] = parent
    out.made += count
    return used


cdef void expand_some(
    Children *out, const Packed *boards, size_t first, const Pair *pair,
    const pd_kernel *kernel, uint8_t *unpacked,
) noexcept nogil:
    cdef const puyodice_rules *rules = boards.rules
    cdef size_t parents = min(boards.count - first, <size_t>PD_PARENTS), size = boards.size
    cdef size_t base = out.made, i
    cdef size_t top = rules.hidden * rules.width + spawn_column(rules)
    cdef uint8_t *children = out.boards + base * size
    cdef uint8_t *dead = out.dead + base
    cdef pd_families families
    cdef unsigned used
    cdef const uint8_t *parent_cells = unpacked
    cdef size_t lowest_risk = top + 2 * rules.width, child, end
    if kernel:
        kernel.unpack(rules, boards.blocks + first // PD_BLOCK, parents, unpacked)
    else:
        parent_cells = boards.cells + first * size
    memset(&families, 0, sizeof(families))
    for i in range(parents):
        families.start[i] = <uint16_t>(out.made - base)
        used = add_children(out, boards, first + i, parent_cells + i * size, pair, kernel)
        families.drops[0][i], families.drops[1][i] = <uint16_t>used, <uint16_t>(used >> 16)
    if kernel:
        memset(out.chains + base, 0, (out.made - base) * sizeof(uint16_t))
        memset(out.scores + base, 0, (out.made - base) * sizeof(int64_t))
        kernel.resolve_children(
            rules, boards.blocks + first // PD_BLOCK, parents, pair.drops, pair.count, &families,
            out.chains + base, out.scores + base, children,
        )
    else:
        resolve_cells(
            rules, NULL, children, out.made - base, False,
            out.chains + base, out.scores + base, children,
        )
    memset(dead, 0, out.made - base)
    for i in range(parents):
        end = families.start[i + 1] if i + 1 < parents else out.made - base
        # A child is at most two puyos taller than its parent.
        if lowest_risk >= size or parent_cells[i * size + lowest_risk]:
            for child in range(families.start[i], end):
                dead[child] = children[child * size + top] != 0


def count_children(Engine engine not None, packed, size_t count, int pivot, int child):
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef Pair pair = make_pair(engine, pivot, child)
    cdef uint8_t placements[MAX_PLACEMENTS]
    cdef size_t total = 0, board
    with nogil:
        for board in range(count):
            if is_low(&boards, board):
                total += pair.count
            else:
                total += placements_of(&boards, board, &pair, placements)
    return total


def expand(
    Engine engine not None, packed, size_t count, int pivot, int child, int64_t first_parent,
    size_t room, chains, scores, finals, parents, placements, dead,
):
    """Fills arrays with room for that many children. Returns how many it made."""
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef Pair pair = make_pair(engine, pivot, child)
    cdef Children out = Children(
        0,
        room,
        first_parent,
        <uint16_t *>memory.write(chains, room, sizeof(uint16_t)),
        <int64_t *>memory.write(scores, room, sizeof(int64_t)),
        <uint8_t *>memory.write(finals, room, engine.size),
        <int64_t *>memory.write(parents, room, sizeof(int64_t)),
        <uint8_t *>memory.write(placements, room, 2),
        <uint8_t *>memory.write(dead, room, 1),
    )
    cdef uint8_t *unpacked = <uint8_t *>memory.scratch(PD_PARENTS, PD_PADDED_BOARD)
    cdef size_t first = 0
    with nogil:
        while first < count:
            expand_some(&out, &boards, first, &pair, engine.kernel, unpacked)
            first += PD_PARENTS
    return out.made
