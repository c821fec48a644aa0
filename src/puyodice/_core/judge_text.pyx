"""The judge's text, where Python would take longer over it than a solution in C does."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from puyodice._core.dice.roller cimport roll_games
from puyodice._core.dispatch cimport backend_number
from puyodice._core.memory cimport Borrowed
from puyodice.capi cimport puyodice_die

cdef enum:
    MOST_CELLS = 400
    MOST_MOVES = 1000
    MOST_TEXT = 64 + 2 * (MOST_CELLS + MOST_MOVES)

cdef int PORTABLE = backend_number("portable")


cdef inline bint is_space(uint8_t byte) noexcept:
    return byte == c" " or c"\t" <= byte <= c"\r"


def same_tokens(bytes one not None, bytes other not None, /):
    """Whether `one.split() == other.split()`."""
    cdef const uint8_t *a = one
    cdef const uint8_t *b = other
    cdef const uint8_t *a_end = a + len(one)
    cdef const uint8_t *b_end = b + len(other)
    while True:
        while a < a_end and is_space(a[0]):
            a += 1
        while b < b_end and is_space(b[0]):
            b += 1
        if a == a_end or b == b_end:
            return a == a_end and b == b_end
        while a < a_end and b < b_end and a[0] == b[0] and not is_space(a[0]):
            a, b = a + 1, b + 1
        if (a < a_end and not is_space(a[0])) or (b < b_end and not is_space(b[0])):
            return False


cdef char *number(char *text, int value, char separator) noexcept:
    if value > 9:
        text = number(text, value // 10, 0) - 1
    text[0], text[1] = c"0" + value % 10, separator
    return text + 2


cdef char *line(char *text, const uint8_t *digits, int count) noexcept:
    cdef int i
    for i in range(count):
        text[2 * i], text[2 * i + 1] = c"0" + digits[i], c" "
    text[2 * count - 1] = c"\n"
    return text + 2 * count


def of_game(int rows, int columns, int row, int column, int length, grid, moves, /):
    """The input and the answer of a game within the judge's limits, whose cells are digits."""
    if not (0 <= row < rows and 0 <= column < columns <= MOST_CELLS // rows):
        raise ValueError("the map is too large, or the start is off it")
    if not 1 <= length <= MOST_MOVES:
        raise ValueError("the number of moves is past the limits")
    cdef Borrowed memory = Borrowed()
    cdef const uint8_t *walk = <const uint8_t *>memory.read(moves, length, 1)
    cdef uint8_t[MOST_CELLS] cells
    cdef uint8_t[MOST_MOVES] tops, rolled
    cdef char[MOST_TEXT] text
    cdef puyodice_die die
    cdef int i
    memcpy(cells, memory.read(grid, rows, columns), rows * columns)
    cdef char *end = number(number(text, rows, c" "), columns, c" ")
    end = number(number(number(end, row, c" "), column, c" "), length, c"\n")
    for i in range(rows):
        end = line(end, &cells[i * columns], columns)
    cdef bytes given = text[:line(end, walk, length) - text]

    memset(&die, 0, sizeof(die))
    die.row, die.column = row, column
    if roll_games(PORTABLE, cells, 1, rows, columns, &die, walk, length, tops, rolled):
        raise ValueError("a move is not valid")
    end = text
    for i in range(length):
        end[0], end[1] = c"0" + tops[i], c"\n"
        end += 2 * rolled[i]
    return given, text[:end - text]
