"""Every placement of a pair on every board of a batch."""

from cpython.object cimport PyObject_GenericSetAttr
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memcpy, memset

from puyodice._core.memory cimport Borrowed
from puyodice._core.puyo.batch cimport resolve_cells
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.field cimport field_heights, pack_settled_field, unpack_field
from puyodice._core.puyo.flood cimport MAX_WIDTH
from puyodice._core.puyo.kernel cimport (
    PD_BLOCK,
    PD_PADDED_BOARD,
    PD_PARENTS,
    PD_WIDTH,
    pd_death_row,
    pd_drops,
    pd_drops_for,
    pd_kernel,
)
from puyodice._core.puyo.packed cimport (
    Packed,
    Pairs,
    borrow_packed,
    borrow_pairs,
    heights_of,
    lane_heights,
    occupied_in,
)
from puyodice._core.puyo.placing cimport cell_at, death_cell, list_placements, place_on_cells
from puyodice.capi cimport puyodice_field, puyodice_rules

cdef tuple FIELDS = ("chains", "score", "boards", "parents", "placements", "dead")
cdef object new_object = object.__new__

cdef enum:
    MAX_PLACEMENTS = 4 * MAX_WIDTH

# What is the same for every parent. The first three are for a pair of one colour, then of two,
# on a board with no tall column.
cdef struct Plans:
    size_t counts[2]
    uint8_t actions[2][MAX_PLACEMENTS]
    uint8_t labels[2][2 * MAX_PLACEMENTS]
    uint8_t landings[MAX_PLACEMENTS][2]  # Of an action's pivot and child, in `find_free_cells`.


