"""Every settled board of a size. Checkpoints count these units: the order must never change.

A column is a number in bijective base `colors`, lowest digit on the floor. The middle columns are
counted off in tiles; a unit of work is one tile between one choice of the end columns. Mirroring
and renaming colours map the middles onto themselves, so one choice of ends stands for all like it.
"""

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from puyodice._core.puyo.batch cimport resolve_cells
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.field cimport pack_field
from puyodice._core.puyo.flood cimport MAX_COLORS
from puyodice._core.puyo.kernel cimport PD_BLOCK, PD_PLANES, blocks_for, pd_block, pd_kernel
from puyodice._core.memory cimport Borrowed
from puyodice.capi cimport puyodice_field, puyodice_rules

cdef enum:
    TILE = 2048

cdef struct Space:
    const puyodice_rules *rules
    const pd_kernel *kernel
    size_t size
    int ends  # How many columns are ends: the first, and then the last.
    uint64_t column_states, end_states, middle_states

cdef struct Tile:
    size_t count
    uint8_t *cells
    pd_block *blocks
    uint16_t counts[TILE]
    uint16_t checks[TILE]


cdef Space space_for(Engine engine) except *:
    cdef int width = engine.rules.width, ends = min(width - 1, 2)
    states = sum([(<object>engine.rules.colors) ** h for h in range(engine.rules.height + 1)])
    if states ** width >= 1 << <object>63:
        raise ValueError("the space is too large")
    return Space(
        &engine.rules, engine.kernel, engine.size, ends,
        states, states ** ends, states ** (width - ends),
    )


cdef inline uint8_t *cell_at(
    const Space *space, uint8_t *board, int column, int row
) noexcept nogil:
    return board + (space.rules.height - 1 - row) * space.rules.width + column


cdef inline int end_column(const Space *space, int end) noexcept nogil:
    return end * (space.rules.width - 1)


cdef void write_column(
    const Space *space, uint8_t *board, int column, uint64_t state
) noexcept nogil:
    cdef int row
    for row in range(space.rules.height):
        if state:
            cell_at(space, board, column, row)[0] = <uint8_t>((state - 1) % space.rules.colors + 1)
            state = (state - 1) // space.rules.colors
        else:
            cell_at(space, board, column, row)[0] = 0


cdef inline bint count_up(const Space *space, uint8_t *board, int column) noexcept nogil:
    """Returns False if the column ran over, and is now empty."""
    cdef uint8_t *cell
    cdef int row
    for row in range(space.rules.height):
        cell = cell_at(space, board, column, row)
        if cell[0] < space.rules.colors:
            cell[0] += 1
            return True
        cell[0] = 1
    write_column(space, board, column, 0)
    return False


cdef void make_tile(const Space *space, Tile *tile, uint64_t number) noexcept nogil:
    cdef uint64_t state = number * TILE
    cdef int first = min(space.ends, 1), middles = space.rules.width - space.ends, column
    cdef uint8_t *board = tile.cells
    tile.count = <size_t>min(space.middle_states - state, <uint64_t>TILE)
    memset(board, 0, space.size)
    for column in range(first, first + middles):
        write_column(space, board, column, state % space.column_states)
        state //= space.column_states
    while board < tile.cells + (tile.count - 1) * space.size:
        memcpy(board + space.size, board, space.size)
        board += space.size
        column = first
        while not count_up(space, board, column):
            column += 1
    if space.kernel:
        space.kernel.pack(space.rules, tile.cells, tile.count, False, tile.blocks)


cdef uint64_t first_renaming(
    const Space *space, uint8_t *ends, bint mirrored, uint64_t *renamings
) noexcept nogil:
    """The number of these ends once colours are named in order of appearance."""
    cdef uint8_t names[MAX_COLORS + 1]
    cdef uint64_t number = 0, state, place
    cdef int end, row, used = 0
    cdef uint8_t color
    memset(names, 0, sizeof(names))
    renamings[0] = 1
    for end in range(space.ends):
        state, place = 0, 1
        for row in range(space.rules.height):
            color = cell_at(space, ends, end_column(space, end ^ mirrored), row)[0]
            if color and not names[color]:
                renamings[0] *= <uint64_t>(space.rules.colors - used)
                used += 1
                names[color] = <uint8_t>used
            state += names[color] * place
            place *= <uint64_t>space.rules.colors
        number = number * space.column_states + state
    return number


cdef uint64_t weight_of(const Space *space, uint8_t *ends, uint64_t number) noexcept nogil:
    """How many choices of ends this one stands for: 0 if another stands for it."""
    cdef uint64_t renamings, mirror
    if first_renaming(space, ends, False, &renamings) != number:
        return 0
    if space.ends < 2:
        return renamings
    mirror = first_renaming(space, ends, True, &renamings)
    return 0 if mirror < number else renamings if mirror == number else 2 * renamings


