cimport cython

from puyodice._core.puyo.kernel cimport pd_kernel
from puyodice.capi cimport puyodice_rules


@cython.final
cdef class Engine:
    cdef puyodice_rules rules
    cdef readonly str backend
    cdef int backend_number
    cdef const pd_kernel *kernel  # NULL means the flood fill.
    cdef size_t size  # Cells on a board.


cdef const pd_kernel *find_kernel(str backend) except? NULL
