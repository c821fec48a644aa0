# What the evaluation measures, for those who want to weigh it themselves.
from libc.stdint cimport int32_t
from libc.string cimport memmove, memset

from puyodice._core.puyo.batch cimport Chunk
from puyodice._core.puyo.driver cimport Reader, read_part

cdef extern from "puyo/beam/evaluator.h":
    enum:
        PD_CHAIN, PD_KEYS, PD_TRIGGER_ROW, PD_REST_PUYOS

cdef enum:
    PART = 256
    # With these weights a trigger's value orders it by its chain, then its keys, then what it
    # leaves; and all three can be read back from the value.
    A_STEP = 1024
    A_KEY = 128


cdef void measure_part(
    const pd_evaluator *evaluator, const pd_evaluation *how, pd_batch boards, uint16_t *counts
) noexcept nogil:
    """Writes a row of PART counts for each weight that has one. The boards' chains are run."""
    cdef uint16_t values[PART]
    cdef uint32_t triggers[PART]
    cdef int chain, cost, column
    cdef size_t i
    evaluator.evaluate(how, boards, values, triggers)
    evaluator.measure(how, boards, counts, PART)
    for i in range(boards.count):
        chain, column = triggers[i] >> 3 & 31, triggers[i] & 7
        cost = PD_PLAIN_TRIGGER + A_STEP * chain - <int>(triggers[i] >> 16) if chain else 0
        counts[PD_CHAIN * PART + i] = <uint16_t>chain
        counts[PD_KEYS * PART + i] = <uint16_t>(cost // A_KEY)
        counts[PD_REST_PUYOS * PART + i] = <uint16_t>(cost % A_KEY)
        counts[PD_TRIGGER_ROW * PART + i] = counts[(PD_COLUMN_0 + column) * PART + i] * (chain > 0)


def measure(Chunk chunk not None, dict targets not None):
    """Fills an int32 array for each name of WEIGHTS in `targets`. False means a bad board."""
    cdef Engine engine = chunk.engine
    if not engine.fits_kernel:
        raise ValueError("the evaluation does not serve these rules")
    cdef Borrowed memory = Borrowed(), held
    cdef Reader boards = chunk.reader(memory, True)
    cdef const pd_evaluator *evaluator = pd_evaluator_for(engine.requested, &flood.EVALUATOR)
    cdef uint16_t *counts = <uint16_t *>memory.scratch(PD_WEIGHTS * PART, sizeof(uint16_t))
    cdef int32_t *outs[PD_WEIGHTS]
    cdef pd_evaluation how
    cdef pd_batch copy
    cdef size_t i
    cdef int weight
    memset(outs, 0, sizeof(outs))
    buffers = []
    for name, target in targets.items():
        held = Borrowed()
        buffers.append(held)
        outs[<int>WEIGHTS.index(name)] = <int32_t *>held.write(target, boards.all.count, 4)
    memset(&how, 0, sizeof(how))
    how.rules, how.shortest, how.has_garbage = engine.rules, 1, engine.rules.garbage
    how.weights[PD_CHAIN], how.weights[PD_KEYS], how.weights[PD_REST_PUYOS] = A_STEP, -A_KEY, -1
    for i in range(6):
        how.keys[i] = PD_MOST_KEYS
    boards.at_once = min(boards.at_once, <size_t>PART)
    with nogil:
        while read_part(&boards):
            copy = pd_batch(engine.ops, &engine.rules, boards.scratch, boards.part.count)
            memmove(copy.boards, boards.part.boards, engine.ops.bytes(copy.rules, copy.count))
            measure_part(evaluator, &how, copy, counts)
            for weight in range(PD_WEIGHTS):
                for i in range(copy.count if outs[weight] else 0):
                    outs[weight][boards.first + i] = counts[weight * PART + i]
    return not boards.code
