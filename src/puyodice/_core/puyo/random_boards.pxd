from libc.stdint cimport uint8_t, uint64_t

from puyodice._core.puyo.kernel cimport pd_block
from puyodice.capi cimport puyodice_rules


cdef extern from "puyo/generators/generator.h" nogil:
    ctypedef struct pd_generator:
        void (*draft)(
            const puyodice_rules *, uint64_t, uint64_t, size_t, int, int, uint8_t *, uint8_t *
        ) noexcept nogil
        void (*sample)(const puyodice_rules *, uint64_t, size_t, pd_block *) noexcept nogil


cdef const pd_generator *generator_for(str backend) except NULL
