# kernels: puyo/beam/appraisal.c puyo/beam/beam.c
"""The steps of a beam search in the kernel's layout. _kernels/puyo/beam/beam.h describes them."""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from puyodice._core.memory cimport Borrowed
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.kernel cimport blocks_for, pd_kernel
from puyodice.capi cimport puyodice_rules


cdef extern from "puyo/beam/beam.h" nogil:
    enum:
        PD_WEIGHTS
        PD_MOST_KEYS
        PD_ORIGIN_RADIX

    ctypedef struct pd_outlook:
        puyodice_rules rules
        int weights[PD_WEIGHTS]
        int keys[6]
        int shortest

    ctypedef struct pd_appraiser:
        pass

    ctypedef struct pd_fired:
        uint32_t chain, score, origin
        uint32_t by_opening[24]

    ctypedef struct pd_beam:
        pd_outlook outlook
        const pd_kernel *kernel
        const pd_appraiser *appraiser
        int pivot, child, fairness, leading_puyos, leading_chain
        uint32_t shortest_scored, leader
        uint16_t best_by_opening[24]
        size_t width, list_room, count, listed
        uint32_t *origins

    const pd_appraiser *pd_appraiser_for(int)
    size_t pd_beam_lay_out(pd_beam *, size_t, size_t, uint8_t *)
    int pd_beam_start(pd_beam *, const uint8_t *)
    void pd_beam_expand(pd_beam *, size_t, size_t, pd_fired *)
    void pd_beam_shortlist(pd_beam *)
    void pd_beam_appraise(pd_beam *, size_t, size_t)
    void pd_beam_select(pd_beam *)

WIDTH_LIMIT = 1 << 20
ORIGIN_RADIX = PD_ORIGIN_RADIX


@cython.final
cdef class Beam:
    """`width` boards are kept, of at most `shortlist` that are appraised in full.

    `weights` has an early and a late value for each.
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
        if engine.kernel == NULL or not (0 < width <= WIDTH_LIMIT and width <= shortlist < 1 << 24):
            raise ValueError("no such beam")
        for i in range(PD_WEIGHTS):
            self.weights[i][0], self.weights[i][1] = weights[i]
        self.arguments = engine, cells, width, shortlist, weights, fairness
        self.memory = Borrowed()
        self.size = pd_beam_lay_out(&self.beam, width, shortlist, NULL)
        self.space = <uint8_t *>self.memory.scratch(self.size, 1)
        pd_beam_lay_out(&self.beam, width, shortlist, self.space)
        self.beam.outlook.rules = engine.rules
        self.beam.outlook.shortest = 1
        self.beam.fairness = fairness
        self.beam.kernel = engine.kernel
        self.beam.appraiser = pd_appraiser_for(engine.backend_number)
        if pd_beam_start(&self.beam, <const uint8_t *>self.memory.read(cells, 1, engine.size)):
            raise ValueError("the board is not valid")

    def copy(self):
        cdef Beam twin = Beam(*self.arguments)
        twin.beam = self.beam
        pd_beam_lay_out(&twin.beam, self.beam.width, self.beam.list_room, twin.space)
        memcpy(twin.space, self.space, self.size)
        return twin

    def aim(
        self, int pivot, int child, bytes keys not None, uint8_t room, uint32_t shortest_scored
    ):
        """`keys` has, for each colour, the most puyos of it that a trigger may need.

        The weights are the late ones when the best board is full, or `room` is 0.
        """
        cdef pd_outlook *outlook = &self.beam.outlook
        cdef int cells = outlook.rules.width * outlook.rules.height, i, early, late
        cdef int left = min(room, cells - self.beam.leading_puyos)
        if not 0 < pivot <= outlook.rules.colors >= child > 0:
            raise ValueError("the pair is not valid")
        self.beam.pivot, self.beam.child = pivot, child
        self.beam.shortest_scored = shortest_scored
        outlook.shortest = max(1, self.beam.leading_chain // 2)
        for i, most in enumerate(keys[:outlook.rules.colors]):
            outlook.keys[1 + i] = min(most, PD_MOST_KEYS)
        for i in range(PD_WEIGHTS):
            early, late = self.weights[i][0], self.weights[i][1]
            outlook.weights[i] = late + (early - late) * left // cells

    def expand(self, size_t start, size_t stop):
        """Returns (chain, score, origin) of the best chain, and the best score by first move."""
        cdef pd_fired fired
        if not start <= stop <= self.blocks:
            raise ValueError("no such blocks")
        with nogil:
            pd_beam_expand(&self.beam, start, stop - start, &fired)
        return (fired.chain, fired.score, fired.origin), fired.by_opening

    def shortlist(self):
        """Returns how many blocks there are to appraise."""
        with nogil:
            pd_beam_shortlist(&self.beam)
        return blocks_for(self.beam.listed)

    def appraise(self, size_t start, size_t stop):
        if not start <= stop <= blocks_for(self.beam.listed):
            raise ValueError("no such blocks")
        with nogil:
            pd_beam_appraise(&self.beam, start, stop - start)

    def select(self):
        """Returns uint32 origins, the best board's number, and the best value by first move."""
        with nogil:
            pd_beam_select(&self.beam)
        origins = (<char *>self.beam.origins)[:self.beam.count * sizeof(uint32_t)]
        return origins, self.beam.leader, self.beam.best_by_opening

    @property
    def blocks(self):
        return blocks_for(self.beam.count)
