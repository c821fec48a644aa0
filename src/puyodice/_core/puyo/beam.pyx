# kernels: puyo/beam/evaluate.c puyo/beam/beam.c
"""The beam search with the built-in evaluation. _kernels/puyo/beam/beam.h describes its steps."""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from puyodice._core.memory cimport Borrowed
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.flood cimport backend as flood
from puyodice._core.puyo.tables cimport *


cdef extern from "puyo/beam/beam.h" nogil:
    ctypedef struct pd_fired:
        uint32_t chain, score, origin
        uint32_t by_first_move[24]

    ctypedef struct pd_beam:
        pd_evaluation how
        const pd_engine *engine
        const pd_evaluator *evaluator
        int fairness, leading_puyos, leading_chain
        uint32_t shortest_scored, leader
        uint16_t best_by_first_move[24]
        size_t width, list_room, count, listed
        uint32_t *origins

    size_t pd_beam_lay_out(pd_beam *, uint8_t *)
    int pd_beam_start(pd_beam *, const uint8_t *)
    void pd_beam_expand(pd_beam *, size_t, size_t, pd_fired *)
    void pd_beam_shortlist(pd_beam *)
    void pd_beam_evaluate(pd_beam *, size_t, size_t)
    void pd_beam_select(pd_beam *)

WIDTH_LIMIT = 1 << 20
WEIGHTS = tuple([PD_WEIGHT_NAMES[i].decode() for i in range(PD_WEIGHTS)])

include "features.pxi"


@cython.final
cdef class Layers:
    """`width` boards are kept, of at most `shortlist` that are evaluated in full.

    `weights` has an early and a late value for each name of WEIGHTS.
    """

    cdef pd_beam beam
    cdef Borrowed memory
    cdef uint8_t *space
    cdef size_t size
    cdef short weights[PD_WEIGHTS][2]
    cdef tuple arguments

    def __cinit__(
        self, Engine engine not None, cells, size_t width, size_t shortlist, weights,
        uint8_t fairness,
    ):
        if not (engine.fits_kernel and 0 < width <= WIDTH_LIMIT and width <= shortlist < 1 << 24):
            raise ValueError("no such beam")
        if len(weights) != PD_WEIGHTS:
            raise ValueError("the weights are not those of WEIGHTS")
        for i, name in enumerate(WEIGHTS):
            self.weights[i][0], self.weights[i][1] = weights[name]
        self.arguments = engine, cells, width, shortlist, weights, fairness
        self.beam.how.rules, self.beam.how.shortest = engine.rules, 1
        self.beam.width, self.beam.list_room, self.beam.fairness = width, shortlist, fairness
        self.beam.engine = engine.ops
        self.beam.evaluator = pd_evaluator_for(engine.requested, &flood.EVALUATOR)
        self.memory, self.size = Borrowed(), pd_beam_lay_out(&self.beam, NULL)
        self.space = <uint8_t *>self.memory.scratch(self.size, 1)
        pd_beam_lay_out(&self.beam, self.space)
        if pd_beam_start(&self.beam, <const uint8_t *>self.memory.read(cells, 1, engine.size)):
            raise ValueError("the board is not valid")

    @property
    def backend(self):
        return "flood" if self.beam.evaluator == &flood.EVALUATOR else self.arguments[0].backend

    @property
    def count(self):
        return self.beam.count

    def copy(self):
        cdef Layers twin = Layers(*self.arguments)
        twin.beam = self.beam
        pd_beam_lay_out(&twin.beam, twin.space)
        memcpy(twin.space, self.space, self.size)
        return twin

    def aim(
        self, int pivot, int child, bytes keys not None, uint8_t room, uint32_t shortest_scored
    ):
        """`keys` has, for each colour, the most puyos of it that a trigger may need.

        The weights are the late ones when the best board is full, or `room` is 0.
        """
        cdef pd_evaluation *how = &self.beam.how
        cdef int cells = <int>pd_cells(&how.rules), i, early, late
        cdef int left = min(room, cells - self.beam.leading_puyos)
        if not pd_valid_pair(&how.rules, pivot, child):
            raise ValueError("the pair is not valid")
        how.pivot, how.child, how.shortest = pivot, child, max(1, self.beam.leading_chain // 2)
        self.beam.shortest_scored = shortest_scored
        for i, most in enumerate(keys[:how.rules.colors]):
            how.keys[1 + i] = min(most, PD_MOST_KEYS)
        for i in range(PD_WEIGHTS):
            early, late = self.weights[i][0], self.weights[i][1]
            how.weights[i] = late + (early - late) * left // cells

    def expand(self, size_t start, size_t stop):
        """Returns (chain, score, origin) of the best chain, and the best score by first move."""
        cdef pd_fired fired
        if start % PD_BLOCK or stop > self.beam.count:
            raise ValueError("no such boards")
        with nogil:
            pd_beam_expand(&self.beam, start, stop, &fired)
        return (fired.chain, fired.score, fired.origin), fired.by_first_move

    def shortlist(self):
        """Returns how many boards there are to evaluate."""
        with nogil:
            pd_beam_shortlist(&self.beam)
        return self.beam.listed

    def evaluate(self, size_t start, size_t stop):
        if start % PD_BLOCK or stop > self.beam.listed:
            raise ValueError("no such boards")
        with nogil:
            pd_beam_evaluate(&self.beam, start, stop)

    def select(self):
        """Returns uint32 origins, the best board's number, and the best value by first move."""
        with nogil:
            pd_beam_select(&self.beam)
        origins = (<char *>self.beam.origins)[:self.beam.count * sizeof(uint32_t)]
        return origins, self.beam.leader, self.beam.best_by_first_move
