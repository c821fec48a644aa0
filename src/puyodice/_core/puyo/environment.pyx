"""Many solo games that stay in the kernel's layout, and move in one call."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from puyodice._core.memory cimport Borrowed
from puyodice._core.mixing cimport GOLDEN, mix
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.kernel cimport (
    PD_BLOCK,
    PD_DEALT,
    PD_NO_ACTION,
    PD_PLANES,
    PD_WIDTH,
    blocks_for,
    pd_block,
    pd_game_pairs,
    pd_moves,
)

cdef enum:
    ACTIONS = 4 * PD_WIDTH
    PAIRS = PD_DEALT // 2  # Then a game's pairs repeat.
    SLICE = 1024  # Games that are moved and observed while they are in the cache.

cdef struct View:
    uint8_t *boards
    uint8_t *pairs
    uint8_t *masks

cdef struct Results:
    double *rewards
    uint8_t *terminated
    uint8_t *truncated
    int64_t *chains


@cython.final
cdef class Games:
    """The caller owns the five arrays of counters, and may change them between calls."""

    cdef Engine engine
    cdef Borrowed memory
    cdef size_t count, shown
    cdef int colors
    cdef uint64_t limit
    cdef pd_block *blocks
    cdef uint8_t *queues
    cdef uint16_t *seeds
    cdef uint64_t *streams
    cdef uint64_t *moves
    cdef uint64_t *scores
    cdef uint8_t *over

    def __cinit__(
        self, Engine engine not None, size_t count, int colors, size_t shown, uint64_t limit,
        seeds, streams, moves, scores, over,
    ):
        rules = engine.rules
        if not (engine.kernel and rules.width == PD_WIDTH and 3 <= colors <= min(5, rules.colors)):
            raise ValueError("these games do not fit the kernel")
        if not 1 <= shown <= PAIRS:
            raise ValueError("too many pairs are shown")
        self.engine, self.count, self.colors, self.shown = engine, count, colors, shown
        self.limit, self.memory = limit, Borrowed()
        self.seeds = <uint16_t *>self.memory.write(seeds, count, sizeof(uint16_t))
        self.streams = <uint64_t *>self.memory.write(streams, count, sizeof(uint64_t))
        self.moves = <uint64_t *>self.memory.write(moves, count, sizeof(uint64_t))
        self.scores = <uint64_t *>self.memory.write(scores, count, sizeof(uint64_t))
        self.over = <uint8_t *>self.memory.write(over, count, 1)
        self.blocks = <pd_block *>self.memory.scratch(blocks_for(count), sizeof(pd_block))
        self.queues = <uint8_t *>self.memory.scratch(count, 2 * PAIRS)

    cdef inline const uint8_t *pair(self, size_t game, uint64_t move) noexcept nogil:
        return self.queues + 2 * (PAIRS * game + <size_t>(move % PAIRS))

    cdef void deal(self, size_t game) noexcept nogil:
        pd_game_pairs(self.seeds[game], self.colors, self.queues + 2 * PAIRS * game)

    cdef void begin(self, size_t game) noexcept nogil:
        """The low bits of a stream name its next game."""
        cdef int column, plane
        self.seeds[game] = <uint16_t>self.streams[game]
        self.streams[game] = mix(self.streams[game] + GOLDEN)
        self.moves[game] = self.scores[game] = self.over[game] = 0
        self.deal(game)
        for column in range(PD_WIDTH):
            for plane in range(PD_PLANES):
                self.blocks[game // PD_BLOCK].lanes[column][plane][game % PD_BLOCK] = 0

    cdef void look(self, size_t first, size_t count, View view) noexcept nogil:
        cdef const pd_block *blocks = self.blocks + first // PD_BLOCK
        cdef size_t game, ahead, shown = self.shown
        cdef uint64_t move
        self.engine.kernel.unpack(
            &self.engine.rules, blocks, count, view.boards + first * self.engine.size
        )
        self.engine.kernel.legal(
            &self.engine.rules, blocks, count, NULL, 0, view.masks + first * ACTIONS
        )
        for game in range(first, first + count):
            move = self.moves[game]
            for ahead in range(shown):
                memcpy(view.pairs + 2 * (game * shown + ahead), self.pair(game, move + ahead), 2)

    cdef void play(
        self, size_t first, size_t count, const int64_t *actions, Results out
    ) noexcept nogil:
        cdef uint8_t pairs[2 * SLICE]
        cdef uint8_t codes[SLICE]
        cdef uint8_t dead[SLICE]
        cdef uint8_t refused[SLICE]
        cdef uint16_t chains[SLICE]
        cdef int64_t scores[SLICE]
        cdef pd_moves moves = pd_moves(&pairs[0], 2, &codes[0])
        cdef pd_block *blocks = self.blocks + first // PD_BLOCK
        cdef size_t i, game
        for i in range(count):
            game = first + i
            codes[i] = PD_NO_ACTION if self.over[game] else <uint8_t>actions[game]
            memcpy(pairs + 2 * i, self.pair(game, self.moves[game]), 2)
        self.engine.kernel.step(
            &self.engine.rules, blocks, count, &moves, blocks, chains, scores, dead, refused
        )
        for i in range(count):
            game = first + i
            out.rewards[game], out.chains[game] = <double>scores[i], chains[i]
            if self.over[game]:
                out.terminated[game] = out.truncated[game] = False
                self.begin(game)
                continue
            out.terminated[game] = dead[i] | refused[i]
            out.truncated[game] = self.moves[game] + 1 >= self.limit
            self.over[game] = out.terminated[game] | out.truncated[game]
            self.moves[game] += not refused[i]
            self.scores[game] += <uint64_t>scores[i]

    cdef View view_of(self, Borrowed memory, boards, pairs, masks) except *:
        return View(
            <uint8_t *>memory.write(boards, self.count, self.engine.size),
            <uint8_t *>memory.write(pairs, self.count, 2 * self.shown),
            <uint8_t *>memory.write(masks, self.count, ACTIONS),
        )

    def load(self, cells):
        """Takes checked boards, and deals the pairs of the seeds."""
        cdef Borrowed memory = Borrowed()
        cdef const uint8_t *boards = <const uint8_t *>memory.read(
            cells, self.count, self.engine.size
        )
        cdef size_t game
        if self.engine.kernel.pack(&self.engine.rules, boards, self.count, False, self.blocks):
            raise ValueError("the boards were not checked")
        with nogil:
            for game in range(self.count):
                self.deal(game)

    def restart(self, which):
        cdef Borrowed memory = Borrowed()
        cdef const uint8_t *chosen = <const uint8_t *>memory.read(which, self.count, 1)
        cdef size_t game
        with nogil:
            for game in range(self.count):
                if chosen[game]:
                    self.begin(game)

    def observe(self, boards, pairs, masks):
        cdef Borrowed memory = Borrowed()
        cdef View view = self.view_of(memory, boards, pairs, masks)
        with nogil:
            self.look(0, self.count, view)

    def step(self, actions, boards, pairs, masks, rewards, terminated, truncated, chains):
        """A game that is over begins anew, whatever its action.

        Returns None, or the first other game whose action is out of range: then nothing has moved.
        """
        cdef Borrowed memory = Borrowed()
        cdef const int64_t *chosen = <const int64_t *>memory.read(actions, self.count, 8)
        cdef View view = self.view_of(memory, boards, pairs, masks)
        cdef Results out = Results(
            <double *>memory.write(rewards, self.count, sizeof(double)),
            <uint8_t *>memory.write(terminated, self.count, 1),
            <uint8_t *>memory.write(truncated, self.count, 1),
            <int64_t *>memory.write(chains, self.count, sizeof(int64_t)),
        )
        cdef size_t game, first = 0, count
        for game in range(self.count):
            if <uint64_t>chosen[game] >= ACTIONS and not self.over[game]:
                return game
        with nogil:
            while first < self.count:
                count = min(<size_t>SLICE, self.count - first)
                self.play(first, count, chosen, out)
                self.look(first, count, view)
                first += count
        return None
