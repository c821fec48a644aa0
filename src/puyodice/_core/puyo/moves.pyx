"""What a game does to each board of a batch: its pairs, a move, and garbage."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from puyodice._core.memory cimport Borrowed
from puyodice._core.mixing cimport draw_below, stream_for
from puyodice._core.puyo.batch cimport resolve_cells
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.flood cimport MAX_WIDTH
from puyodice._core.puyo.kernel cimport (
    PD_BLOCK,
    PD_DEALT,
    PD_GARBAGE,
    blocks_for,
    pd_block,
    pd_game_pairs,
    pd_kernel,
    pd_moves,
)
from puyodice._core.puyo.packed cimport Packed, Pairs, borrow_packed, borrow_pairs, heights_of
from puyodice._core.puyo.placing cimport (
    can_place,
    death_cell,
    find_reach,
    list_placements,
    place_on_cells,
    stack_on_cells,
)
from puyodice.capi cimport PUYODICE_GARBAGE, puyodice_rules


cdef void find_legal(
    const Packed *boards, const pd_kernel *kernel, Pairs pairs, uint8_t *masks
) noexcept nogil:
    cdef size_t actions = 4 * boards.rules.width, board
    cdef int32_t heights[MAX_WIDTH]
    cdef uint8_t placements[4 * MAX_WIDTH]
    cdef int pivot = 1, child = 2, i
    if kernel:
        kernel.legal(boards.rules, boards.blocks, boards.count, pairs.codes, pairs.stride, masks)
        return
    memset(masks, 0, boards.count * actions)
    for board in range(boards.count):
        if pairs.codes:
            pivot, child = pairs.codes[board * pairs.stride], pairs.codes[board * pairs.stride + 1]
        heights_of(boards, board, heights)
        for i in range(list_placements(boards.rules, heights, pivot, child, placements)):
            masks[board * actions + placements[i]] = 1


cdef bint play(
    const Packed *boards, const pd_kernel *kernel, Pairs pairs, const uint8_t *actions, Played out
) noexcept nogil:
    """Returns whether every action was legal. A kernel needs `out.blocks`, which may be the
    boards' own, and then also writes `out.cells` unless that is NULL."""
    cdef const puyodice_rules *rules = boards.rules
    cdef pd_moves moves = pd_moves(pairs.codes, pairs.stride, actions)
    cdef int32_t heights[MAX_WIDTH]
    cdef const uint8_t *pair
    cdef size_t board
    if kernel:
        if kernel.step(
            rules, boards.blocks, boards.count, &moves, out.blocks,
            out.chains, out.scores, out.dead, NULL,
        ):
            return False
        if out.cells:
            kernel.unpack(rules, out.blocks, boards.count, out.cells)
        return True
    memcpy(out.cells, boards.cells, boards.count * boards.size)
    for board in range(boards.count):
        heights_of(boards, board, heights)
        if not can_place(rules, heights, find_reach(rules, heights), actions[board]):
            return False
        pair = pairs.codes + board * pairs.stride
        place_on_cells(rules, out.cells + board * boards.size, actions[board], pair[0], pair[1])
    if resolve_cells(
        rules, NULL, out.cells, boards.count, False, out.chains, out.scores, out.cells
    ):
        return False
    for board in range(boards.count):
        out.dead[board] = out.cells[board * boards.size + death_cell(rules)] != 0
    return True


