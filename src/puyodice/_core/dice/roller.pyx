# kernels: dice/roller.c
"""The dice roller: one move, one game, and batches."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from puyodice._core.dispatch cimport backend_number
from puyodice._core.memory cimport Borrowed
from puyodice._core.mixing cimport GOLDEN, mix
from puyodice.capi cimport (
    PUYODICE_BAD_MOVE,
    PUYODICE_BAD_POSITION,
    PUYODICE_BAD_SIZE,
    puyodice_die,
)


cdef extern from "dice/roller.h" nogil:
    enum:
        PD_MAP_SIDE

    ctypedef struct pd_maps:
        uint8_t *cells
        int rows, columns
        const uint8_t *walls
        size_t wall_stride

    ctypedef struct pd_roller:
        int (*roll)(
            const pd_maps *, puyodice_die *, const uint8_t *, size_t, uint8_t *, uint8_t *
        ) noexcept nogil
        size_t games_at_once

    const pd_roller *pd_roller_for(int, const pd_roller *)

cdef extern from "mixing.h" nogil:
    uint64_t pd_hash_bytes(const uint8_t *, size_t)

SIDE_LIMIT = MAX_SIDE

# A byte for each cell of each game. `step` is 0 where the games share them.
cdef struct Layers:
    const uint8_t *cells
    size_t step

# A die is one word with a byte for each face, laid out so that any roll is two masked rotations.
cdef enum:
    TOP_BIT = 0
    NORTH_BIT = 8
    EAST_BIT = 16
    BOTTOM_BIT = 32
    SOUTH_BIT = 40
    WEST_BIT = 48

cdef struct Roll:
    uint64_t still, poles, sides
    int pole_turn, side_turn, down, right

cdef int FACE_BITS[6]
FACE_BITS[:] = [TOP_BIT, BOTTOM_BIT, NORTH_BIT, SOUTH_BIT, EAST_BIT, WEST_BIT]


cdef inline uint64_t turned(uint64_t word, int bits) noexcept nogil:
    return word << (bits & 63) | word >> (-bits & 63)


cdef Roll roll_towards(int side_bit, int down, int right) noexcept:
    cdef uint64_t poles = <uint64_t>255 << TOP_BIT | <uint64_t>255 << BOTTOM_BIT
    cdef uint64_t sides = turned(poles, side_bit)
    return Roll(~(poles | sides), poles, sides, side_bit, BOTTOM_BIT - side_bit, down, right)


cdef Roll ROLLS[5]
ROLLS[PADDING] = roll_towards(TOP_BIT, -MAX_SIDE, 0)  # Off every map, and so ignored.
ROLLS[EAST] = roll_towards(EAST_BIT, 0, 1)
ROLLS[WEST] = roll_towards(WEST_BIT, 0, -1)
ROLLS[NORTH] = roll_towards(NORTH_BIT, -1, 0)
ROLLS[SOUTH] = roll_towards(SOUTH_BIT, 1, 0)


cdef inline bint valid_size(int rows, int columns) noexcept nogil:
    return 1 <= rows <= MAX_SIDE and 1 <= columns <= MAX_SIDE


cdef Layers borrow_layers(Borrowed memory, given, size_t count, size_t size) except *:
    """From None, or from (buffer, whether it is one layer for all)."""
    if given is None:
        return Layers(NULL, 0)
    source, is_shared = given
    cdef size_t step = 0 if is_shared else size
    return Layers(<const uint8_t *>memory.read(source, count if step else 1, size), step)


cdef inline const uint8_t *layer(Layers layers, size_t game) noexcept nogil:
    return layers.cells + game * layers.step if layers.step else layers.cells


cdef inline puyodice_die die_of(const long long *place, const uint8_t *faces) noexcept nogil:
    cdef puyodice_die die
    die.row = <int>max(-1, min(place[0], <int>MAX_SIDE))
    die.column = <int>max(-1, min(place[1], <int>MAX_SIDE))
    memcpy(die.faces, faces, 6)
    return die


cdef inline void write_die(puyodice_die *die, long long *place, uint8_t *faces) noexcept nogil:
    place[0], place[1] = die.row, die.column
    memcpy(faces, die.faces, 6)


cdef inline bint is_open(
    const uint8_t *walls, unsigned rows, unsigned columns, unsigned row, unsigned column
) noexcept nogil:
    return row < rows and column < columns and not (walls and walls[row * columns + column])


cdef inline int roll_game(
    uint8_t *grid, const uint8_t *walls, unsigned rows, unsigned columns, puyodice_die *die,
    const uint8_t *moves, size_t length, uint8_t *tops, uint8_t *rolled,
) noexcept nogil:
    """Without a `grid`, nothing is stamped."""
    cdef unsigned row = <unsigned>die.row, column = <unsigned>die.column, move
    cdef uint64_t faces = 0, cell, given
    cdef const Roll *roll
    cdef uint8_t *under
    cdef size_t i
    if row >= rows or column >= columns:
        return PUYODICE_BAD_POSITION
    for i in range(6):
        faces |= <uint64_t>die.faces[i] << FACE_BITS[i]
    for i in range(length):
        move = moves[i]
        if move > <unsigned>SOUTH:
            return PUYODICE_BAD_MOVE
        roll = &ROLLS[move]
        if is_open(walls, rows, columns, row + <unsigned>roll.down, column + <unsigned>roll.right):
            row += <unsigned>roll.down
            column += <unsigned>roll.right
            faces = (
                faces & roll.still
                | turned(faces & roll.poles, roll.pole_turn)
                | turned(faces & roll.sides, roll.side_turn)
            )
            if grid:
                under = grid + <size_t>row * columns + column
                cell = under[0]
                # Whether the cell is 0 cannot be predicted, so a mask decides.
                given = faces & ((cell - 1) & <uint64_t>255 << BOTTOM_BIT)
                under[0] = <uint8_t>(given >> BOTTOM_BIT)
                faces = faces & ~(<uint64_t>255 << BOTTOM_BIT) | cell << BOTTOM_BIT | given
            rolled[i] = 1
        else:
            rolled[i] = 0
        tops[i] = <uint8_t>faces
    die.row, die.column = <int>row, <int>column
    for i in range(6):
        die.faces[i] = <uint8_t>(faces >> FACE_BITS[i])
    return 0


cdef int step_once(
    uint8_t *grid, int rows, int columns, puyodice_die *die, int move
) noexcept nogil:
    """Returns whether the die rolled, or an error code."""
    cdef uint8_t command = <uint8_t>move, top, rolled = 0
    cdef int code
    if not valid_size(rows, columns):
        return PUYODICE_BAD_SIZE
    if not EAST <= move <= SOUTH:
        return PUYODICE_BAD_MOVE
    code = roll_game(grid, NULL, rows, columns, die, &command, 1, &top, &rolled)
    return code if code else rolled


cdef inline bint rolls_in_lanes(const pd_roller *kernel) noexcept nogil:
    return kernel and kernel.games_at_once


def has_vector_roller(str backend not None, /):
    return rolls_in_lanes(pd_roller_for(backend_number(backend), NULL))


cdef int roll_games(
    int backend, uint8_t *grids, size_t games, int rows, int columns,
    puyodice_die *dice, const uint8_t *moves, size_t length, uint8_t *tops, uint8_t *rolled,
) noexcept nogil:
    """Plays in place. Returns 0 or an error code."""
    return roll_among_walls(
        backend, grids, Layers(NULL, 0), games, rows, columns, dice, moves, length, tops, rolled
    )


cdef int roll_among_walls(
    int backend, uint8_t *grids, Layers walls, size_t games, int rows, int columns,
    puyodice_die *dice, const uint8_t *moves, size_t length, uint8_t *tops, uint8_t *rolled,
) noexcept nogil:
    cdef pd_maps maps = pd_maps(NULL, rows, columns, NULL, walls.step)
    cdef const pd_roller *kernel = pd_roller_for(backend, NULL)
    cdef size_t size = <size_t>rows * <size_t>columns, game = 0, at, together = 0
    cdef int code = 0
    if not valid_size(rows, columns):
        return PUYODICE_BAD_SIZE
    if rolls_in_lanes(kernel) and max(rows, columns) <= PD_MAP_SIDE:
        together = games - games % kernel.games_at_once
    while game < games and not code:
        at = game * length
        maps.cells, maps.walls = grids + game * size if grids else NULL, layer(walls, game)
        if game < together:
            code = kernel.roll(&maps, dice + game, moves + at, length, tops + at, rolled + at)
            game += kernel.games_at_once
        else:
            code = roll_game(
                maps.cells, maps.walls, rows, columns, dice + game,
                moves + at, length, tops + at, rolled + at,
            )
            game += 1
    return code


def run(
    str backend not None, size_t games, int rows, int columns, size_t length,
    grids, positions, faces, moves, walls, tops, rolled,
):
    """Plays in place on uint8 grids, int64 positions and uint8 faces.

    Without `grids`, nothing is stamped. Returns whether all was valid.
    """
    if not valid_size(rows, columns):
        return False
    cdef int number = backend_number(backend)
    cdef Borrowed memory = Borrowed()
    cdef uint8_t *cells = NULL
    if grids is not None:
        cells = <uint8_t *>memory.write(grids, games, rows * columns)
    cdef Layers closed = borrow_layers(memory, walls, games, rows * columns)
    cdef long long *places = <long long *>memory.write(positions, games, 2 * sizeof(long long))
    cdef uint8_t *face_bytes = <uint8_t *>memory.write(faces, games, 6)
    cdef const uint8_t *commands = <const uint8_t *>memory.read(moves, games, length)
    cdef uint8_t *tops_out = <uint8_t *>memory.write(tops, games, length)
    cdef uint8_t *rolled_out = <uint8_t *>memory.write(rolled, games, length)
    cdef puyodice_die *dice = <puyodice_die *>memory.scratch(games, sizeof(puyodice_die))
    cdef size_t game
    cdef int code
    with nogil:
        for game in range(games):
            dice[game] = die_of(places + 2 * game, face_bytes + 6 * game)
        code = roll_among_walls(
            number, cells, closed, games, rows, columns,
            dice, commands, length, tops_out, rolled_out,
        )
        for game in range(games):
            write_die(dice + game, places + 2 * game, face_bytes + 6 * game)
    return code == 0


def play(grid, int rows, int columns, position, bytes faces not None, bytes moves not None):
    """One game, in place on `grid`. Returns (tops of the rolls, position, faces)."""
    if not valid_size(rows, columns) or len(faces) != 6:
        raise ValueError("the game is not valid")
    cdef size_t length = len(moves), i, rolls = 0
    cdef Borrowed memory = Borrowed()
    cdef uint8_t *cells = <uint8_t *>memory.write(grid, rows, columns)
    cdef uint8_t *tops = <uint8_t *>memory.scratch(length, 2)
    cdef uint8_t *rolled = tops + length
    cdef const uint8_t *commands = moves
    cdef puyodice_die die
    cdef int code
    die.row, die.column = position
    memcpy(die.faces, <const char *>faces, 6)
    with nogil:
        code = roll_game(cells, NULL, rows, columns, &die, commands, length, tops, rolled)
        for i in range(length):
            tops[rolls] = tops[i]
            rolls += rolled[i]
    if code:
        raise ValueError("the game is not valid")
    return tops[:rolls], (die.row, die.column), die.faces[:6]


def step(bytes grid not None, int columns, position, bytes faces not None, int move, /):
    """One move, on a copy of `grid`. Returns (grid, position, faces), or None if it is ignored."""
    cdef Py_ssize_t size = len(grid)
    cdef puyodice_die die
    cdef int code
    if columns < 1 or size > MAX_SIDE * MAX_SIDE or len(faces) != 6:
        raise ValueError("the game is not valid")
    # Not a copy that Python makes: it shares those of one byte.
    cdef bytes after = PyBytes_FromStringAndSize(NULL, size)
    memcpy(<char *>after, <const char *>grid, size)
    die.row, die.column = position
    memcpy(die.faces, <const char *>faces, 6)
    code = step_once(<uint8_t *><char *>after, <int>(size // columns), columns, &die, move)
    if code < 0:
        raise ValueError("the game is not valid")
    return (after, (die.row, die.column), die.faces[:6]) if code else None


include "states.pxi"
