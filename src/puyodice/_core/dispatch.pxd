cdef extern from "backends/backends.h" nogil:
    enum:
        PD_NO_BACKEND


cdef int backend_number(str name) except -2
