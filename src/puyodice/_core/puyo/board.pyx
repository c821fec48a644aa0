"""One immutable board: the part of `puyo.Board` that must not cost a Python call."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t, uint8_t

from puyodice._core.puyo cimport flood
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.field cimport hash_field, pack_field, pack_settled_field, unpack_field
from puyodice._core.puyo.kernel cimport pd_fits, pd_kernel, pd_trigger_of_rank
from puyodice._core.mixing cimport hash_bytes
from puyodice._core.puyo.placing cimport (
    can_place,
    cell_heights,
    death_cell,
    find_reach,
    list_placements,
    place_on_cells,
    stack_on_cells,
    valid_pair,
)
from puyodice._core.puyo.trials cimport best_of_trials, trial_count
from puyodice.capi cimport PUYODICE_GARBAGE, puyodice_field, puyodice_rules

cdef enum:
    CELLS_BETWEEN_SIGNALS = 4 * flood.MAX_CELLS


cdef bytes stored(const flood.Flood *state):
    cdef uint8_t cells[flood.MAX_CELLS]
    flood.store(state, cells)
    return cells[:state.rules.width * state.rules.height]


cdef tuple removed_cells(const flood.Flood *state, int begin, int end):
    return tuple(sorted([
        (state.rules.height - state.popped[i] % state.stride, state.popped[i] // state.stride - 1)
        for i in range(begin, end)
    ]))


cdef int potential_of_field(
    const puyodice_rules *rules, const pd_kernel *kernel, const puyodice_field *field, int most
) noexcept nogil:
    cdef int best = kernel.field_chains(rules, field), column, color, _added
    cdef puyodice_field trial
    for column in range(rules.width):
        for color in range(1, rules.colors + 1):
            trial = field[0]
            for _added in range(most):
                kernel.field_drop(rules, &trial, column, color)
                best = max(best, kernel.field_chains(rules, &trial))
    return best


cdef class NativeBoard:
    cdef readonly Engine _engine
    cdef readonly bytes _cells
    cdef puyodice_field field

    def __cinit__(self, Engine engine not None, bytes cells not None, bint settle):
        cdef flood.Flood state
        if <size_t>len(cells) != engine.size:
            raise ValueError("the board has the wrong size")
        self._engine = engine
        self._cells = cells
        if engine.kernel and not pack_settled_field(
            &engine.rules, engine.kernel, cells, &self.field
        ):
            return
        flood.start(&state, &engine.rules)
        if flood.load(&state, cells, settle):
            raise ValueError("the board is not valid")
        self._cells = stored(&state)
        if pd_fits(&engine.rules):
            pack_field(&engine.rules, self._cells, &self.field)

    cdef void begin(self, flood.Flood *state) noexcept:
        flood.start(state, &self._engine.rules)
        flood.load(state, self._cells, False)

    cdef int chains_by_flood(self) noexcept:
        cdef flood.Flood state
        self.begin(&state)
        with nogil:
            flood.resolve(&state)
        return state.steps

    def chains(self):
        """The number of chain steps."""
        if self._engine.kernel:
            return self._engine.kernel.field_chains(&self._engine.rules, &self.field)
        return self.chains_by_flood()

    @property
    def dead(self):
        """Whether the top visible cell of the column where pairs appear is filled."""
        return self._cells[death_cell(&self._engine.rules)] != 0

    def heights(self):
        """The number of puyos in each column."""
        cdef int32_t heights[flood.MAX_WIDTH]
        cell_heights(&self._engine.rules, self._cells, heights)
        return tuple([heights[column] for column in range(self._engine.rules.width)])

    def hash64(self):
        """A 64-bit hash that is the same on every platform and in every release."""
        if pd_fits(&self._engine.rules):
            return hash_field(&self.field)
        return hash_bytes(self._cells, self._engine.size)

    def _resolve(self):
        """(chains, score, final cells)."""
        cdef flood.Flood state
        cdef puyodice_field field = self.field
        cdef uint8_t cells[flood.MAX_CELLS]
        cdef int64_t score
        if self._engine.kernel:
            chains = self._engine.kernel.field_simulate(&self._engine.rules, &field, &score)
            if not chains:
                return 0, 0, self._cells
            unpack_field(&self._engine.rules, &field, cells)
            return chains, score, cells[:self._engine.size]
        self.begin(&state)
        with nogil:
            flood.resolve(&state)
        return state.steps, state.score, stored(&state)

    def _steps(self):
        """(groups, garbage, score, cells afterwards) of each step."""
        cdef flood.Flood state
        cdef int64_t before = 0
        cdef int group, begin
        self.begin(&state)
        steps = []
        while flood.step(&state):
            groups, begin = [], 0
            for group in range(state.groups):
                groups.append(removed_cells(&state, begin, state.group_ends[group]))
                begin = state.group_ends[group]
            garbage = removed_cells(&state, begin, state.removed)
            steps.append((tuple(sorted(groups)), garbage, state.score - before, stored(&state)))
            before = state.score
        return steps

    cdef int potential_by_flood(self, int most) except -1:
        cdef size_t trials = trial_count(&self._engine.rules, most), first = 0, end
        cdef const uint8_t *cells = self._cells
        cdef int64_t best = 0
        cdef flood.Flood state
        self.begin(&state)
        while first < trials:
            end = min(trials, first + CELLS_BETWEEN_SIGNALS // self._engine.size)
            with nogil:
                best = max(best, best_of_trials(&state, cells, most, False, first, end))
            PyErr_CheckSignals()
            first = end
        return pd_trigger_of_rank(best).chains

    def _potential(self, int most):
        most = max(0, min(most, self._engine.rules.height))
        if self._engine.kernel:
            return potential_of_field(&self._engine.rules, self._engine.kernel, &self.field, most)
        return self.potential_by_flood(most)

    def _with_garbage(self, counts):
        """The cells with that much garbage dropped in each column."""
        cdef int column
        cells = bytearray(self._cells)
        for column in range(self._engine.rules.width):
            stack_on_cells(&self._engine.rules, cells, column, PUYODICE_GARBAGE, counts[column])
        return bytes(cells)

    def _placements(self, int pivot, int child):
        cdef int32_t heights[flood.MAX_WIDTH]
        cdef uint8_t placements[4 * flood.MAX_WIDTH]
        cell_heights(&self._engine.rules, self._cells, heights)
        return placements[:list_placements(&self._engine.rules, heights, pivot, child, placements)]

    def _place(self, int pivot, int child, int placement):
        """The cells with the pair dropped, or None if it cannot go there."""
        cdef int32_t heights[flood.MAX_WIDTH]
        cdef Engine engine = self._engine
        cell_heights(&engine.rules, self._cells, heights)
        if not valid_pair(&engine.rules, pivot, child) or not can_place(
            &engine.rules, heights, find_reach(&engine.rules, heights), placement
        ):
            return None
        cells = bytearray(self._cells)
        place_on_cells(&engine.rules, cells, placement, pivot, child)
        return bytes(cells)
