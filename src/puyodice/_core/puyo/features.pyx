"""What a search wants to know of each board in a batch."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from puyodice._core.puyo cimport flood
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.field cimport field_in_lane, hash_field, pack_field
from puyodice._core.puyo.flood cimport MAX_WIDTH
from puyodice._core.puyo.kernel cimport (
    PD_BLOCK,
    blocks_for,
    pd_block,
    pd_fits,
    pd_kernel,
    pd_trigger_of_rank,
)
from puyodice._core.memory cimport Borrowed
from puyodice._core.mixing cimport hash_bytes
from puyodice._core.puyo.packed cimport Packed, borrow_packed, heights_of
from puyodice._core.puyo.trials cimport best_of_trials, trial_count
from puyodice.capi cimport puyodice_field, puyodice_trigger


def heights(Engine engine not None, packed, size_t count, out):
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef size_t width = engine.rules.width, board
    cdef int32_t *result = <int32_t *>memory.write(out, count, width * sizeof(int32_t))
    cdef int32_t of_board[MAX_WIDTH]
    with nogil:
        for board in range(count):
            heights_of(&boards, board, of_board)
            memcpy(result + board * width, of_board, width * sizeof(int32_t))


def hashes(Engine engine not None, packed, size_t count, out):
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef uint64_t *result = <uint64_t *>memory.write(out, count, sizeof(uint64_t))
    cdef puyodice_field field
    cdef size_t board
    with nogil:
        for board in range(count):
            if not pd_fits(boards.rules):
                result[board] = hash_bytes(boards.cells + board * boards.size, boards.size)
                continue
            if boards.blocks:
                field_in_lane(boards.blocks + board // PD_BLOCK, board % PD_BLOCK, &field)
            else:
                pack_field(boards.rules, boards.cells + board * boards.size, &field)
            result[board] = hash_field(&field)


cdef void potential_of_block(
    const Packed *boards, const pd_kernel *kernel, size_t first, int most,
    pd_block *trials, uint16_t *counts, uint16_t *best,
) noexcept nogil:
    cdef const pd_block *block = boards.blocks + first // PD_BLOCK
    cdef uint16_t longest[32]
    cdef uint16_t ones[32]
    cdef int column, color, added, made = 1, lane, trial
    for lane in range(PD_BLOCK):
        ones[lane] = 1
    trials[0] = block[0]
    for column in range(boards.rules.width):
        for color in range(1, boards.rules.colors + 1):
            for added in range(most):
                trials[made] = trials[made - 1 if added else 0]
                kernel.drop(boards.rules, trials + made, column, color, ones)
                made += 1
    kernel.chains(boards.rules, trials, <size_t>made * PD_BLOCK, counts, NULL)
    memcpy(longest, counts, sizeof(longest))
    for trial in range(1, made):
        for lane in range(PD_BLOCK):
            longest[lane] = max(longest[lane], counts[trial * PD_BLOCK + lane])
    memcpy(best, longest, min(boards.count - first, <size_t>PD_BLOCK) * sizeof(uint16_t))


cdef int64_t rank_by_flood(
    const Packed *boards, size_t board, int most, bint by_pairs, size_t first, size_t end
) noexcept nogil:
    cdef flood.Flood state
    flood.start(&state, boards.rules)
    return best_of_trials(&state, boards.cells + board * boards.size, most, by_pairs, first, end)


cdef size_t checked_trial_count(Engine engine, int most) except 0:
    if not 0 <= most <= engine.rules.height:
        raise ValueError("more puyos than a column holds")
    return trial_count(&engine.rules, most)


def potential(Engine engine not None, packed, size_t count, int most, out):
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef uint16_t *best = <uint16_t *>memory.write(out, count, sizeof(uint16_t))
    cdef size_t trials = checked_trial_count(engine, most), i
    cdef void *space
    cdef uint16_t *counts
    if engine.kernel:
        space = memory.scratch(trials, sizeof(pd_block))
        counts = <uint16_t *>memory.scratch(trials, PD_BLOCK * sizeof(uint16_t))
        with nogil:
            for i in range(blocks_for(count)):
                potential_of_block(
                    &boards, engine.kernel, i * PD_BLOCK, most,
                    <pd_block *>space, counts, best + i * PD_BLOCK,
                )
    else:
        with nogil:
            for i in range(count):
                best[i] = pd_trigger_of_rank(
                    rank_by_flood(&boards, i, most, False, 0, trials)
                ).chains


def triggers(Engine engine not None, packed, size_t count, int most, ranks):
    """Writes the pd_trigger_rank of each board's best trigger."""
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef int64_t *best = <int64_t *>memory.write(ranks, count, sizeof(int64_t))
    cdef size_t trials = checked_trial_count(engine, most), i
    with nogil:
        if engine.kernel:
            engine.kernel.triggers(boards.rules, boards.blocks, count, most, best)
        else:
            for i in range(count):
                best[i] = rank_by_flood(&boards, i, most, True, 0, trials)


def best_rank(Engine engine not None, cells, int most, bint by_pairs, size_t first, size_t end):
    """Of some of the trials on one board, by the flood fill."""
    cdef Borrowed memory = Borrowed()
    cdef Packed board = Packed(
        &engine.rules, NULL, <const uint8_t *>memory.read(cells, 1, engine.size), 1, engine.size
    )
    cdef int64_t rank
    end = min(end, checked_trial_count(engine, most))
    with nogil:
        rank = rank_by_flood(&board, 0, most, by_pairs, first, end)
    return rank


def chains_of_rank(int64_t rank):
    return pd_trigger_of_rank(rank).chains


def read_ranks(size_t count, chains, ranks, columns, colors, added):
    """Turns the ranks into scores, and fills the other arrays."""
    cdef Borrowed memory = Borrowed()
    cdef uint16_t *chains_out = <uint16_t *>memory.write(chains, count, sizeof(uint16_t))
    cdef int64_t *scores = <int64_t *>memory.write(ranks, count, sizeof(int64_t))
    cdef int8_t *columns_out = <int8_t *>memory.write(columns, count, 1)
    cdef uint8_t *colors_out = <uint8_t *>memory.write(colors, count, 1)
    cdef uint16_t *added_out = <uint16_t *>memory.write(added, count, sizeof(uint16_t))
    cdef puyodice_trigger found
    cdef size_t i
    for i in range(count):
        found = pd_trigger_of_rank(scores[i])
        chains_out[i], scores[i] = found.chains, found.score
        columns_out[i], colors_out[i], added_out[i] = found.column, found.color, found.added
