# kernels: puyo/solver/solver.c
"""A puzzle, ready to be searched: its turns, its goal, and the children of its nodes."""

cimport cython
from cpython.pythread cimport PyThread_allocate_lock, PyThread_free_lock, PyThread_type_lock
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from puyodice._core.dispatch cimport backend_number
from puyodice._core.memory cimport Borrowed
from puyodice._core.puyo cimport flood
from puyodice._core.puyo.barren cimport LOCKS
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.field cimport pack_field, unpack_field
from puyodice._core.puyo.goals cimport (
    PD_PUYOS_IN_TOTAL,
    Stock,
    counts_allow,
    pd_kinds,
    pd_measure,
    resolve_for_goal,
)
from puyodice._core.puyo.kernel cimport PD_BLOCK, pd_child_column, pd_fits
from puyodice._core.puyo.nodes cimport (
    PD_WON,
    cells_of,
    count_puyos,
    drop_garbage,
    expand_by_flood,
    layout_for,
    make_node,
    pd_brood,
    pd_solver_for,
    pd_turn,
    tally_of,
)
from puyodice._core.puyo.placing cimport is_distinct, place_on_cells, valid_pair
from puyodice.capi cimport puyodice_field, puyodice_rules

cdef enum:
    LEVEL_BYTES = 1 << 17

PAIR_LIMIT = MAX_PAIRS


