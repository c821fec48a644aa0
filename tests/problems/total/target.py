import numpy as np

from puyodice._problems.engines import CaseEngine, Labels, Target

from . import answer, smaller


class Pairs(Target):
    oracle, labels, output = "numpy", Labels("pairs", "sum"), "sum"
    smaller = staticmethod(smaller)

    def batches(self, seed, start, count):
        numbers = np.arange(start, start + count, dtype=np.uint64)
        yield numbers, np.divmod((seed + 37 * numbers.astype(int)) % 100, 10)

    def answers(self, batch):
        return {"sum": batch[0] + batch[1]}

    def case(self, batch, index):
        return f"{batch[0][index]} {batch[1][index]}"

    def batch_of(self, case):
        return tuple(np.array([int(word)]) for word in case.split())

    def engines(self, backends):
        return [CaseEngine("python", lambda case: {"sum": answer(case)[0]})]


def target():
    return Pairs()
