from puyodice._problems.engines import Labels
from puyodice._problems.spaces import Space

from . import answer, numbered


class AllPairs(Space):
    labels, size, sample, engines = Labels("pairs", "sum"), 100, None, ("python",)

    def parameters(self):
        return {"problem": "total"}

    def units(self):
        return self.size, self.size

    def visit(self, first, stop, halt):
        tally = {}
        for case in map(numbered, range(first, stop)):
            (bucket,) = answer(case)
            count, witness = tally.get(bucket, (0, case))
            tally[bucket] = count + 1, witness
        return tally, None

    def read(self, witness):
        return witness


def space(verify, sample):
    return AllPairs()
