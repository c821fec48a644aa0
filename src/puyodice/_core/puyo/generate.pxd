from libc.stdint cimport uint8_t, uint64_t

from puyodice._core.puyo.tables cimport Rules


cdef extern from "puyo/generators/generator.h" nogil:
    ctypedef struct pd_block:
        pass

    ctypedef struct pd_generator:
        void (*draw)(
            Rules, uint64_t, uint64_t, size_t, int, int, uint8_t *, uint8_t *
        ) noexcept nogil
        void (*sample)(Rules, uint64_t, size_t, pd_block *) noexcept nogil


cdef extern from "puyo/generators/game_pairs.h" nogil:
    enum:
        PD_DEALT

    void pd_game_pairs(unsigned, int, uint8_t *)


cdef int drawing_backend(int requested) noexcept nogil
cdef const pd_generator *generator_of(int requested) noexcept nogil
