# The operations on a whole batch, for Python and the C API alike. Each returns 0 or an error code.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memmove

from puyodice._core.mixing cimport draw_below, stream_for
from puyodice._core.puyo.tables cimport *
from puyodice.capi cimport PUYODICE_BAD_NUMBER, PUYODICE_BAD_PLACEMENT

# Hands out a caller's boards in parts. Unless they are packed, it checks and packs each part.
cdef struct Reader:
    pd_batch all  # `all.boards` holds cells, unless `is_packed`.
    bint is_packed, settle
    void *scratch
    size_t at_once  # So many boards fit the scratch: whole blocks.
    pd_batch part
    size_t first  # The number of the part's first board.
    int code

# A total for each board or, if `by_column`, a count for each column. Board 0 is case `first`.
cdef struct Amounts:
    const int32_t *values
    bint by_column
    uint64_t seed, first


cdef inline Reader reader_of(
    pd_batch boards, bint is_packed, bint settle, void *scratch, size_t at_once
) noexcept nogil:
    cdef pd_batch nothing = pd_batch(boards.engine, boards.rules, scratch, 0)
    return Reader(boards, is_packed, settle, scratch, at_once, nothing, 0, 0)


cdef inline bint read_part(Reader *boards) noexcept nogil:
    """Returns whether there is one. If not, `code` is the result."""
    cdef const uint8_t *cells = <const uint8_t *>boards.all.boards
    boards.first += boards.part.count
    if boards.code or boards.first == boards.all.count:
        return False
    if boards.is_packed:
        boards.part = pd_slice(boards.all, boards.first, boards.at_once)
        return True
    boards.part.count = min(boards.all.count - boards.first, boards.at_once)
    cells += boards.first * pd_cells(boards.all.rules)
    boards.code = boards.all.engine.pack(boards.part, cells, boards.settle)
    return not boards.code


cdef inline pd_batch place_for(
    const Reader *boards, uint8_t *finals, bint keeps_packed
) noexcept nogil:
    """Where the part is changed. With `keeps_packed`, `finals` is a batch in the same layout."""
    cdef pd_batch place = boards.part
    place.boards = boards.scratch
    if keeps_packed:
        place.boards = finals + place.engine.bytes(place.rules, boards.first)
    return place


cdef inline int resolve_packed(Reader boards, pd_outcomes out) noexcept nogil:
    cdef pd_batch copy
    while read_part(&boards):
        copy = place_for(&boards, out.finals, True)
        memmove(copy.boards, boards.part.boards, copy.engine.bytes(copy.rules, copy.count))
        copy.engine.resolve_in_place(copy, pd_outcomes_from(out, copy.rules, boards.first))
    return boards.code


cdef inline int legal(Reader boards, pd_pairs pairs, uint8_t *masks) noexcept nogil:
    cdef size_t each = 4 * boards.all.rules.width
    while read_part(&boards):
        boards.all.engine.legal(
            boards.part, pd_pairs_from(pairs, boards.first), masks + boards.first * each
        )
    return boards.code


cdef inline int step(
    Reader boards, pd_pairs pairs, const uint8_t *actions, pd_outcomes out, bint keeps_packed
) noexcept nogil:
    cdef const pd_engine *engine = boards.all.engine
    cdef Rules rules = boards.all.rules
    cdef pd_batch played
    cdef pd_outcomes some
    while read_part(&boards):
        played = place_for(&boards, out.finals, keeps_packed)
        some = pd_outcomes_from(out, rules, boards.first)
        if engine.step(
            boards.part, pd_pairs_from(pairs, boards.first), actions + boards.first, played.boards,
            some, NULL,
        ):
            return PUYODICE_BAD_PLACEMENT
        if not keeps_packed:
            engine.unpack(played, some.finals)
    return boards.code


cdef inline int expand(
    Reader boards, pd_pairs pairs, int64_t first_parent, pd_children *out
) noexcept nogil:
    while read_part(&boards):
        if not boards.all.engine.expand(
            boards.part, pd_pairs_from(pairs, boards.first), first_parent + boards.first, out
        ):
            return PUYODICE_BAD_NUMBER
    return boards.code


cdef inline void share_garbage(
    Rules rules, Amounts amounts, size_t board, uint16_t *counts
) noexcept nogil:
    """What a column gets goes to `counts[column * PD_BLOCK]`. Seeds must keep their meaning."""
    cdef int width = rules.width, column, drawn, i
    cdef uint8_t columns[PD_MAX_WIDTH]
    if amounts.by_column:
        for column in range(width):
            counts[column * PD_BLOCK] = <uint16_t>min(
                <unsigned>amounts.values[board * width + column], <unsigned>rules.height
            )
        return
    cdef unsigned total = min(<unsigned>amounts.values[board], <unsigned>pd_cells(rules))
    cdef uint64_t state = stream_for(amounts.seed, amounts.first + board)
    cdef uint16_t rows = <uint16_t>(total // width)
    for column in range(width):
        counts[column * PD_BLOCK], columns[column] = rows, <uint8_t>column
    for i in range(<int>total - rows * width):
        drawn = i + draw_below(&state, width - i)
        counts[columns[drawn] * PD_BLOCK] += 1
        columns[drawn] = columns[i]


cdef inline int drop_garbage(
    Reader boards, Amounts amounts, uint8_t *finals, bint keeps_packed
) noexcept nogil:
    cdef const pd_engine *engine = boards.all.engine
    cdef Rules rules = boards.all.rules
    cdef uint16_t counts[PD_MAX_WIDTH * PD_BLOCK]
    cdef pd_batch copy
    cdef size_t board
    boards.at_once = min(boards.at_once, <size_t>PD_BLOCK)
    while read_part(&boards):
        copy = place_for(&boards, finals, keeps_packed)
        memmove(copy.boards, boards.part.boards, engine.bytes(rules, copy.count))
        for board in range(copy.count):
            share_garbage(rules, amounts, boards.first + board, &counts[board])
        engine.drop_garbage(copy, counts)
        if not keeps_packed:
            engine.unpack(copy, finals + boards.first * pd_cells(rules))
    return boards.code


cdef inline pd_trials all_trials(Rules rules, int most, bint by_pairs) noexcept nogil:
    most = max(0, min(most, rules.height))
    return pd_trials(most, by_pairs, 0, pd_trial_count(rules, most))
