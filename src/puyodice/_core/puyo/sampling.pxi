# Settled boards, drawn uniformly in tiles. Checkpoints count tiles: a tile must never change.


cdef int draw_height(Rules rules, uint64_t *state) noexcept nogil:
    """Each height has `colors` times as many columns as the one below."""
    cdef int height = -1
    if rules.colors == 1:
        return draw_below(state, rules.height + 1)
    while height < 0:
        height = rules.height
        while height >= 0 and not draw_below(state, rules.colors):
            height -= 1
    return height


cdef void draw_cells(Rules rules, uint64_t state, size_t count, uint8_t *cells) noexcept nogil:
    cdef size_t size = rules.width * rules.height, board
    cdef int column, row
    memset(cells, 0, count * size)
    for board in range(count):
        for column in range(rules.width):
            for row in range(rules.height - draw_height(rules, &state), rules.height):
                cells[board * size + row * rules.width + column] = <uint8_t>(
                    1 + draw_below(&state, rules.colors)
                )


def tile_size(Engine engine not None):
    return min(<size_t>TILE, TILE * 128 // engine.size)


def visit_sample(
    Engine engine not None, uint64_t seed, uint64_t first, uint64_t stop, bint verify, halt
):
    """Boards `first` to `stop - 1`. A tile must start at `first`."""
    cdef Rules rules = &engine.rules
    cdef size_t size = tile_size(engine)
    if first % size:
        raise ValueError("no tile starts there")
    cdef Visit visit = Visit(engine, size, verify, halt)
    cdef const pd_generator *generator = generator_of(engine.requested)
    cdef pd_batch drawn = visit.tile
    cdef uint64_t stream
    drawn.engine = engine_of(drawing_backend(engine.requested))
    if drawn.engine != engine.ops:
        drawn.boards = visit.memory.scratch(drawn.engine.bytes(rules, TILE), 1)
    with nogil:
        while first < stop and visit.goes_on():
            drawn.count = visit.tile.count = <size_t>min(stop - first, <uint64_t>size)
            stream = stream_for(seed, first // size)
            if not (engine.fits_kernel and rules.colors > 1):
                draw_cells(rules, stream, drawn.count, visit.cells)
                engine.ops.pack(visit.tile, visit.cells, False)
            else:
                generator.sample(rules, stream, drawn.count, <pd_block *>drawn.boards)
                if drawn.engine != engine.ops:
                    drawn.engine.unpack(drawn, visit.cells)
                    engine.ops.pack(visit.tile, visit.cells, False)
            visit.run_tile(1)
            first += drawn.count
    return visit.result()
