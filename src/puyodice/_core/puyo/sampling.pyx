"""Settled boards, drawn uniformly in tiles. Checkpoints count tiles: a tile must never change."""

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from puyodice._core.memory cimport Borrowed
from puyodice._core.mixing cimport draw_below, stream_for
from puyodice._core.puyo.batch cimport resolve_cells
from puyodice._core.puyo.engine cimport Engine, find_kernel
from puyodice._core.puyo.kernel cimport PD_BLOCK, blocks_for, pd_block, pd_fits, pd_kernel
from puyodice._core.puyo.random_boards cimport generator_for, pd_generator
from puyodice.capi cimport puyodice_rules

cdef enum:
    TILE = 2048
    TILE_CELLS = TILE * 128


cdef int draw_height(const puyodice_rules *rules, uint64_t *state) noexcept nogil:
    """Each height has `colors` times as many columns as the one below."""
    cdef int height = -1
    if rules.colors == 1:
        return draw_below(state, rules.height + 1)
    while height < 0:
        height = rules.height
        while height >= 0 and not draw_below(state, rules.colors):
            height -= 1
    return height


cdef void draw_cells(
    const puyodice_rules *rules, uint64_t state, size_t count, uint8_t *cells
) noexcept nogil:
    cdef size_t size = rules.width * rules.height, board
    cdef int column, row
    memset(cells, 0, count * size)
    for board in range(count):
        for column in range(rules.width):
            for row in range(rules.height - draw_height(rules, &state), rules.height):
                cells[board * size + row * rules.width + column] = <uint8_t>(
                    1 + draw_below(&state, rules.colors)
                )


cdef inline size_t count_of(const uint16_t *counts, size_t count, uint16_t chains) noexcept nogil:
    cdef uint16_t found = 0
    cdef size_t i
    for i in range(count):
        found += counts[i] == chains
    return found


def tile_size(Engine engine not None):
    return min(<size_t>TILE, TILE_CELLS // engine.size)


def visit(Engine engine not None, uint64_t seed, uint64_t first, uint64_t stop, bint verify, halt):
    """As `enumeration.visit`, for boards `first` to `stop - 1`. A tile must start at `first`."""
    cdef const puyodice_rules *rules = &engine.rules
    cdef size_t size = engine.size, tile = tile_size(engine), count, left, found, block, i
    if first % tile:
        raise ValueError("no tile starts there")
    cdef const pd_generator *generator = generator_for(engine.backend)
    cdef const pd_kernel *kernel = engine.kernel
    cdef const pd_kernel *unpacker = kernel if kernel else find_kernel("portable")
    cdef bint in_blocks = pd_fits(rules) and rules.colors > 1
    cdef bint as_cells = verify or not (in_blocks and kernel)
    cdef Borrowed memory = Borrowed()
    cdef const volatile uint8_t *halted = <const uint8_t *>memory.read(halt, 1, 1)
    cdef uint64_t *histogram = <uint64_t *>memory.scratch(size + 1, sizeof(uint64_t))
    cdef pd_block *blocks = <pd_block *>memory.scratch(TILE // PD_BLOCK, sizeof(pd_block))
    cdef uint8_t *cells = <uint8_t *>memory.scratch(tile, size)
    cdef uint16_t counts[TILE]
    cdef uint16_t checks[TILE]
    cdef uint16_t chains
    cdef uint8_t *differing = NULL
    witnesses = {}
    with nogil:
        while first < stop and not halted[0] and not differing:
            count = <size_t>min(stop - first, <uint64_t>tile)
            if not in_blocks:
                draw_cells(rules, stream_for(seed, first // tile), count, cells)
            else:
                generator.sample(rules, stream_for(seed, first // tile), blocks_for(count), blocks)
                if as_cells:
                    unpacker.unpack(rules, blocks, count, cells)
            first += count
            if in_blocks and kernel:
                # The last block may be filled past `count`, and the kernel wants no such lanes.
                kernel.chains(rules, blocks, blocks_for(count) * PD_BLOCK, counts, NULL)
            else:
                resolve_cells(rules, kernel, cells, count, False, counts, NULL, NULL)
            if verify and kernel:
                resolve_cells(rules, NULL, cells, count, False, checks, NULL, NULL)
                for i in range(count):
                    if counts[i] != checks[i] and not differing:
                        differing = cells + i * size
            left, chains = count, 0
            while left and chains <= size:
                found = count_of(counts, count, chains)
                if found and not histogram[chains]:
                    i = 0
                    while counts[i] != chains:
                        i += 1
                    if not as_cells:
                        block = i // PD_BLOCK
                        unpacker.unpack(
                            rules, blocks + block, PD_BLOCK, cells + block * PD_BLOCK * size
                        )
                    with gil:
                        witnesses[chains] = (cells + i * size)[:size]
                histogram[chains] += found
                left -= found
                chains += 1
    tally = {k: (histogram[<size_t>k], witness) for k, witness in witnesses.items()}
    return tally, differing[:size] if differing else None
