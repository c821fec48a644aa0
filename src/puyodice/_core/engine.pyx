"""Rules, joined to the back end that will run them."""

cimport cython
from libc.stdint cimport uint8_t

from puyodice._core cimport flood
from puyodice._core.kernel cimport pd_fits, pd_kernel, pd_runnable_kernels
from puyodice._core.memory cimport Borrowed
from puyodice.capi cimport PUYODICE_BAD_CELL

# Asking the CPU is slow under a hypervisor, so it is done once.
cdef const pd_kernel *runnable[8]
cdef int runnable_count = pd_runnable_kernels(runnable)

BACKENDS = (*[runnable[i].name.decode() for i in range(runnable_count)], "flood")


cdef const pd_kernel *find_kernel(str backend) except? NULL:
    cdef int index = BACKENDS.index(backend)
    return runnable[index] if index < runnable_count else NULL


@cython.final
cdef class Engine:
    def __cinit__(
        self, int width, int height, int colors, int pop, int hidden, bint garbage,
        bint clear_hidden_garbage, str backend not None,
    ):
        self.rules = [width, height, colors, pop, hidden, garbage, clear_hidden_garbage]
        if not flood.valid_rules(&self.rules):
            raise ValueError("the rules are out of range")
        self.kernel = find_kernel(backend) if pd_fits(&self.rules) else NULL
        self.size = width * height

    @property
    def backend(self):
        return self.kernel.name.decode() if self.kernel else "flood"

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
