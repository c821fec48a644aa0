"""Every placement of a pair on every board of a batch."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memcpy, memset

from puyodice._core.batch cimport resolve_cells
from puyodice._core.engine cimport Engine
from puyodice._core.flood cimport MAX_WIDTH
from puyodice._core.kernel cimport PD_BLOCK, PD_NO_BOARD, PD_WIDTH, pd_block, pd_kernel
from puyodice._core.memory cimport Borrowed
from puyodice._core.packed cimport Packed, borrow_packed, drop_on_block, heights_of, occupied_in
from puyodice._core.placing cimport (
    Drops,
    drops_for,
    list_placements,
    place_on_cells,
    spawn_column,
    valid_pair,
)

cdef enum:
    BLOCKS_AT_ONCE = 4
    PARENTS_AT_ONCE = BLOCKS_AT_ONCE * 32
    KERNEL_PLACEMENTS = 24

cdef struct Pair:
    int pivot, child
    int usual_count  # The placements on a board with no tall column.
    uint8_t usual[4 * MAX_WIDTH]

cdef struct Children:
    size_t made, room
    int64_t first_parent
    uint16_t *chains
    int64_t *scores
    uint8_t *boards
    int64_t *parents
    uint8_t *placements
    uint8_t *dead

cdef struct Scratch:
    pd_block blocks[BLOCKS_AT_ONCE * KERNEL_PLACEMENTS]
    uint16_t indices[PARENTS_AT_ONCE * KERNEL_PLACEMENTS]


cdef Pair make_pair(Engine engine, int pivot, int child) except *:
    cdef int32_t flat[MAX_WIDTH]
    cdef Pair pair
    if not valid_pair(&engine.rules, pivot, child):
        raise ValueError("the pair is not valid")
    memset(flat, 0, sizeof(flat))
    pair.pivot, pair.child = pivot, child
    pair.usual_count = list_placements(&engine.rules, flat, pivot, child, pair.usual)
    return pair


cdef inline int placements_of(
    const Packed *boards, size_t board, const Pair *pair, uint8_t *placements
) noexcept nogil:
    cdef int32_t heights[MAX_WIDTH]
    cdef unsigned rows = 0
    cdef int column
    if boards.blocks:
        for column in range(PD_WIDTH):
            rows |= occupied_in(boards.blocks + board // PD_BLOCK, column, board % PD_BLOCK)
        if not rows >> (boards.rules.height - boards.rules.hidden - 1):
            memcpy(placements, pair.usual, KERNEL_PLACEMENTS)
            return pair.usual_count
    heights_of(boards, board, heights)
    return list_placements(boards.rules, heights, pair.pivot, pair.child, placements)


cdef inline int add_children(
    Children *out, const Packed *boards, size_t board, const Pair *pair, uint8_t *placements
) noexcept nogil:
    """Records where each child of a board comes from, and returns how many there are."""
    cdef int count = placements_of(boards, board, pair, placements), i
    cdef int64_t *parents = out.parents + out.made
    cdef uint8_t *moves = out.placements + 2 * out.made
    cdef int64_t parent = out.first_parent + <int64_t>board
    count = <int>min(<size_t>count, out.room - out.made)
    for i in range(count):
        parents[i] = parent
    for i in range(count):
        moves[2 * i], moves[2 * i + 1] = placements[i] >> 2, placements[i] & 3
    out.made += count
    return count


cdef void mark_dead(Children *out, const Packed *boards, size_t first) noexcept nogil:
    cdef const uint8_t *cell = (
        out.boards + boards.rules.hidden * boards.rules.width + spawn_column(boards.rules)
    )
    cdef uint8_t *dead = out.dead
    cdef size_t size = boards.size, i
    for i in range(first, out.made):
        dead[i] = cell[i * size] != 0


cdef void expand_blocks(
    Children *out, const Packed *boards, size_t first, const Pair *pair,
    const pd_kernel *kernel, Scratch *scratch,
) noexcept nogil:
    """Lanes stay with their parents: there is one block of children for each placement."""
    cdef size_t parents = min(boards.count - first, <size_t>PARENTS_AT_ONCE), base = out.made
    cdef size_t blocks = (parents + PD_BLOCK - 1) // PD_BLOCK, parent, block, index
    cdef size_t slots[KERNEL_PLACEMENTS]
    cdef uint8_t placements[4 * MAX_WIDTH]
    cdef pd_block *child
    cdef Drops drops
    cdef int i
    for i in range(pair.usual_count):
        slots[pair.usual[i]] = i * blocks * PD_BLOCK
        drops = drops_for(pair.usual[i], pair.pivot, pair.child)
        for block in range(blocks):
            child = scratch.blocks + i * blocks + block
            child[0] = boards.blocks[first // PD_BLOCK + block]
            drop_on_block(boards.rules, child, drops.columns[0], drops.colors[0])
            drop_on_block(boards.rules, child, drops.columns[1], drops.colors[1])
    for index in range(pair.usual_count * blocks * PD_BLOCK):
        scratch.indices[index] = PD_NO_BOARD
    for parent in range(parents):
        index = out.made - base
        for i in range(add_children(out, boards, first + parent, pair, placements)):
            scratch.indices[slots[placements[i]] + parent] = <uint16_t>(index + i)
    kernel.simulate_to(
        boards.rules, scratch.blocks, pair.usual_count * blocks * PD_BLOCK, scratch.indices,
        out.chains + base, out.scores + base, out.boards + base * boards.size,
    )
    mark_dead(out, boards, base)


cdef void expand_cells(
    Children *out, const Packed *boards, size_t parent, const Pair *pair, uint8_t *child
) noexcept nogil:
    cdef uint8_t placements[4 * MAX_WIDTH]
    cdef size_t base = out.made
    cdef int i
    for i in range(add_children(out, boards, parent, pair, placements)):
        memcpy(child, boards.cells + parent * boards.size, boards.size)
        place_on_cells(boards.rules, child, placements[i], pair.pivot, pair.child)
        resolve_cells(
            boards.rules, NULL, child, 1, False,
            out.chains + base + i, out.scores + base + i, out.boards + (base + i) * boards.size,
        )
    mark_dead(out, boards, base)


def count_children(Engine engine not None, packed, size_t count, int pivot, int child):
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef Pair pair = make_pair(engine, pivot, child)
    cdef uint8_t placements[4 * MAX_WIDTH]
    cdef size_t total = 0, board
    with nogil:
        for board in range(count):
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
    cdef void *space = memory.scratch(1, sizeof(Scratch) if engine.kernel else engine.size)
    cdef size_t first = 0
    with nogil:
        while first < count:
            if engine.kernel:
                expand_blocks(&out, &boards, first, &pair, engine.kernel, <Scratch *>space)
                first += PARENTS_AT_ONCE
            else:
                expand_cells(&out, &boards, first, &pair, <uint8_t *>space)
                first += 1
    return out.made
