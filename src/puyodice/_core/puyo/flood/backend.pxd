from libc.stdint cimport uint8_t

from puyodice._core.puyo.tables cimport Rules, pd_engine, pd_evaluator, pd_goal, pd_solver

cdef pd_engine ENGINE
cdef pd_solver SOLVER
cdef pd_evaluator EVALUATOR

# What only the flood fill can tell.
cdef object first_fault(Rules rules, const uint8_t *cells, size_t count, bint settle)
cdef list steps_of(Rules rules, const uint8_t *cells)
cdef bint meets_goal(
    Rules rules, const pd_goal *goal, const uint8_t *cells, int *total
) noexcept nogil
