cimport cython

from puyodice._core.memory cimport Borrowed
from puyodice._core.puyo.driver cimport Reader
from puyodice._core.puyo.engine cimport Engine
from puyodice._core.puyo.tables cimport pd_batch, pd_pairs


@cython.final
cdef class Chunk:
    cdef Engine engine
    cdef Borrowed held
    cdef pd_batch boards
    cdef bint is_packed, settle

    cdef Reader reader(self, Borrowed memory, bint changes_boards=*) except *
    cdef pd_pairs borrow_pairs(self, Borrowed memory, pairs) except *
