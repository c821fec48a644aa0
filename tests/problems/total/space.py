import numpy as np

from puyodice._problems.comparison import Comparison
from puyodice._problems.spaces import Space

from .target import Pairs


class AllPairs(Space):
    labels, size = Pairs.labels, 100

    def parameters(self):
        return {"problem": "total"}

    def batch(self, first, stop):
        return np.divmod(np.arange(first, stop), 10)

    def own_engines(self):
        return Comparison(Pairs(), Pairs(), Pairs().engines([]))

    def read(self, witness):
        return witness


def space(plan):
    return AllPairs(plan)
