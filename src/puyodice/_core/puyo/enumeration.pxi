# Every settled board of a size. Checkpoints count these units: the order must never change.
#
# A column is a number in bijective base `colors`, lowest digit on the floor. The middle columns are
# counted off in tiles; a unit of work is one tile between one choice of the end columns. Mirroring
# and renaming colours map the middles onto themselves, so one choice of ends stands for all alike.

cdef struct Space:
    Rules rules
    int ends  # How many columns are ends: the first, and then the last.
    uint64_t column_states, end_states, middle_states


cdef Space space_for(Engine engine) except *:
    cdef int width = engine.rules.width, ends = min(width - 1, 2)
    states = sum([(<object>engine.rules.colors) ** h for h in range(engine.rules.height + 1)])
    if states ** width >= 1 << <object>63:
        raise ValueError("the space is too large")
    return Space(&engine.rules, ends, states, states ** ends, states ** (width - ends))


cdef inline uint8_t *cell_at(
    const Space *space, uint8_t *board, int column, int row
) noexcept nogil:
    return board + pd_cell_at(space.rules, column, row)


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


cdef size_t make_tile(const Space *space, uint8_t *cells, uint64_t number) noexcept nogil:
    """Writes its boards with empty ends, and returns how many they are."""
    cdef uint64_t state = number * TILE
    cdef size_t count = <size_t>min(space.middle_states - state, <uint64_t>TILE), i
    cdef size_t size = pd_cells(space.rules)
    cdef int first = min(space.ends, 1), column
    memset(cells, 0, size)
    for column in range(first, first + space.rules.width - space.ends):
        write_column(space, cells, column, state % space.column_states)
        state //= space.column_states
    for i in range(1, count):
        memcpy(cells + i * size, cells + (i - 1) * size, size)
        column = first
        while not count_up(space, cells + i * size, column):
            column += 1
    return count


cdef uint64_t first_renaming(
    const Space *space, uint8_t *ends, bint mirrored, uint64_t *renamings
) noexcept nogil:
    """The number of these ends once colours are named in order of appearance."""
    cdef uint8_t names[PD_MAX_COLORS + 1]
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


def measure(Engine engine not None):
    """(units, boards in the largest unit)."""
    cdef Space space = space_for(engine)
    tiles = (space.middle_states + TILE - 1) // TILE
    return tiles * space.end_states, min(space.middle_states, <uint64_t>TILE)


def visit_units(Engine engine not None, uint64_t first, uint64_t stop, bint verify, halt):
    """With `verify`, no board stands for another."""
    cdef Space space = space_for(engine)
    if stop > measure(engine)[0]:
        raise ValueError("there are not that many units")
    cdef Visit visit = Visit(engine, TILE, verify, halt)
    cdef uint8_t *ends = <uint8_t *>visit.memory.scratch(1, engine.size)
    cdef uint64_t number, weight, made = stop
    cdef int end
    with nogil:
        while first < stop and visit.goes_on():
            number = first % space.end_states
            if space.ends == 2:
                write_column(&space, ends, 0, number // space.column_states)
            if space.ends:
                end = end_column(&space, space.ends - 1)
                write_column(&space, ends, end, number % space.column_states)
            weight = 1 if verify else weight_of(&space, ends, number)
            if weight:
                if made != first // space.end_states:
                    made = first // space.end_states
                    visit.tile.count = make_tile(&space, visit.cells, made)
                    engine.ops.pack(visit.tile, visit.cells, False)
                for end in range(space.ends):
                    engine.ops.set_column(visit.tile, end_column(&space, end), ends)
                visit.run_tile(weight)
            first += 1
    return visit.result()
