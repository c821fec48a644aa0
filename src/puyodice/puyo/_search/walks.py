"""The exact search: which walks make it up, and running them on several threads in order."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain

from puyodice._base.parallel import for_each_slice, thread_count
from puyodice._core.puyo.solver import Search
from puyodice._core.puyo.walk import Walk

Found = tuple[bytes, tuple[int, int, bytes]]
"""A byte for each placement, and the chains, score and final cells of the last."""

_SHORTEST_FIRST_UP_TO = 4
_WORTH_A_TABLE = 4  # Pairs.
_FIRST_TABLE_BYTES = 1 << 20
_WORTH_THREADS = {True: 2e6, False: 2e4}  # Paths, with a back end and without.
_WALKS_FOR_A_THREAD = 32
_MOST_THREADS = 256
_FOUND_AT_ONCE = 256
_ROUND_SECONDS = 0.1


def every_solution(
    search: Search,
    probes: dict[int, bytes],
    threads: int | None,
    table_bytes: int,
    progress: Callable[[float], object],
) -> Iterator[Found]:
    """Of the longer solutions, those that start with the probe for their length come first."""
    probes = {length: start for length, start in probes.items() if length > _SHORTEST_FIRST_UP_TO}
    done, workers, table = 0.0, 1, _Table(search, table_bytes)
    for shortest in range(1, min(search.pairs, _SHORTEST_FIRST_UP_TO + 1) + 1):
        longest = shortest if shortest <= _SHORTEST_FIRST_UP_TO else search.pairs
        if longest > shortest:
            for length, start in probes.items():
                for found, _ in alone(Walk(search, length, length, start, 0), _FOUND_AT_ONCE):
                    yield from found
                    progress(done)
        if search.paths(longest) > _WORTH_THREADS[search.is_vectorized]:
            workers = min(thread_count(threads), _MOST_THREADS)
        if longest >= _WORTH_A_TABLE:
            table.start(shared=workers > 1)  # What was barren for other lengths may not be now.
        if workers > 1:
            rounds = _side_by_side(search, shortest, longest, workers)
        else:
            rounds = alone(Walk(search, shortest, longest, b"", 0), _FOUND_AT_ONCE)
        weight = search.paths(longest) / search.paths(search.pairs)
        for found, share in rounds:
            yield from (each for each in found if not _was_probed(each[0], probes))
            done = min(max(done, weight * share), 1.0)
            progress(done)
            table.grow_if_full()


def of_one_pair(search: Search) -> Iterator[Found]:
    """The same, without the planning, which would take longer than the search."""
    walk = Walk(search, 1, 1, b"", 0)
    while not walk.is_over:
        yield from walk.run(_FOUND_AT_ONCE)


def _was_probed(path: bytes, probes: dict[int, bytes]) -> bool:
    return len(path) in probes and path.startswith(probes[len(path)])


class _Table:
    """Fresh memory is slow to touch, so the table starts small, and starts afresh when it grows."""

    def __init__(self, search: Search, most_bytes: int) -> None:
        self._search, self._most_bytes, self._bytes, self._shared = search, most_bytes, 0, False

    def start(self, *, shared: bool) -> None:
        needed = 2 * self._search.node_size * self._search.paths(self._search.pairs - 2)
        self._bytes, self._shared = int(min(self._most_bytes, _FIRST_TABLE_BYTES, needed)), shared
        self._search.use_table(bytearray(self._bytes), shared)

    def grow_if_full(self) -> None:
        if self._search.remembered * self._search.node_size > self._bytes < self._most_bytes:
            import numpy as np  # Its large arrays are zeroed lazily, on huge pages.

            self._search.use_table(bytearray(), self._shared)
            self._bytes = min(self._most_bytes, 16 * self._bytes)
            self._search.use_table(np.zeros(self._bytes, np.uint8), self._shared)


def alone(walk: Walk, most: int) -> Iterator[tuple[list[Found], float]]:
    while not walk.is_over:
        yield walk.run(most), walk.share


def _prefixes(search: Search, shortest: int, longest: int, wanted: int) -> list[bytes]:
    """The open paths of the least length that has enough of them."""
    prefixes = [b""]
    for cut in range(1, min(shortest, longest - 2)):
        walk, prefixes = Walk(search, shortest, longest, b"", cut), []
        while not walk.is_over:
            prefixes += walk.run(_FOUND_AT_ONCE)
        if len(prefixes) >= wanted:
            break
    return prefixes


def _side_by_side(
    search: Search, shortest: int, longest: int, workers: int
) -> Iterator[tuple[list[Found], float]]:
    """One walk for each prefix. Threads live for a round, so none runs while the caller waits."""
    prefixes = _prefixes(search, shortest, longest, _WALKS_FOR_A_THREAD * workers)
    team = _Team((Walk(search, shortest, longest, prefix, 0) for prefix in prefixes), workers)
    while team.started or team.finished < len(prefixes):
        team.work_a_round()
        found = team.take_found()
        yield found, (team.finished + sum(walk.share for walk, _ in team.started)) / len(prefixes)


class _Team:
    """Runs the earliest walks that are not over. Later ones keep what they find until its turn."""

    def __init__(self, walks: Iterator[Walk], workers: int) -> None:
        self.started: deque[tuple[Walk, list[Found]]] = deque()
        self.finished = 0
        self._walks, self._workers = walks, workers
        self._lock = threading.Lock()

    def work_a_round(self) -> None:
        ends = time.monotonic() + _ROUND_SECONDS
        tasks = chain(list(self.started), self._new_tasks())

        def work(_: slice) -> None:
            nonlocal ends
            while True:
                with self._lock:
                    task = next(tasks, None)
                if task is None:
                    return
                walk, found = task
                while not walk.is_over and len(found) < _FOUND_AT_ONCE:
                    found += walk.run(_FOUND_AT_ONCE)
                    if time.monotonic() > ends:
                        return
                if len(found) >= _FOUND_AT_ONCE and task is self.started[0]:
                    ends = 0

        for_each_slice(work, self._workers, 1, self._workers)

    def _new_tasks(self) -> Iterator[tuple[Walk, list[Found]]]:
        """Until enough solutions are waiting, which bounds the memory."""
        while sum(len(found) for _, found in self.started) < 2 * self._workers * _FOUND_AT_ONCE:
            if (walk := next(self._walks, None)) is None:
                return
            self.started.append((walk, []))
            yield self.started[-1]

    def take_found(self) -> list[Found]:
        ready: list[Found] = []
        while self.started:
            walk, found = self.started[0]
            ready += found
            found.clear()
            if not walk.is_over:
                break
            self.started.popleft()
            self.finished += 1
        return ready
