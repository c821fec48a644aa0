"""Lines in with their right lines out, for an engine that is tested elsewhere."""

from collections.abc import Iterator
from itertools import chain

from puyodice._core.backend import FLOOD
from puyodice.fuzz._compare import Expected
from puyodice.fuzz._targets.target import C, Target

_CASES_FOR_EACH_DEEP = 8


def vectors(target: Target[C], seed: int, count: int) -> Iterator[str]:
    """So many lines in, each with a tab and its longest line out. The rarest cases come first."""
    deep = target.deep()
    drawn = [(deep, count // _CASES_FOR_EACH_DEEP)] if deep else []
    batches = (
        each.random(seed, range(start, min(start + each.chunk, total)))
        for each, total in [*drawn, (target, count)]
        for start in range(0, total, each.chunk)
    )
    for _, batch in chain(target.directed(), chain.from_iterable(batches)):
        if not len(batch[0]):
            continue
        expected = Expected.of(target, FLOOD, tuple(array[:count] for array in batch))
        names = target.outputs[: target.outputs_on_a_line]
        for i, line in enumerate(str(target.lines(expected.batch), "ascii").splitlines()):
            yield f"{line}\t{' '.join(_as_words(expected.entry(name, i)) for name in names)}"
        if not (count := count - len(expected)):
            return


def _as_words(entry: object) -> str:
    if not isinstance(entry, list):
        return str(entry)
    return "".join(entry) if entry and isinstance(entry[0], str) else " ".join(map(str, entry))
