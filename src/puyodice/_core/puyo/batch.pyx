"""Batches of boards. "Packed" means blocks on a kernel, and checked cells on the flood fill."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uintptr_t
from libc.string cimport memcpy, memset

from puyodice._core.puyo cimport flood
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.field cimport pack_settled_field, unpack_field
from puyodice._core.puyo.kernel cimport (
    PD_BLOCK,
    PD_PLANES,
    PD_WIDTH,
    blocks_for,
    pd_block,
    pd_kernel,
)
from puyodice._core.puyo.packed cimport Packed, borrow_packed
from puyodice._core.memory cimport Borrowed
from puyodice.capi cimport puyodice_field, puyodice_rules

cdef enum:
    SCRATCH_BLOCKS = 32

BLOCK_BOARDS = PD_BLOCK
BLOCK_BYTES = sizeof(pd_block)


cdef int run_flood(
    const puyodice_rules *rules, const uint8_t *cells, size_t count, bint settle,
    uint16_t *chains, int64_t *scores, uint8_t *finals,
) noexcept nogil:
    """Any output may be NULL. Without `chains`, boards are only checked and settled."""
    cdef size_t size = rules.width * rules.height, board
    cdef flood.Flood state
    cdef int code
    flood.start(&state, rules)
    for board in range(count):
        code = flood.load(&state, cells + board * size, settle)
        if code:
            return code
        if chains:
            chains[board] = <uint16_t>flood.resolve(&state)
        if scores:
            scores[board] = state.score
        if finals:
            flood.store(&state, finals + board * size)
    return 0


cdef int resolve_alone(
    const puyodice_rules *rules, const pd_kernel *kernel, const uint8_t *cells,
    uint16_t *chains, int64_t *score, uint8_t *final,
) noexcept nogil:
    cdef puyodice_field field
    cdef int code = pack_settled_field(rules, kernel, cells, &field)
    if code:
        return code
    if final:
        chains[0] = <uint16_t>kernel.field_simulate(rules, &field, score)
        unpack_field(rules, &field, final)
    else:
        chains[0] = <uint16_t>kernel.field_chains(rules, &field)
    return 0


cdef int count_by_kernel(
    const puyodice_rules *rules, const pd_kernel *kernel, const uint8_t *cells, size_t count,
    bint settle, uint16_t *chains,
) noexcept nogil:
    cdef size_t size = rules.width * rules.height, first = 0, boards
    cdef pd_block space[SCRATCH_BLOCKS + 1]
    cdef pd_block *blocks = <pd_block *>((<uintptr_t>space + 63) // 64 * 64)
    cdef int code
    while first < count:
        boards = min(count - first, <size_t>(SCRATCH_BLOCKS * PD_BLOCK))
        code = kernel.pack(rules, cells + first * size, boards, settle, blocks)
        if code:
            return code
        kernel.chains(rules, blocks, boards, chains + first, cells + (first + boards) * size)
        first += boards
    return 0


# Both have large frames. Calls through pointers keep a compiler from merging those into the
# caller's, where they would add to the kernel's own.
cdef int (*call_run_flood)(
    const puyodice_rules *, const uint8_t *, size_t, bint, uint16_t *, int64_t *, uint8_t *
) noexcept nogil
cdef int (*call_count_by_kernel)(
    const puyodice_rules *, const pd_kernel *, const uint8_t *, size_t, bint, uint16_t *
) noexcept nogil
call_run_flood = run_flood
call_count_by_kernel = count_by_kernel


cdef int resolve_cells(
    const puyodice_rules *rules, const pd_kernel *kernel, const uint8_t *cells, size_t count,
    bint settle, uint16_t *chains, int64_t *scores, uint8_t *finals,
) noexcept nogil:
    """Returns 0 or an error code. Without `finals`, only chains are counted.

    `finals` may be `cells`.
    """
    if not kernel:
        return call_run_flood(rules, cells, count, settle, chains, scores, finals)
    if count == 1 and not settle:
        return resolve_alone(rules, kernel, cells, chains, scores, finals)
    if finals:
        return kernel.simulate_cells(rules, cells, count, settle, chains, scores, finals)
    return call_count_by_kernel(rules, kernel, cells, count, settle, chains)


def resolve(
    Engine engine not None, boards, bint packed, size_t count, bint settle, chains, scores, finals
):
    """Returns whether every board was valid. `scores` and `finals` may both be None."""
    cdef Borrowed memory = Borrowed()
    cdef uint16_t *chains_out = <uint16_t *>memory.write(chains, count, sizeof(uint16_t))
    cdef int64_t *scores_out = NULL
    cdef uint8_t *finals_out = NULL
    cdef const pd_block *blocks
    cdef const uint8_t *cells
    cdef int code = 0
    if finals is not None:
        scores_out = <int64_t *>memory.write(scores, count, sizeof(int64_t))
        finals_out = <uint8_t *>memory.write(finals, count, engine.size)
    if packed and engine.kernel:
        blocks = <const pd_block *>memory.read(boards, blocks_for(count), sizeof(pd_block))
        with nogil:
            if finals_out:
                engine.kernel.simulate(
                    &engine.rules, blocks, count, chains_out, scores_out, finals_out
                )
            else:
                engine.kernel.chains(&engine.rules, blocks, count, chains_out, NULL)
    else:
        cells = <const uint8_t *>memory.read(boards, count, engine.size)
        with nogil:
            code = resolve_cells(
                &engine.rules, engine.kernel, cells, count, settle,
                chains_out, scores_out, finals_out,
            )
    return code == 0


def pack(Engine engine not None, boards, size_t count, bint settle, packed):
    """Returns whether every board was valid."""
    cdef Borrowed memory = Borrowed()
    cdef const uint8_t *cells = <const uint8_t *>memory.read(boards, count, engine.size)
    cdef void *out
    cdef int code
    if engine.kernel:
        out = memory.write(packed, blocks_for(count), sizeof(pd_block))
        with nogil:
            code = engine.kernel.pack(&engine.rules, cells, count, settle, <pd_block *>out)
    else:
        out = memory.write(packed, count, engine.size)
        with nogil:
            code = run_flood(&engine.rules, cells, count, settle, NULL, NULL, <uint8_t *>out)
    return code == 0


def unpack(Engine engine not None, packed, size_t count, boards):
    cdef Borrowed memory = Borrowed()
    cdef uint8_t *cells = <uint8_t *>memory.write(boards, count, engine.size)
    cdef const void *source
    if engine.kernel:
        source = memory.read(packed, blocks_for(count), sizeof(pd_block))
        with nogil:
            engine.kernel.unpack(&engine.rules, <const pd_block *>source, count, cells)
    elif count:
        memcpy(cells, memory.read(packed, count, engine.size), count * engine.size)


def select(Engine engine not None, packed, size_t count, indices, size_t chosen, out):
    """Packs the boards at the `chosen` int64 `indices`."""
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef const int64_t *given = <const int64_t *>memory.read(indices, chosen, sizeof(int64_t))
    cdef pd_block *blocks = NULL
    cdef uint8_t *cells = NULL
    cdef size_t i, board
    cdef int column, plane
    if engine.kernel:
        blocks = <pd_block *>memory.write(out, blocks_for(chosen), sizeof(pd_block))
        if chosen % PD_BLOCK:
            memset(blocks + chosen // PD_BLOCK, 0, sizeof(pd_block))
    else:
        cells = <uint8_t *>memory.write(out, chosen, engine.size)
    with nogil:
        for i in range(chosen):
            board = <size_t>given[i]
            if board >= count:
                raise IndexError("no such board")
            if cells:
                memcpy(cells + i * boards.size, boards.cells + board * boards.size, boards.size)
                continue
            for column in range(PD_WIDTH):
                for plane in range(PD_PLANES):
                    blocks[i // PD_BLOCK].lanes[column][plane][i % PD_BLOCK] = (
                        boards.blocks[board // PD_BLOCK].lanes[column][plane][board % PD_BLOCK]
                    )
