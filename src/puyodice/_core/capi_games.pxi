# The part of capi.pyx that version 2 added: whole games, on batches of cells.
from puyodice._core.puyo cimport expansion, moves
from puyodice._core.puyo.batch cimport run_flood
from puyodice._core.puyo.features cimport rank_by_flood
from puyodice._core.puyo.kernel cimport PD_BLOCK, pd_block, pd_game_pairs, pd_trigger_of_rank
from puyodice._core.puyo.packed cimport Packed, Pairs
from puyodice._core.puyo.trials cimport trial_count
from puyodice.capi cimport PUYODICE_BAD_NUMBER, puyodice_trigger

cdef enum:
    PART_BLOCKS = 4
    PART_BOARDS = 128

# Checks and packs a caller's boards, a few at a time: `part` has those from `first` on.
cdef struct Reader:
    puyodice_rules rules
    const pd_kernel *kernel
    const uint8_t *cells
    size_t count, first
    int code
    Packed part
    pd_block blocks[PART_BLOCKS]


cdef void start_reading(
    Reader *boards, const puyodice_rules *rules, const uint8_t *cells, size_t count, bint pointers
) noexcept nogil:
    boards.code = PUYODICE_BAD_POINTER
    if not rules or (count and not (cells and pointers)):
        return
    boards.code = PUYODICE_BAD_RULES
    if not valid_rules(rules):
        return
    boards.code, boards.rules = 0, core_rules(rules)
    boards.kernel = batch_kernel if pd_fits(&boards.rules) else NULL
    boards.cells, boards.count, boards.first = cells, count, 0
    boards.part = Packed(&boards.rules, NULL, NULL, 0, rules.width * rules.height)


cdef bint read_part(Reader *boards, const uint8_t *pairs) noexcept nogil:
    """Returns whether there is one; if not, `code` is the result. Checks any `pairs` too."""
    cdef size_t i
    if boards.code:
        return False
    boards.first += boards.part.count
    cdef size_t count = min(boards.count - boards.first, <size_t>PART_BOARDS)
    if not count:
        return False
    cdef const uint8_t *cells = boards.cells + boards.first * boards.part.size
    boards.part.count = count
    if boards.kernel:
        boards.part.blocks = boards.blocks
        boards.code = boards.kernel.pack(&boards.rules, cells, count, False, boards.blocks)
    else:
        boards.part.cells = cells
        boards.code = run_flood(&boards.rules, cells, count, False, NULL, NULL, NULL)
    for i in range(boards.first, boards.first + count if pairs else 0):
        if not valid_pair(&boards.rules, pairs[2 * i], pairs[2 * i + 1]):
            boards.code = PUYODICE_BAD_CELL
    return not boards.code


cdef int legal(
    const puyodice_rules *rules, const uint8_t *cells, size_t count, const uint8_t *pairs,
    uint8_t *masks,
) noexcept nogil:
    cdef Reader boards
    cdef Pairs given = Pairs(NULL, 2)
    start_reading(&boards, rules, cells, count, masks != NULL)
    while read_part(&boards, pairs):
        if pairs:
            given.codes = pairs + 2 * boards.first
        moves.find_legal(&boards.part, boards.kernel, given, masks + boards.first * 4 * rules.width)
    return boards.code


cdef int step(
    const puyodice_rules *rules, const uint8_t *cells, size_t count, const uint8_t *pairs,
    const uint8_t *actions, uint16_t *counts, int64_t *scores, uint8_t *finals, uint8_t *dead,
) noexcept nogil:
    cdef Reader boards
    cdef size_t first
    start_reading(
        &boards, rules, cells, count, pairs and actions and counts and scores and finals and dead
    )
    while read_part(&boards, pairs):
        first = boards.first
        if not moves.play(
            &boards.part, boards.kernel, Pairs(pairs + 2 * first, 2), actions + first,
            moves.Played(
                counts + first, scores + first, dead + first, finals + first * boards.part.size,
                &boards.blocks[0],
            ),
        ):
            return PUYODICE_BAD_PLACEMENT
    return boards.code


cdef int expand(
    const puyodice_rules *rules, const uint8_t *cells, size_t count, const uint8_t *pairs,
    size_t *made, uint16_t *counts, int64_t *scores, uint8_t *finals, int64_t *parents,
    uint8_t *actions, uint8_t *dead,
) noexcept nogil:
    cdef expansion.Children out = expansion.Children(
        0, 0, True, counts, scores, finals, parents, actions, dead
    )
    cdef Reader boards
    if not made:
        return PUYODICE_BAD_POINTER
    start_reading(
        &boards, rules, cells, count,
        pairs and counts and scores and finals and parents and actions and dead,
    )
    while read_part(&boards, pairs):
        out.room = count * 4 * rules.width
        expansion.add_families(
            &out, &boards.part, boards.kernel, cells + boards.first * boards.part.size,
            (count - boards.first) * boards.part.size, Pairs(pairs + 2 * boards.first, 2),
            boards.first,
        )
    if not boards.code and not boards.kernel:
        expansion.resolve_by_flood(&boards.rules, out.made, counts, scores, finals, dead)
    made[0] = out.made
    return boards.code


cdef int drop_garbage(
    const puyodice_rules *rules, const uint8_t *cells, size_t count, const int32_t *amounts,
    int by_column, uint64_t seed, uint8_t *finals,
) noexcept nogil:
    cdef Reader boards
    cdef size_t each, i
    start_reading(&boards, rules, cells, count, amounts and finals)
    if not boards.code and not rules.garbage:
        return PUYODICE_BAD_RULES
    while read_part(&boards, NULL):
        each = rules.width if by_column else 1
        for i in range(boards.part.count * each):
            if amounts[i] < 0:
                return PUYODICE_BAD_NUMBER
        moves.add_garbage(
            &boards.part, boards.kernel, moves.Amounts(amounts, by_column, seed, boards.first),
            finals + boards.first * boards.part.size,
        )
        amounts += boards.part.count * each
    return boards.code


cdef int triggers(
    const puyodice_rules *rules, const uint8_t *cells, size_t count, int most,
    puyodice_trigger *found,
) noexcept nogil:
    cdef Reader boards
    cdef int64_t ranks[PART_BOARDS]
    cdef size_t i
    if most < 0:
        return PUYODICE_BAD_NUMBER
    start_reading(&boards, rules, cells, count, found != NULL)
    while read_part(&boards, NULL):
        most = min(most, rules.height)
        if boards.kernel:
            boards.kernel.triggers(&boards.rules, boards.blocks, boards.part.count, most, ranks)
        for i in range(boards.part.count):
            if not boards.kernel:
                ranks[i] = rank_by_flood(&boards.part, i, most, True, 0, trial_count(rules, most))
            found[boards.first + i] = pd_trigger_of_rank(ranks[i])
    return boards.code


cdef int game_pairs(int seed, int colors, uint8_t *pairs) noexcept nogil:
    if not pairs:
        return PUYODICE_BAD_POINTER
    if not (0 <= seed <= 0xFFFF and 3 <= colors <= 5):
        return PUYODICE_BAD_NUMBER
    pd_game_pairs(seed, colors, pairs)
    return 0