@cython.final
cdef class Search:
    """A puzzle, and the table that all of its walks share.

    A turn is (garbage for each column or None, pivot, child). `opening` is garbage that falls
    before all turns, and may set off a chain. `backend` is used if the rules allow.
    """

    def __cinit__(
        self, Engine engine not None, str backend not None, bytes cells not None, tuple goal,
        opening, list turns not None,
    ):
        cdef puyodice_rules without_hard = engine.rules
        cdef int measure, depth
        measure, self.goal.count, self.goal.exact, counted, cleared = goal
        if (
            <size_t>len(cells) != engine.size
            or len(turns) > MAX_PAIRS
            or not 0 <= measure <= PD_PUYOS_IN_TOTAL
        ):
            raise ValueError("the puzzle is out of range")
        self.goal.measure = <pd_measure>measure
        self.goal.counted = pd_kinds(counted[0], counted[1])
        self.goal.cleared = pd_kinds(cleared[0], cleared[1])
        without_hard.garbage = without_hard.garbage != 0
        self.engine, self.pairs = engine, len(turns)
        self.layout = layout_for(
            &engine.rules,
            pd_solver_for(backend_number(backend)) if pd_fits(&without_hard) else NULL,
        )
        self.batch = MAX_BATCH if self.layout.solver else max(
            1, min(<size_t>MAX_BATCH, LEVEL_BYTES // (4 * engine.rules.width * self.node_size))
        )
        self.turns = <pd_turn *>checked(calloc(self.pairs + 1, sizeof(pd_turn)))
        self.supplied = <Stock *>checked(calloc(self.pairs + 1, sizeof(Stock)))
        self.root = <uint8_t *>checked(malloc(self.layout.node_size))
        for depth in range(self.pairs):
            garbage, pivot, child = turns[depth]
            self.add_turn(depth, garbage, pivot, child)
        self.open(cells, opening)

    def __dealloc__(self):
        if self.table.locks:
            for i in range(LOCKS):
                if self.table.locks[i]:
                    PyThread_free_lock(self.table.locks[i])
        free(self.table.locks)
        free(self.turns)
        free(self.supplied)
        free(self.root)

    cdef int read_garbage(self, garbage, uint16_t *counts) except -1:
        cdef int column, total = 0
        if not self.engine.rules.garbage:
            raise ValueError("the rules have no garbage")
        for column in range(self.engine.rules.width):
            counts[column] = min(<unsigned>garbage[column], <unsigned>self.engine.rules.height)
            total += counts[column]
        return total

    cdef add_turn(self, int depth, garbage, int pivot, int child):
        cdef pd_turn *turn = &self.turns[depth]
        cdef Stock *supplied = &self.supplied[depth + 1]
        cdef int placement, width = self.engine.rules.width
        if not valid_pair(&self.engine.rules, pivot, child):
            raise ValueError("the pair is out of range")
        turn.pivot, turn.child, turn.is_first = pivot, child, depth == 0
        for placement in range(4 * width):
            if is_distinct(placement, pivot, child) and 0 <= pd_child_column(placement) < width:
                turn.placement[turn.placements] = <uint8_t>placement
                turn.placements += 1
        supplied[0] = self.supplied[depth]
        supplied.of[pivot] += 1
        supplied.of[child] += 1
        if garbage is not None:
            supplied.of[0] += self.read_garbage(garbage, turn.garbage)

    cdef open(self, bytes board, garbage):
        cdef flood.Flood state
        cdef uint8_t cells[flood.MAX_CELLS]
        cdef uint16_t counts[flood.MAX_WIDTH]
        cdef int32_t tally = 0
        memcpy(cells, <const char *>board, self.layout.cells)
        flood.start(&state, &self.engine.rules)
        if flood.load(&state, cells, False):
            raise ValueError("the board is not valid")
        if garbage is not None:
            self.read_garbage(garbage, counts)
            drop_garbage(&self.engine.rules, cells, counts)
            if resolve_for_goal(&self.goal, &state, cells, &tally):
                self.opening_win = state.steps, state.score, cells[:self.layout.cells]
        make_node(&self.layout, cells, tally, 0, self.root)

    @property
    def node_size(self):
        return self.layout.node_size

    @property
    def is_vectorized(self):
        return self.layout.solver != NULL

    def paths(self, int pairs):
        """At most this many ways to place the first pairs."""
        cdef double count = 1
        for depth in range(min(pairs, self.pairs)):
            count *= self.turns[depth].placements
        return count

    def use_table(self, zeros, bint shared):
        """Forgets the old table for this memory. No walk may be running."""
        cdef size_t size = self.layout.node_size, buckets = len(zeros) // (2 * size)
        if shared and not self.table.locks:
            self.table.locks = <PyThread_type_lock *>checked(calloc(LOCKS, sizeof(void *)))
            for i in range(LOCKS):
                self.table.locks[i] = <PyThread_type_lock>checked(PyThread_allocate_lock())
        self.table.nodes, self.table_memory, self.remembered = NULL, Borrowed(), 0
        if buckets:
            self.table.nodes = <uint8_t *>self.table_memory.write(zeros, 2 * buckets, size)
        self.table.buckets, self.table.node_size = buckets, size

    cdef void count_to_come(self, int depth, int last, Stock *to_come) noexcept nogil:
        cdef int kind
        for kind in range(flood.MAX_COLORS + 1):
            to_come.of[kind] = self.supplied[last].of[kind] - self.supplied[depth].of[kind]

    cdef bint has_hope(self, const uint8_t *node, int depth, int last) noexcept nogil:
        cdef Stock present, to_come
        count_puyos(&self.layout, node, &present)
        self.count_to_come(depth, last, &to_come)
        return counts_allow(
            self.layout.rules, &self.goal, tally_of(&self.layout, node), &present, &to_come
        )

    cdef size_t stride_for(self, size_t count) noexcept nogil:
        return (count + PD_BLOCK - 1) // PD_BLOCK * PD_BLOCK if self.layout.solver else count

    cdef size_t expand(self, int depth, int last, pd_brood *brood, size_t *work) noexcept nogil:
        """Returns how many children win."""
        cdef const pd_turn *turn = &self.turns[depth]
        cdef size_t size = self.layout.node_size, steps = 0, wins
        cdef Stock to_come
        self.count_to_come(depth + 1, last, &to_come)
        brood.stride, brood.to_come = self.stride_for(brood.count), to_come.of
        if self.layout.solver:
            memset(brood.parents + brood.count * size, 0, (brood.stride - brood.count) * size)
            work[0] += WORK_OF_A_CHILD * brood.stride * turn.placements
            return self.layout.solver.expand(self.layout.rules, &self.goal, turn, brood)
        wins = expand_by_flood(&self.layout, &self.goal, turn, brood, &steps)
        work[0] += WORK_OF_A_CELL * (steps + brood.count) * size
        return wins

    cdef tuple outcome(self, const uint8_t *node, int depth, int placement):
        """(chains, score, cells) of one move."""
        cdef const puyodice_rules *rules = self.layout.rules
        cdef const pd_turn *turn = &self.turns[depth]
        cdef uint8_t cells[flood.MAX_CELLS]
        cdef flood.Flood state
        cdef puyodice_field field
        cdef int64_t score
        cells_of(&self.layout, node, cells)
        drop_garbage(rules, cells, turn.garbage)
        place_on_cells(rules, cells, placement, turn.pivot, turn.child)
        if self.engine.kernel:
            pack_field(rules, cells, &field)
            chains = self.engine.kernel.field_simulate(rules, &field, &score)
            unpack_field(rules, &field, cells)
            return chains, score, cells[:self.layout.cells]
        flood.start(&state, rules)
        flood.load(&state, cells, False)
        flood.resolve(&state)
        flood.store(&state, cells)
        return state.steps, state.score, cells[:self.layout.cells]

    def first_node(self):
        """The puzzle's node, or no bytes if counting shows that it has no solution."""
        return self.root[:self.layout.node_size] if self.has_hope(self.root, 0, self.pairs) else b""

    def children(self, nodes, size_t count, int depth, children, cells, placements, parents):
        """Expands nodes from `first_node` or from here, and lists the children that are open.

        Returns how many those are, and (parent, placement) of the first win or None. The outputs
        need room for 4 * width children of each node; `parents` is int64.
        """
        if not 0 <= depth < self.pairs:
            raise ValueError("the depth is out of range")
        cdef Borrowed memory = Borrowed()
        cdef const pd_turn *turn = &self.turns[depth]
        cdef size_t size = self.layout.node_size, room = 4 * self.layout.rules.width * count
        cdef const uint8_t *given = <const uint8_t *>memory.read(nodes, count, size)
        cdef uint8_t *made = <uint8_t *>memory.write(children, room, size)
        cdef uint8_t *boards = <uint8_t *>memory.write(cells, room, self.layout.cells)
        cdef uint8_t *moves = <uint8_t *>memory.write(placements, room, 1)
        cdef int64_t *origins = <int64_t *>memory.write(parents, room, 8)
        cdef size_t first = 0, kept = 0, work = 0, i, index
        cdef int p
        cdef pd_brood brood
        brood.parents = <uint8_t *>memory.scratch(self.batch, size)
        brood.children = <uint8_t *>memory.scratch(self.batch * turn.placements, size)
        brood.verdicts = <uint16_t *>memory.scratch(self.batch * turn.placements, 2)
        brood.stamp = 0
        while first < count:
            brood.count = min(self.batch, count - first)
            memcpy(brood.parents, given + first * size, brood.count * size)
            self.expand(depth, self.pairs, &brood, &work)
            for i in range(brood.count):
                for p in range(turn.placements):
                    index = p * brood.stride + i
                    if brood.verdicts[index] == PD_WON:
                        return kept, (first + i, turn.placement[p])
                    if is_open(self, &brood, index, depth + 1, self.pairs):
                        memcpy(made + kept * size, brood.children + index * size, size)
                        cells_of(&self.layout, made + kept * size, boards + kept * self.engine.size)
                        moves[kept], origins[kept] = turn.placement[p], first + i
                        kept += 1
            first += brood.count
        return kept, None
