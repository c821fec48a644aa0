# kernels: puyo/kernel.c
"""Rules, joined to the back end that will run them."""

cimport cython
from libc.stdint cimport uint8_t

from puyodice._core.puyo cimport flood
from puyodice._core.puyo.kernel cimport pd_fits, pd_kernel, pd_kernel_for
from puyodice._core.dispatch cimport backend_number
from puyodice._core.memory cimport Borrowed
from puyodice.capi cimport PUYODICE_BAD_CELL


cdef const pd_kernel *find_kernel(str backend) except? NULL:
    return pd_kernel_for(backend_number(backend))


@cython.final
cdef class Engine:
    def __cinit__(
        self, int width, int height, int colors, int pop, int hidden, int garbage,
        bint clear_hidden_garbage, str backend not None,
    ):
        self.rules = [width, height, colors, pop, hidden, garbage, clear_hidden_garbage]
        if not flood.valid_rules(&self.rules):
            raise ValueError("the rules are out of range")
        self.backend = backend if pd_fits(&self.rules) else "flood"
        self.backend_number = backend_number(self.backend)
        self.kernel = pd_kernel_for(self.backend_number)
        self.size = width * height

    @property
    def fits_kernel(self):
        return pd_fits(&self.rules)

    def first_fault(self, cells, size_t count, bint settle):
        """(board, cell, whether its code is unknown) of the first bad board, or None."""
        cdef Borrowed memory = Borrowed()
        cdef const uint8_t *boards = <const uint8_t *>memory.read(cells, count, self.size)
        cdef flood.Flood state
        cdef size_t board
        flood.start(&state, &self.rules)
        for board in range(count):
            code = flood.load(&state, boards + board * self.size, settle)
            if code:
                return board, state.fault, code == PUYODICE_BAD_CELL
        return None
