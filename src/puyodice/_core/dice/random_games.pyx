"""Seeded random dice games. Case i of a seed must never change: tests pin them."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from puyodice._core.dice.roller cimport EAST, MAX_SIDE, NORTH, SOUTH, WEST
from puyodice._core.memory cimport Borrowed
from puyodice._core.mixing cimport draw_below, draw, stream_for

cdef enum:
    WANDERING, EDGE_HUGGING, REVISITING, STRAIGHT

cdef enum:
    JUDGE_SIDE = 20
    JUDGE_MOVES = 1000


cdef inline void random_map(uint64_t *state, uint8_t *grid, int size) noexcept nogil:
    """Maps range from no zeros to mostly zeros, since the two rules of copying differ."""
    cdef uint64_t zeros = <uint64_t>draw_below(state, 4), bits = 0
    cdef int at
    zeros = zeros * zeros * 3 // 2
    for at in range(size):
        bits = draw(state) if at % 4 == 0 else bits >> 16
        grid[at] = <uint8_t>((1 + ((bits & 0xFFF0) * 9 >> 16)) * (bits % 16 >= zeros))


cdef inline int opposite(int move) noexcept nogil:
    return ((move - 1) ^ 1) + 1


cdef inline int either(bint first, int one, int other) noexcept nogil:
    """A choice at random is quicker without a branch."""
    return other ^ ((one ^ other) & -<int>first)


cdef inline bint inland(int row, int column, int rows, int columns) noexcept nogil:
    return (row > 0) & (row < rows - 1) & (column > 0) & (column < columns - 1)


cdef void random_walk(
    uint64_t *state, uint8_t *moves, size_t length, int row, int column, int rows, int columns
) noexcept nogil:
    cdef int style = draw_below(state, 4), move, fresh, chance, down, right
    cdef bint at_edge, stays
    cdef uint64_t bits = 0
    cdef size_t i
    move = EAST + draw_below(state, 4)
    for i in range(length):
        bits = draw(state) if i % 8 == 0 else bits >> 8
        fresh, chance = EAST + <int>(bits % 4), <int>(bits >> 2 & 7)
        if style == WANDERING:
            move = fresh
        elif style == REVISITING:
            move = either(chance < 4, opposite(move), fresh)
        elif style == STRAIGHT:
            move = either(chance < 5, move, fresh)
        else:
            # Straight on to an edge; a move that would leave it mostly turns into the wall.
            at_edge = not inland(row, column, rows, columns)
            move = either(at_edge, fresh, move)
            down, right = (move == SOUTH) - (move == NORTH), (move == EAST) - (move == WEST)
            stays = at_edge & (chance > 0) & inland(row + down, column + right, rows, columns)
            move = either(stays, opposite(move), move)
            row = max(0, min(row + either(stays, 0, down), rows - 1))
            column = max(0, min(column + either(stays, 0, right), columns - 1))
        moves[i] = <uint8_t>move


def game_sizes(uint64_t seed, uint64_t start, size_t count, out):
    """Writes (rows, columns, moves) of each game as int64, within the judge's limits."""
    cdef Borrowed memory = Borrowed()
    cdef int64_t *size = <int64_t *>memory.write(out, count, 3 * sizeof(int64_t))
    cdef uint64_t state
    cdef int shape, pace, side
    cdef size_t i
    for i in range(count):
        state = ~stream_for(seed, start + i)
        shape = draw_below(&state, 8)
        pace = draw_below(&state, 16)
        side = 4 if shape < 3 else JUDGE_SIDE
        size[3 * i] = 1 if shape == 3 else 1 + draw_below(&state, side)
        size[3 * i + 1] = 1 if shape == 4 else 1 + draw_below(&state, side)
        size[3 * i + 2] = JUDGE_MOVES if pace == 0 else 1 + draw_below(
            &state, JUDGE_MOVES if pace < 4 else 100 if pace < 11 else 20
        )


def games(
    uint64_t seed, size_t count, int rows, int columns, size_t length,
    indices, lengths, grids, starts, moves,
):
    """Game i is case indices[i] (uint64), with lengths[i] (int64) moves and then padding."""
    if not (1 <= rows <= MAX_SIDE and 1 <= columns <= MAX_SIDE):
        raise ValueError("the map is too large")
    cdef int size = rows * columns, row, column
    cdef Borrowed memory = Borrowed()
    cdef const uint64_t *cases = <const uint64_t *>memory.read(indices, count, sizeof(uint64_t))
    cdef const int64_t *used = <const int64_t *>memory.read(lengths, count, sizeof(int64_t))
    cdef uint8_t *cells = <uint8_t *>memory.write(grids, count, size)
    cdef int64_t *places = <int64_t *>memory.write(starts, count, 2 * sizeof(int64_t))
    cdef uint8_t *commands = <uint8_t *>memory.write(moves, count, length)
    cdef uint64_t state
    cdef size_t i, walked
    with nogil:
        for i in range(count):
            state = stream_for(seed, cases[i])
            random_map(&state, cells + i * size, size)
            row = draw_below(&state, rows)
            column = draw_below(&state, columns)
            cells[i * size + row * columns + column] = 0
            places[2 * i], places[2 * i + 1] = row, column
            walked = min(<size_t>used[i], length)
            random_walk(&state, commands + i * length, walked, row, column, rows, columns)
            memset(commands + i * length + walked, 0, length - walked)


def uniform_walks(uint64_t seed, uint64_t start, size_t count, size_t longest, out):
    """Every sequence of 1 to `longest` moves is as likely as any other. Padding follows it."""
    if not longest:
        raise ValueError("a walk has a move")
    cdef Borrowed memory = Borrowed()
    cdef uint8_t *moves = <uint8_t *>memory.write(out, count, longest)
    cdef uint64_t state
    cdef size_t i, length, at
    for i in range(count):
        state, length = stream_for(seed, start + i), 0
        while not length:
            length = longest
            while length and not draw_below(&state, 4):
                length -= 1
        for at in range(longest):
            moves[i * longest + at] = <uint8_t>(EAST + draw_below(&state, 4) if at < length else 0)


def numbered_walks(uint64_t first, int64_t step, size_t count, size_t longest, out):
    """Walk n is n + 1 in bijective base 4, lowest digit first. Padding follows it."""
    cdef Borrowed memory = Borrowed()
    cdef uint8_t *moves = <uint8_t *>memory.write(out, count, longest)
    cdef uint64_t rest
    cdef size_t i, at
    with nogil:
        for i in range(count):
            rest = first + i * <uint64_t>step + 1
            for at in range(longest):
                moves[i * longest + at] = <uint8_t>(EAST + (rest - 1) % 4 if rest else 0)
                rest = (rest - 1) // 4 if rest else 0
