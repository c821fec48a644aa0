# kernels: dice/roller.c
"""The dice roller: one move, one game, and batches."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from puyodice._core.dispatch cimport backend_number
from puyodice._core.memory cimport Borrowed
from puyodice.capi cimport (
    PUYODICE_BAD_MOVE,
    PUYODICE_BAD_POSITION,
    PUYODICE_BAD_SIZE,
    puyodice_die,
)


cdef extern from "dice/roller.h" nogil:
    enum:
        PD_MAP_CELLS

    ctypedef struct pd_roller:
        int (*roll)(
            uint8_t *, int, int, puyodice_die *, const uint8_t *, size_t, uint8_t *, uint8_t *
        ) noexcept nogil
        size_t games_at_once

    const pd_roller *pd_roller_for(int, const pd_roller *)

SIDE_LIMIT = MAX_SIDE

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


cdef int roll_game(
    uint8_t *grid, unsigned rows, unsigned columns, puyodice_die *die,
    const uint8_t *moves, size_t length, uint8_t *tops, uint8_t *rolled,
) noexcept nogil:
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
        if row + <unsigned>roll.down < rows and column + <unsigned>roll.right < columns:
            row += <unsigned>roll.down
            column += <unsigned>roll.right
            faces = (
                faces & roll.still
                | turned(faces & roll.poles, roll.pole_turn)
                | turned(faces & roll.sides, roll.side_turn)
            )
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
    code = roll_game(grid, rows, columns, die, &command, 1, &top, &rolled)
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
    cdef const pd_roller *kernel = pd_roller_for(backend, NULL)
    cdef size_t size = <size_t>rows * <size_t>columns, game = 0, at, together = 0
    cdef int code = 0
    if not valid_size(rows, columns):
        return PUYODICE_BAD_SIZE
    if rolls_in_lanes(kernel) and size <= PD_MAP_CELLS:
        together = games - games % kernel.games_at_once
    while game < games and not code:
        at = game * length
        if game < together:
            code = kernel.roll(
                grids + game * size, rows, columns, dice + game,
                moves + at, length, tops + at, rolled + at,
            )
            game += kernel.games_at_once
        else:
            code = roll_game(
                grids + game * size, rows, columns, dice + game,
                moves + at, length, tops + at, rolled + at,
            )
            game += 1
    return code


def run(
    str backend not None, size_t games, int rows, int columns, size_t length,
    grids, positions, faces, moves, tops, rolled,
):
    """Plays in place on uint8 grids, int64 positions and uint8 faces.

    Returns whether all was valid.
    """
    if not valid_size(rows, columns):
        return False
    cdef int number = backend_number(backend)
    cdef Borrowed memory = Borrowed()
    cdef uint8_t *cells = <uint8_t *>memory.write(grids, games, rows * columns)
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
            dice[game].row = <int>max(-1, min(places[2 * game], rows))
            dice[game].column = <int>max(-1, min(places[2 * game + 1], columns))
            memcpy(dice[game].faces, face_bytes + 6 * game, 6)
        code = roll_games(
            number, cells, games, rows, columns, dice, commands, length, tops_out, rolled_out
        )
        for game in range(games):
            places[2 * game] = dice[game].row
            places[2 * game + 1] = dice[game].column
            memcpy(face_bytes + 6 * game, dice[game].faces, 6)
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
        code = roll_game(cells, rows, columns, &die, commands, length, tops, rolled)
        for i in range(length):
            tops[rolls] = tops[i]
            rolls += rolled[i]
    if code:
        raise ValueError("the game is not valid")
    return tops[:rolls], (die.row, die.column), die.faces[:6]