cdef void copy_ends(const Space *space, uint8_t *board, uint8_t *ends) noexcept nogil:
    cdef int end, row, column
    for end in range(space.ends):
        column = end_column(space, end)
        for row in range(space.rules.height):
            cell_at(space, board, column, row)[0] = cell_at(space, ends, column, row)[0]


cdef void run_on_kernel(const Space *space, Tile *tile, uint8_t *ends) noexcept nogil:
    cdef puyodice_field field
    cdef uint16_t row[3][32]
    cdef int end, column, plane, lane
    cdef size_t block
    pack_field(space.rules, ends, &field)
    for end in range(space.ends):
        column = end_column(space, end)
        for plane in range(PD_PLANES):
            for lane in range(PD_BLOCK):
                row[plane][lane] = field.planes[plane][column]
        for block in range(blocks_for(tile.count)):
            memcpy(tile.blocks[block].lanes[column], row, sizeof(row))
    space.kernel.chains(space.rules, tile.blocks, tile.count, tile.counts, NULL)


cdef void run_on_flood(
    const Space *space, Tile *tile, uint8_t *ends, uint16_t *counts
) noexcept nogil:
    cdef size_t i
    for i in range(tile.count):
        copy_ends(space, tile.cells + i * space.size, ends)
    resolve_cells(space.rules, NULL, tile.cells, tile.count, False, counts, NULL, NULL)


cdef void tally(
    const Space *space, const Tile *tile, uint8_t *ends, uint64_t weight,
    uint64_t *histogram, uint8_t *witnesses,
) noexcept nogil:
    """One pass for each chain length, which compilers turn into vector code."""
    cdef size_t left = tile.count, i
    cdef uint16_t chains = 0, found
    while left and chains <= space.size:
        found = 0
        for i in range(tile.count):
            found += tile.counts[i] == chains
        if found and not histogram[chains]:
            i = 0
            while tile.counts[i] != chains:
                i += 1
            memcpy(witnesses + chains * space.size, tile.cells + i * space.size, space.size)
            copy_ends(space, witnesses + chains * space.size, ends)
        histogram[chains] += found * weight
        left -= found
        chains += 1


def measure(Engine engine not None):
    """(units, boards in the largest unit)."""
    cdef Space space = space_for(engine)
    tiles = (space.middle_states + TILE - 1) // TILE
    return tiles * space.end_states, min(space.middle_states, <uint64_t>TILE)


def visit(Engine engine not None, uint64_t first, uint64_t stop, bint verify, halt):
    """Returns ({chains: (boards, first witness)}, the first board that the engines differ on).

    With `verify`, no board stands for another. Another thread may set the byte `halt`, and so cut
    the visit short.
    """
    cdef Space space = space_for(engine)
    if stop > measure(engine)[0]:
        raise ValueError("there are not that many units")
    cdef Borrowed memory = Borrowed()
    cdef const volatile uint8_t *halted = <const uint8_t *>memory.read(halt, 1, 1)
    cdef uint64_t *histogram = <uint64_t *>memory.scratch(space.size + 1, sizeof(uint64_t))
    cdef uint8_t *witnesses = <uint8_t *>memory.scratch(space.size + 1, space.size)
    cdef uint8_t *ends = <uint8_t *>memory.scratch(1, space.size)
    cdef uint64_t unit, number, weight, made = stop
    cdef uint8_t *differing = NULL
    cdef size_t i
    cdef Tile tile
    tile.cells = <uint8_t *>memory.scratch(TILE, space.size)
    tile.blocks = <pd_block *>memory.scratch(TILE // PD_BLOCK, sizeof(pd_block))
    with nogil:
        for unit in range(first, stop):
            if halted[0]:
                break
            number = unit % space.end_states
            if space.ends == 2:
                write_column(&space, ends, 0, number // space.column_states)
            if space.ends:
                write_column(
                    &space, ends, end_column(&space, space.ends - 1), number % space.column_states
                )
            weight = 1 if verify else weight_of(&space, ends, number)
            if not weight:
                continue
            if made != unit // space.end_states:
                made = unit // space.end_states
                make_tile(&space, &tile, made)
            if space.kernel:
                run_on_kernel(&space, &tile, ends)
            else:
                run_on_flood(&space, &tile, ends, tile.counts)
            if verify and space.kernel:
                run_on_flood(&space, &tile, ends, tile.checks)
                for i in range(tile.count):
                    if tile.counts[i] != tile.checks[i] and not differing:
                        differing = tile.cells + i * space.size
                if differing:
                    break
            tally(&space, &tile, ends, weight, histogram, witnesses)
    found = {
        i: (histogram[i], (witnesses + i * space.size)[:space.size])
        for i in range(space.size + 1) if histogram[i]
    }
    return found, differing[:space.size] if differing else None