cdef void share_garbage(
    const puyodice_rules *rules, Amounts amounts, size_t board, uint16_t *counts
) noexcept nogil:
    """How much each column gets, up to what it could hold. Seeds must keep their meaning."""
    cdef int width = rules.width, column, drawn, i
    cdef uint8_t columns[MAX_WIDTH]
    if amounts.by_column:
        for column in range(width):
            counts[column] = <uint16_t>min(
                <unsigned>amounts.values[board * width + column], <unsigned>rules.height
            )
        return
    cdef unsigned total = min(<unsigned>amounts.values[board], <unsigned>(width * rules.height))
    cdef uint64_t state = stream_for(amounts.seed, amounts.first + board)
    cdef uint16_t rows = <uint16_t>(total // width)
    for column in range(width):
        counts[column], columns[column] = rows, <uint8_t>column
    for i in range(<int>total - rows * width):
        drawn = i + draw_below(&state, width - i)
        counts[columns[drawn]] += 1
        columns[drawn] = columns[i]


cdef void add_garbage(
    const Packed *boards, const pd_kernel *kernel, Amounts amounts, uint8_t *finals
) noexcept nogil:
    cdef const puyodice_rules *rules = boards.rules
    cdef uint16_t counts[MAX_WIDTH]
    cdef uint16_t in_lanes[6][32]
    cdef pd_block block
    cdef size_t board, first, some, lane, i
    cdef int column
    if not kernel:
        memcpy(finals, boards.cells, boards.count * boards.size)
        for board in range(boards.count):
            share_garbage(rules, amounts, board, counts)
            for column in range(rules.width):
                stack_on_cells(
                    rules, finals + board * boards.size, column, PUYODICE_GARBAGE, counts[column]
                )
        return
    memset(in_lanes, 0, sizeof(in_lanes))
    for i in range(blocks_for(boards.count)):
        block, first = boards.blocks[i], i * PD_BLOCK
        some = min(boards.count - first, <size_t>PD_BLOCK)
        for lane in range(some):
            share_garbage(rules, amounts, first + lane, counts)
            for column in range(rules.width):
                in_lanes[column][lane] = counts[column]
        for column in range(rules.width):
            kernel.drop(rules, &block, column, PD_GARBAGE, in_lanes[column])
        kernel.unpack(rules, &block, some, finals + first * boards.size)


def legal(Engine engine not None, packed, size_t count, pairs, out):
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef Pairs given = borrow_pairs(memory, pairs, count)
    cdef uint8_t *masks = <uint8_t *>memory.write(out, count, 4 * engine.rules.width)
    with nogil:
        find_legal(&boards, engine.kernel, given, masks)


def step(
    Engine engine not None, packed, size_t count, pairs not None, actions,
    chains, scores, dead, cells, blocks,
):
    """Returns whether every action was legal. The flood fill writes `cells`; a kernel writes
    `blocks`, and `cells` too unless that is None."""
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef Pairs given = borrow_pairs(memory, pairs, count)
    cdef const uint8_t *chosen = <const uint8_t *>memory.read(actions, count, 1)
    cdef Played out = Played(
        <uint16_t *>memory.write(chains, count, sizeof(uint16_t)),
        <int64_t *>memory.write(scores, count, sizeof(int64_t)),
        <uint8_t *>memory.write(dead, count, 1),
        NULL,
        NULL,
    )
    cdef bint played
    if cells is not None or not engine.kernel:
        out.cells = <uint8_t *>memory.write(cells, count, engine.size)
    if engine.kernel:
        out.blocks = <pd_block *>memory.write(blocks, blocks_for(count), sizeof(pd_block))
    with nogil:
        played = play(&boards, engine.kernel, given, chosen, out)
    return played


def drop_garbage(
    Engine engine not None, packed, size_t count, amounts, bint by_column, uint64_t seed,
    uint64_t first, out,
):
    cdef Borrowed memory = Borrowed()
    cdef Packed boards = borrow_packed(memory, engine, packed, count)
    cdef size_t each = sizeof(int32_t) * (engine.rules.width if by_column else 1)
    cdef const int32_t *values = <const int32_t *>memory.read(amounts, count, each)
    cdef uint8_t *finals = <uint8_t *>memory.write(out, count, engine.size)
    with nogil:
        add_garbage(&boards, engine.kernel, Amounts(values, by_column, seed, first), finals)


def game_pairs(seeds, size_t count, int colors, out):
    if not 3 <= colors <= 5:
        raise ValueError("the game has 3 to 5 colours")
    cdef Borrowed memory = Borrowed()
    cdef const uint16_t *given = <const uint16_t *>memory.read(seeds, count, sizeof(uint16_t))
    cdef uint8_t *pairs = <uint8_t *>memory.write(out, count, PD_DEALT)
    cdef size_t i
    with nogil:
        for i in range(count):
            pd_game_pairs(given[i], colors, pairs + i * PD_DEALT)
