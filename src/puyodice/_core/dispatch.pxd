cdef extern from "backends/backends.h" nogil:
    enum:
        PD_FLOOD


cdef int backend_number(str name) except -2
cdef str backend_name(int backend)