cdef inline void write_label(
    uint8_t *labels, size_t i, int placement, bint as_action
) noexcept nogil:
    if as_action:
        labels[i] = <uint8_t>placement
    else:
        labels[2 * i], labels[2 * i + 1] = <uint8_t>(placement // 4), <uint8_t>(placement % 4)


cdef void make_plans(const puyodice_rules *rules, bint as_actions, Plans *plans) noexcept nogil:
    cdef int32_t flat[MAX_WIDTH]
    cdef pd_drops drops
    cdef int kind, action
    cdef size_t i
    memset(flat, 0, sizeof(flat))
    for kind in range(2):
        plans.counts[kind] = list_placements(rules, flat, 0, kind, plans.actions[kind])
        for i in range(plans.counts[kind]):
            write_label(plans.labels[kind], i, plans.actions[kind][i], as_actions)
    for action in range(4 * rules.width):
        drops = pd_drops_for(action, 0, 1)
        plans.landings[action][drops.colors[0]] = <uint8_t>(2 * drops.columns[0])
        plans.landings[action][drops.colors[1]] = <uint8_t>(
            2 * drops.columns[1] + (drops.columns[0] == drops.columns[1])
        )


cdef inline bint is_low(const Packed *boards, size_t board) noexcept nogil:
    """A quick test that every placement is reachable."""
    cdef unsigned rows = 0
    cdef int column
    if not boards.blocks:
        return False
    for column in range(PD_WIDTH):
        rows |= occupied_in(boards.blocks + board // PD_BLOCK, column, board % PD_BLOCK)
    return not rows >> pd_death_row(boards.rules)


cdef inline size_t placements_of(
    const Packed *boards, size_t board, const uint8_t *pair, uint8_t *placements
) noexcept nogil:
    cdef int32_t heights[MAX_WIDTH]
    heights_of(boards, board, heights)
    return list_placements(boards.rules, heights, pair[0], pair[1], placements)


cdef inline void find_free_cells(const Packed *boards, size_t board, int32_t *free) noexcept nogil:
    """The lowest two empty cells of each column; negative above the board."""
    cdef int32_t heights[PD_WIDTH]
    cdef int column
    lane_heights(boards.blocks + board // PD_BLOCK, board % PD_BLOCK, heights)
    for column in range(PD_WIDTH):
        free[2 * column] = cell_at(boards.rules, column, heights[column])
        free[2 * column + 1] = cell_at(boards.rules, column, heights[column] + 1)


cdef inline size_t add_children(
    const Children *out, const Packed *boards, size_t board, const uint8_t *cells,
    size_t readable, const uint8_t *pair, const Plans *plans, const pd_kernel *kernel,
) noexcept nogil:
    """Writes each child as it lands, and returns how many."""
    cdef uint8_t pivot = pair[0], partner = pair[1]
    cdef int kind = pivot != partner, cell
    cdef size_t size = boards.size, room = out.room - out.made, count = plans.counts[kind], i
    cdef size_t label = 2 - out.as_actions
    cdef uint8_t *child = out.boards + out.made * size
    cdef uint8_t *labels = out.placements + out.made * label
    cdef const uint8_t *actions = plans.actions[kind]
    cdef uint8_t reachable[MAX_PLACEMENTS]
    cdef int32_t free[2 * PD_WIDTH]
    if is_low(boards, board) and count <= room:
        memcpy(labels, plans.labels[kind], count * label)
    else:
        count, actions = min(placements_of(boards, board, pair, reachable), room), reachable
        for i in range(count):
            write_label(labels, i, actions[i], out.as_actions)
    # A padded copy reads past the parent, and runs into the next child's place.
    if not kernel or min(readable, (room - count) * size) < PD_PADDED_BOARD:
        for i in range(count):
            memcpy(child + i * size, cells, size)
            place_on_cells(boards.rules, child + i * size, actions[i], pivot, partner)
        return count
    find_free_cells(boards, board, free)
    kernel.repeat(child, cells, size, count)
    for i in range(count):
        cell = free[plans.landings[actions[i]][0]]
        if cell >= 0:
            child[cell] = pivot
        cell = free[plans.landings[actions[i]][1]]
        if cell >= 0:
            child[cell] = partner
        child += size
    return count


cdef void add_families(
    Children *out, const Packed *boards, const pd_kernel *kernel, const uint8_t *cells,
    size_t readable, Pairs pairs, int64_t first_parent,
) noexcept nogil:
    """Adds the children of at most PD_PARENTS boards. Without a kernel, they still need
    `resolve_by_flood`. `cells` has the same boards, and is `readable` for that many bytes."""
    cdef const puyodice_rules *rules = boards.rules
    cdef size_t size = boards.size, base = out.made, top = death_cell(rules), made, i, child
    cdef size_t lowest_risk = top + 2 * rules.width
    cdef uint8_t *children = out.boards + base * size
    cdef uint8_t *dead = out.dead + base
    cdef int64_t *parents
    cdef uint16_t starts[PD_PARENTS + 1]
    cdef Plans plans
    make_plans(rules, out.as_actions, &plans)
    memset(starts, 0, sizeof(starts))
    for i in range(boards.count):
        made = add_children(
            out, boards, i, cells + i * size, readable - i * size,
            pairs.codes + i * pairs.stride, &plans, kernel,
        )
        parents = out.parents + out.made
        for child in range(made):
            parents[child] = first_parent + <int64_t>i
        out.made += made
        starts[i + 1] = <uint16_t>(out.made - base)
    if not kernel:
        return
    made = out.made - base
    memset(out.chains + base, 0, made * sizeof(uint16_t))
    memset(out.scores + base, 0, made * sizeof(int64_t))
    memset(dead, 0, made)
    kernel.resolve_children(
        rules, boards.blocks, boards.count, pairs.codes, pairs.stride, starts, made,
        out.chains + base, out.scores + base, children,
    )
    for i in range(boards.count):
        # A child is at most two puyos taller than its parent.
        if lowest_risk >= size or cells[i * size + lowest_risk]:
            for child in range(starts[i], starts[i + 1]):
                dead[child] = children[child * size + top] != 0


cdef void resolve_by_flood(
    const puyodice_rules *rules, size_t count,
    uint16_t *chains, int64_t *scores, uint8_t *children, uint8_t *dead,
) noexcept nogil:
    cdef size_t child
    resolve_cells(rules, NULL, children, count, False, chains, scores, children)
    for child in range(count):
        dead[child] = children[child * rules.width * rules.height + death_cell(rules)] != 0


cdef size_t count_children_of(const Packed *boards, Pairs pairs) noexcept nogil:
    cdef uint8_t placements[MAX_PLACEMENTS]
    cdef const uint8_t *pair
    cdef size_t total = 0, board
    cdef Plans plans
    make_plans(boards.rules, True, &plans)
    for board in range(boards.count):
        pair = pairs.codes + board * pairs.stride
        if is_low(boards, board):
            total += plans.counts[pair[0] != pair[1]]
        else:
            total += placements_of(boards, board, pair, placements)
    return total


cdef Children borrow_children(Borrowed memory, size_t room, size_t size, tuple arrays) except *:
    chains, scores, finals, parents, placements, dead = arrays
    return Children(
        0,
        room,
        False,
        <uint16_t *>memory.write(chains, room, sizeof(uint16_t)),
        <int64_t *>memory.write(scores, room, sizeof(int64_t)),
        <uint8_t *>memory.write(finals, room, size),
        <int64_t *>memory.write(parents, room, sizeof(int64_t)),
        <uint8_t *>memory.write(placements, room, 2),
        <uint8_t *>memory.write(dead, room, 1),
    )


def count_children(Engine engine not None, packed, size_t count, pairs not None):
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef Pairs given = borrow_pairs(memory, pairs, count)
    cdef size_t total
    with nogil:
        total = count_children_of(&boards, given)
    return total


def expand(
    Engine engine not None, packed, size_t count, pairs not None, int64_t first_parent,
    size_t room, tuple arrays not None,
):
    """Fills the arrays of `Children`, which have room for that many. Returns how many it made.

    On the flood fill, the children are left as they land, for `finish`.
    """
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count), some = boards
    cdef Pairs given = borrow_pairs(memory, pairs, count)
    cdef Children out = borrow_children(memory, room, engine.size, arrays)
    cdef uint8_t *unpacked = <uint8_t *>memory.scratch(PD_PARENTS, PD_PADDED_BOARD)
    cdef const uint8_t *cells = unpacked
    cdef size_t first = 0
    with nogil:
        while first < count:
            some.count = min(count - first, <size_t>PD_PARENTS)
            if engine.kernel:
                some.blocks = boards.blocks + first // PD_BLOCK
                engine.kernel.unpack(some.rules, some.blocks, some.count, unpacked)
            else:
                cells = some.cells = boards.cells + first * boards.size
            add_families(
                &out, &some, engine.kernel, cells,
                some.count * (PD_PADDED_BOARD if engine.kernel else some.size),
                Pairs(given.codes + first * given.stride, given.stride), first_parent + first,
            )
            first += some.count
    return out.made


def finish(Engine engine not None, size_t count, tuple arrays not None):
    cdef Borrowed memory = Borrowed()
    cdef Children out = borrow_children(memory, count, engine.size, arrays)
    with nogil:
        resolve_by_flood(&engine.rules, count, out.chains, out.scores, out.boards, out.dead)


cdef void add_child_of_field(
    Children *out, const puyodice_rules *rules, const pd_kernel *kernel, const uint8_t *parent,
    puyodice_field field, int action, const uint8_t *pair,
) noexcept nogil:
    cdef size_t size = rules.width * rules.height, i = out.made
    cdef uint8_t *child = out.boards + i * size
    cdef pd_drops drops = pd_drops_for(action, pair[0], pair[1])
    kernel.field_drop(rules, &field, drops.columns[0], drops.colors[0])
    kernel.field_drop(rules, &field, drops.columns[1], drops.colors[1])
    out.chains[i] = <uint16_t>kernel.field_simulate(rules, &field, out.scores + i)
    if out.chains[i]:
        unpack_field(rules, &field, child)
    else:
        memcpy(child, parent, size)
        place_on_cells(rules, child, action, pair[0], pair[1])
    write_label(out.placements, i, action, False)
    out.parents[i], out.dead[i] = 0, child[death_cell(rules)] != 0
    out.made += 1


def expand_alone(
    Engine engine not None, bytes cells not None, bytes pair not None, children_type,
    tuple makers not None,
):
    """The `Children` of one board, or None unless a kernel takes it as it is.

    `makers` is `numpy.empty` and the type of each array, so that the core need not load NumPy.
    """
    cdef const puyodice_rules *rules = &engine.rules
    cdef const pd_kernel *kernel = engine.kernel
    cdef const uint8_t *parent = cells
    cdef const uint8_t *colors = pair
    cdef puyodice_field field
    cdef int32_t heights[PD_WIDTH]
    cdef uint8_t actions[4 * PD_WIDTH]
    if not kernel or <size_t>len(cells) != engine.size or len(pair) != 2:
        return None
    if pack_settled_field(rules, kernel, parent, &field):
        return None
    field_heights(&field, heights)
    cdef size_t room = list_placements(rules, heights, colors[0], colors[1], actions)
    count = <object>room
    empty, chains, scores, finals, parents, placements, dead = makers
    arrays = (
        empty(count, chains),
        empty(count, scores),
        empty((count, engine.rules.height, engine.rules.width), finals),
        empty(count, parents),
        empty((count, 2), placements),
        empty(count, dead),
    )
    cdef Borrowed memory = Borrowed()
    cdef Children out = borrow_children(memory, room, engine.size, arrays)
    while out.made < room:
        add_child_of_field(&out, rules, kernel, parent, field, actions[out.made], colors)
    # A frozen dataclass takes longer to set its fields than all the above.
    children = new_object(children_type)
    for i in range(len(FIELDS)):
        PyObject_GenericSetAttr(children, FIELDS[i], arrays[i])
    return children
