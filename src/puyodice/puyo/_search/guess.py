"""Looking for one solution with ever wider beams. Finding none proves nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puyodice._base.arrays import Bytes
from puyodice._core.puyo.solver import Search
from puyodice._core.puyo.walk import Walk
from puyodice.puyo._rules import HARD_CODE, Rules
from puyodice.puyo._search.walks import Found, alone
from puyodice.puyo._triggers import potential

_WIDTHS = (16, 64, 256, 1024, 4096, 16384, 65536)
_SLICE_BYTES = 1 << 20
_LAST_PAIRS = {True: 3, False: 1}  # Those are searched in full, with a back end and without.

# What a board is worth for each link of its best chain and each two like neighbours. Every width
# tries both, since some puzzles build a chain up and others start with one that misleads.
_WEIGHTS = ((4.0, 1.0), (0.5, 1.0))


def one_solution(
    search: Search,
    rules: Rules,
    threads: int | None,
    most_bytes: int,
    progress: Callable[[float], object],
) -> Iterator[Found]:
    if not search.pairs or not search.first_node():
        return
    child_bytes = 2 * (search.node_size + rules.width * rules.height + 32)
    widest = max(1, most_bytes // (4 * rules.width * child_bytes + 2 * search.pairs))
    widths = sorted({min(width, widest) for width in _WIDTHS})
    done, total = 0, sum(widths) * len(_WEIGHTS)
    for width in widths:
        for weights in _WEIGHTS:
            beam = _Beam(search, rules, weights, threads)
            for found, share in beam.run(width):
                if found:
                    yield found[0]
                    return
                progress((done + share * width) / total)
            if beam.kept_all:
                return
            done += width


@dataclass
class _Beam:
    search: Search
    rules: Rules
    weights: tuple[float, float]
    threads: int | None
    kept_all: bool = True

    def run(self, width: int) -> Iterator[tuple[list[Found], float]]:
        """Yields what it has found, and the share that is done."""
        search, random = self.search, np.random.default_rng(width)
        nodes = np.frombuffer(search.first_node(), np.uint8)[np.newaxis]
        paths = np.empty((1, 0), np.uint8)
        for depth in range(search.pairs - _LAST_PAIRS[search.is_vectorized]):
            nodes, boards, paths, has_won = self._children(nodes, paths, depth)
            if has_won:
                yield Walk(search, depth + 1, depth + 1, paths[0].tobytes(), 0).run(1), 1.0
                return
            if not len(nodes):
                return
            mixers = random.integers(2**63, size=search.node_size // 4, dtype=np.uint64)
            _, kept = np.unique(nodes.view(np.uint32) @ mixers, return_index=True)
            if len(kept) > width:
                self.kept_all = False
                step = max(1, _SLICE_BYTES // search.node_size)
                parts = np.split(kept, range(step, len(kept), step))
                values = np.concatenate([self._values(boards[part]) for part in parts])
                kept = kept[np.argsort(-values - random.random(len(kept)))[:width]]
            nodes, paths = nodes[kept], paths[kept]
            yield [], (depth + 1) / search.pairs
        for path in paths:
            for found, _ in alone(Walk(search, 1, search.pairs, path.tobytes(), 0), 1):
                yield found, 1.0

    def _children(self, nodes: Bytes, paths: Bytes, depth: int) -> tuple[Bytes, Bytes, Bytes, bool]:
        """The nodes, boards and paths of those that are open; or only the path of one that wins."""
        rules, size, most = self.rules, self.search.node_size, 4 * self.rules.width
        children = np.empty((most * len(nodes), size), np.uint8)
        boards = np.empty((len(children), rules.height, rules.width), np.uint8)
        moves, parents = np.empty(len(children), np.uint8), np.empty(len(children), np.int64)
        count, step = 0, max(1, _SLICE_BYTES // (most * size))
        for start in range(0, len(nodes), step):
            part = nodes[start : start + step]
            outputs = children[count:], boards[count:], moves[count:], parents[count:]
            made, win = self.search.children(part, len(part), depth, *outputs)
            if win:
                return nodes, boards, np.array([[*paths[start + win[0]], win[1]]], np.uint8), True
            parents[count : count + made] += start
            count += made
        paths = np.column_stack([paths[parents[:count]], moves[:count]])
        return children[:count], boards[:count], paths, False

    def _values(self, boards: Bytes) -> NDArray[np.float64]:
        for_a_link, for_neighbours = self.weights
        colored = (boards != 0) & (boards < HARD_CODE)
        upright = (boards[:, 1:] == boards[:, :-1]) & colored[:, 1:]
        level = (boards[:, :, 1:] == boards[:, :, :-1]) & colored[:, :, 1:]
        neighbours = np.count_nonzero(upright, axis=(1, 2)) + np.count_nonzero(level, axis=(1, 2))
        links = potential(boards, 2, rules=self.rules, threads=self.threads)
        return np.asarray(for_a_link * links + for_neighbours * neighbours)
