"""Many solo games that stay packed, and move in one call."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from puyodice._core.memory cimport Borrowed
from puyodice._core.mixing cimport GOLDEN, mix
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.generate cimport PD_DEALT
from puyodice._core.puyo.tables cimport *

cdef enum:
    PAIRS = PD_DEALT // 2  # Then a game's pairs repeat.
    SEEDS = 65536
    WORD = 8
    # Each game keeps two runs of pairs in a window, as `deals` is too large for the cache.
    RUN = 8
    WINDOW = 2 * 2 * RUN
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
    """`deals` has the pairs of every seed. The caller owns the five arrays of counters, and after
    changing them must call `load`."""

    cdef Engine engine
    cdef Borrowed memory
    cdef size_t count, shown
    cdef uint64_t limit
    cdef const uint8_t *deals
    cdef pd_batch boards, empty
    cdef uint8_t *windows
    cdef uint16_t *seeds
    cdef uint64_t *streams
    cdef uint64_t *moves
    cdef uint64_t *scores
    cdef uint8_t *over

    def __cinit__(
        self, Engine engine not None, size_t count, size_t shown, uint64_t limit, deals,
        seeds, streams, moves, scores, over,
    ):
        if not (engine.rules.width == PD_WIDTH and 1 <= shown <= PAIRS):
            raise ValueError("these games are out of range")
        self.engine, self.count, self.shown, self.limit = engine, count, shown, limit
        self.memory = Borrowed()
        self.deals = <const uint8_t *>self.memory.read(deals, SEEDS, PD_DEALT)
        self.seeds = <uint16_t *>self.memory.write(seeds, count, sizeof(uint16_t))
        self.streams = <uint64_t *>self.memory.write(streams, count, sizeof(uint64_t))
        self.moves = <uint64_t *>self.memory.write(moves, count, sizeof(uint64_t))
        self.scores = <uint64_t *>self.memory.write(scores, count, sizeof(uint64_t))
        self.over = <uint8_t *>self.memory.write(over, count, 1)
        self.boards, self.empty = self.empty_boards(count), self.empty_boards(1)
        self.windows = <uint8_t *>self.memory.scratch(count, WINDOW)

    cdef pd_batch empty_boards(self, size_t count) except *:
        cdef void *zeros = self.memory.scratch(self.engine.packed_size(count), 1)
        return pd_batch(self.engine.ops, &self.engine.rules, zeros, count)

    cdef void begin(self, size_t game) noexcept nogil:
        """The low bits of a stream name its next game."""
        self.seeds[game] = <uint16_t>self.streams[game]
        self.streams[game] = mix(self.streams[game] + GOLDEN)
        self.moves[game] = self.scores[game] = self.over[game] = 0
        self.engine.ops.copy_board(&self.boards, game, &self.empty, 0)

    cdef inline const uint8_t *dealt(self, size_t game, uint64_t move) noexcept nogil:
        return self.deals + <size_t>PD_DEALT * self.seeds[game] + 2 * <size_t>(move % PAIRS)

    cdef inline void fill_window(self, size_t game) noexcept nogil:
        cdef uint64_t start = self.moves[game] - self.moves[game] % RUN
        memcpy(self.windows + WINDOW * game, self.dealt(game, start), 2 * RUN)
        memcpy(self.windows + WINDOW * game + 2 * RUN, self.dealt(game, start + RUN), 2 * RUN)

    cdef void show_pairs(self, size_t first, size_t count, uint8_t *pairs) noexcept nogil:
        # Local copies, which the compiler need not read again after each byte that is written.
        cdef const uint8_t *windows = self.windows
        cdef const uint64_t *moves = self.moves
        cdef size_t size = 2 * self.shown, game, ahead
        # A whole word is written for a game, and the next games overwrite the excess.
        cdef size_t quick = count - WORD // 2 if size <= WORD and count > WORD // 2 else 0
        for game in range(first, first + quick):
            memcpy(pairs + size * game, windows + WINDOW * game + 2 * (moves[game] % RUN), WORD)
        for game in range(first + quick, first + count):
            for ahead in range(self.shown):
                memcpy(pairs + size * game + 2 * ahead, self.dealt(game, moves[game] + ahead), 2)

    cdef void look(self, size_t first, size_t count, View view) noexcept nogil:
        cdef pd_batch some = pd_slice(self.boards, first, count)
        self.engine.ops.unpack(some, view.boards + first * self.engine.size)
        self.engine.ops.legal(some, pd_pairs(NULL, 0), view.masks + first * PD_ACTIONS)
        self.show_pairs(first, count, view.pairs)

    cdef void play(
        self, size_t first, size_t count, const int64_t *actions, Results out
    ) noexcept nogil:
        cdef uint8_t pairs[2 * SLICE]
        cdef uint8_t codes[SLICE]
        cdef uint8_t dead[SLICE]
        cdef uint8_t refused[SLICE]
        cdef uint16_t chains[SLICE]
        cdef uint16_t stale[SLICE]
        cdef int64_t points[SLICE]
        cdef pd_outcomes played = pd_outcomes(&chains[0], &points[0], NULL, &dead[0])
        cdef pd_batch some = pd_slice(self.boards, first, count)
        cdef const uint8_t *windows = self.windows + WINDOW * first
        cdef uint64_t *moves = self.moves + first
        cdef uint64_t *scores = self.scores + first
        cdef uint8_t *over = self.over + first
        cdef uint64_t last = self.limit - 1, move
        cdef uint8_t *terminated = out.terminated + first
        cdef uint8_t *truncated = out.truncated + first
        cdef size_t i, stale_count = 0
        for i in range(count):
            codes[i] = <uint8_t>actions[first + i] | <uint8_t>(PD_NO_ACTION * (over[i] != 0))
        for i in range(count):
            memcpy(pairs + 2 * i, windows + WINDOW * i + 2 * (moves[i] % RUN), 2)
        self.engine.ops.step(some, pd_pairs(&pairs[0], 2), codes, some.boards, played, refused)
        for i in range(count):
            out.rewards[first + i], out.chains[first + i] = <int32_t>points[i], chains[i]
            scores[i] += <uint64_t>points[i]
        for i in range(count):
            move = moves[i] + (not refused[i])
            truncated[i], moves[i] = moves[i] >= last, move
            stale[stale_count] = <uint16_t>i
            stale_count += (move % RUN == 0) | (over[i] != 0)
        for i in range(count):
            terminated[i] = dead[i] | refused[i]
        # Each in a loop of its own, so that the waits for memory overlap.
        for i in range(stale_count):
            if over[stale[i]]:
                terminated[stale[i]] = truncated[stale[i]] = False
                self.begin(first + stale[i])
        for i in range(stale_count):
            self.fill_window(first + stale[i])
        for i in range(count):
            over[i] = terminated[i] | truncated[i]

    cdef View view_of(self, Borrowed memory, boards, pairs, masks) except *:
        return View(
            <uint8_t *>memory.write(boards, self.count, self.engine.size),
            <uint8_t *>memory.write(pairs, self.count, 2 * self.shown),
            <uint8_t *>memory.write(masks, self.count, PD_ACTIONS),
        )

    @property
    def backend(self):
        return self.engine.backend

    def load(self, cells):
        """Takes checked boards."""
        cdef Borrowed memory = Borrowed()
        cdef const uint8_t *boards = <const uint8_t *>memory.read(
            cells, self.count, self.engine.size
        )
        cdef size_t game
        if self.engine.ops.pack(self.boards, boards, False):
            raise ValueError("the boards were not checked")
        for game in range(self.count):
            self.fill_window(game)

    def restart(self, which):
        cdef Borrowed memory = Borrowed()
        cdef const uint8_t *chosen = <const uint8_t *>memory.read(which, self.count, 1)
        cdef size_t game
        with nogil:
            for game in range(self.count):
                if chosen[game]:
                    self.begin(game)
                    self.fill_window(game)

    def observe(self, boards, pairs, masks):
        cdef Borrowed memory = Borrowed()
        cdef View view = self.view_of(memory, boards, pairs, masks)
        with nogil:
            self.look(0, self.count, view)

    def step_one(self, int64_t action, tuple makers not None):
        """What Gymnasium's `step` returns for a single game, or None if that is over.

        `makers` is `numpy.empty` and its arguments for each array of the view.
        """
        if self.count != 1 or not 0 <= action < PD_ACTIONS:
            raise ValueError("no such move")
        if self.over[0]:
            return None
        empty, board, pairs, mask = makers
        board, pairs, mask = empty(*board), empty(*pairs), empty(*mask)
        cdef Borrowed memory = Borrowed()
        cdef View view = self.view_of(memory, board, pairs, mask)
        cdef uint8_t terminated, truncated
        cdef int64_t chains
        cdef double reward
        self.play(0, 1, &action, Results(&reward, &terminated, &truncated, &chains))
        self.look(0, 1, view)
        info = {"action_mask": mask, "chains": chains}
        return {"board": board, "pairs": pairs}, reward, terminated != 0, truncated != 0, info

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
            if <uint64_t>chosen[game] >= PD_ACTIONS and not self.over[game]:
                return game
        with nogil:
            while first < self.count:
                count = min(<size_t>SLICE, self.count - first)
                self.play(first, count, chosen, out)
                self.look(first, count, view)
                first += count
        return None
