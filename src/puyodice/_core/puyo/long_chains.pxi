# Boards with a given chain count, built backwards. The board for a seed must never change.
#
# Each round wedges one more group into a board, so that it pops first and the old chain follows.
# Most tries fail, so a population of boards advances together.

cdef enum:
    TRIES_AT_ONCE = 128
    TRIES_PER_BOARD = 4096
    TRIES_BETWEEN_CALLS = 4096


cdef bint wedge_group(
    Rules rules, uint64_t *state, const uint8_t *board, const int32_t *heights,
    uint8_t *result,
) noexcept nogil:
    """Insert a random group, as one run in each of some neighbouring columns, if it fits."""
    cdef int width = rules.width, first = draw_below(state, width), column = first, left = rules.pop
    cdef int lows[PD_MAX_WIDTH]
    cdef int runs[PD_MAX_WIDTH]
    cdef int row, low, run, color
    cdef uint8_t *floor
    while left:
        if column == width:
            return False
        run = 1 + draw_below(state, left)
        if column == first:
            low = draw_below(state, heights[column] + 1)
        else:
            low = lows[column - 1] - run + 1 + draw_below(state, runs[column - 1] + run - 1)
        if not 0 <= low <= heights[column] <= rules.height - run:
            return False
        lows[column], runs[column] = low, run
        left -= run
        column += 1
    color = 1 + draw_below(state, rules.colors)
    memcpy(result, board, width * rules.height)
    for column in range(first, column):
        floor = result + (rules.height - 1) * width + column
        for row in range(heights[column] - 1, lows[column] - 1, -1):
            floor[-(row + runs[column]) * width] = floor[-row * width]
        for row in range(lows[column], lows[column] + runs[column]):
            floor[-row * width] = <uint8_t>color
    return True


def lengthen(
    Engine engine not None, uint64_t seed, uint64_t stream, int chains,
    parents, int count, children, int wanted, tried,
):
    """From `count` boards, find up to `wanted` with that many chains. Returns how many.

    `tried` is told now and then of the further boards that were tried. It may raise.
    """
    if count < 1 or wanted < 1:
        raise ValueError("the population is empty")
    cdef Rules rules = &engine.rules
    cdef size_t size = engine.size
    cdef Borrowed memory = Borrowed()
    cdef const uint8_t *old = <const uint8_t *>memory.read(parents, count, size)
    cdef uint8_t *new = <uint8_t *>memory.write(children, wanted, size)
    cdef uint8_t *trials = <uint8_t *>memory.scratch(TRIES_AT_ONCE, size)
    cdef int32_t *heights = <int32_t *>memory.scratch(count, PD_MAX_WIDTH * sizeof(int32_t))
    cdef uint16_t counts[TRIES_AT_ONCE]
    cdef pd_outcomes out = pd_outcomes(&counts[0], NULL, NULL, NULL)
    cdef uint64_t state = stream_for(seed, stream)
    cdef long long tries_left = <long long>wanted * TRIES_PER_BOARD
    cdef int found = 0, made, untold = 0, parent, i
    with nogil:
        for parent in range(count):
            find_heights(rules, old + parent * size, heights + parent * PD_MAX_WIDTH)
        while found < wanted and tries_left:
            made = 0
            while made < TRIES_AT_ONCE and tries_left:
                tries_left -= 1
                parent = draw_below(&state, count)
                made += wedge_group(
                    rules, &state, old + parent * size, heights + parent * PD_MAX_WIDTH,
                    trials + made * size,
                )
            if engine.ops.resolve_cells(rules, trials, made, False, out):
                break
            for i in range(made):
                if counts[i] == chains and found < wanted:
                    memcpy(new + found * size, trials + i * size, size)
                    found += 1
            untold += made
            if untold >= TRIES_BETWEEN_CALLS:
                with gil:
                    tried(untold)
                untold = 0
    return found
