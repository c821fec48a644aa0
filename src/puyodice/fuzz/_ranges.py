"""Numbered work, cut into ranges whose results come in order wherever they run."""

from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import Any, TypeVar

from puyodice._base.parallel import in_order, too_many_threads
from puyodice._problems.engines import Halt

T = TypeVar("T")

_RANGES_IN_FLIGHT = 256


def in_ranges(
    visit: Callable[[int, int, Halt], T], starts: range, workers: Executor | int
) -> Generator[tuple[range, T]]:
    """Each range with its result. `workers` may be a number of threads, and 0 is the caller's.

    Closing it cancels the ranges that wait, and halts those on threads.
    """
    halt = Halt(1)

    def parts() -> Generator[range]:
        return (range(start, min(start + starts.step, starts.stop)) for start in starts)

    if workers == 0:
        yield from ((part, visit(part.start, part.stop, halt)) for part in parts())
        return
    with ExitStack() as stack:
        pool = stack.enter_context(_Threads(workers)) if isinstance(workers, int) else workers
        stack.callback(halt.__setitem__, 0, 1)
        futures = (pool.submit(visit, part.start, part.stop, halt) for part in parts())
        results = stack.enter_context(closing(in_order(futures, _RANGES_IN_FLIGHT)))
        yield from zip(parts(), results, strict=True)


class _Threads(ThreadPoolExecutor):
    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        try:
            return super().submit(fn, *args, **kwargs)
        except RuntimeError as error:
            raise too_many_threads(error) from None
