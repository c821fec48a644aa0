cimport cython


@cython.final
cdef class Borrowed:
    cdef Py_buffer views[12]
    cdef int held

    cdef void *hold(self, object source, size_t count, size_t size, int flags) except? NULL
    cdef const void *read(self, object source, size_t count, size_t size) except? NULL
    cdef void *write(self, object source, size_t count, size_t size) except? NULL
    cdef void *scratch(self, size_t count, size_t size) except NULL
