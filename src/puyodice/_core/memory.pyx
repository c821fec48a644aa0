"""Raw pointers into Python buffers, checked for size."""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uintptr_t

cdef enum:
    CACHE_LINE = 64


@cython.final
cdef class Borrowed:
    """Keeps buffers alive and in place for as long as it lives."""

    def __dealloc__(self):
        cdef int i
        for i in range(self.held):
            PyBuffer_Release(&self.views[i])

    cdef void *hold(self, object source, size_t count, size_t size, int flags) except? NULL:
        if self.held == sizeof(self.views) // sizeof(Py_buffer):
            raise SystemError("too many buffers")
        cdef Py_buffer *view = &self.views[self.held]
        PyObject_GetBuffer(source, view, flags)
        self.held += 1
        if size and count > <size_t>view.len // size:
            raise ValueError("the buffer is too small")
        return view.buf

    cdef const void *read(self, object source, size_t count, size_t size) except? NULL:
        return self.hold(source, count, size, PyBUF_SIMPLE)

    cdef void *write(self, object source, size_t count, size_t size) except? NULL:
        return self.hold(source, count, size, PyBUF_WRITABLE)

    cdef void *scratch(self, size_t count, size_t size) except NULL:
        """Zeroed memory that starts on a cache line."""
        space = bytearray(<object>count * size + CACHE_LINE)
        cdef char *start = <char *>self.write(space, count, size)
        return start + (CACHE_LINE - <uintptr_t>start % CACHE_LINE) % CACHE_LINE
