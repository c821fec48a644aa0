"""Running work on several threads, with results that do not depend on their number."""

import math
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from puyodice._base.errors import whole_number

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")

_MOST_THREADS = 1024
_ROOM_FOR_A_THREAD = 96 << 20
_SECONDS_BETWEEN_LOOKS = 0.05


def thread_count(threads: int | None) -> int:
    if threads is not None:
        return whole_number("threads", threads, 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def for_each_slice(
    work: Callable[[slice], object], total: int, size: int, threads: int | None
) -> None:
    """Call `work` on consecutive slices of `range(total)`.

    A slice should take about a millisecond, since Ctrl-C is heard between slices. If several
    fail, the earliest one's error is raised, so that the thread count changes nothing.
    """
    if threads is not None:
        thread_count(threads)
    if total <= size:
        if total:
            work(slice(0, total))
        return

    starts = iter(range(0, total, size))
    errors: dict[int, Exception] = {}
    lock = threading.Lock()

    def take() -> int | None:
        with lock:
            return next(starts, None)

    def stop() -> None:
        nonlocal starts
        with lock:
            starts = iter(())

    def drain() -> None:
        while (start := take()) is not None:
            try:
                work(slice(start, min(start + size, total)))
            except Exception as error:
                errors[start] = error
                stop()

    helpers: list[threading.Thread] = []
    try:
        for _ in range(min(thread_count(threads), total // size, _MOST_THREADS) - 1):
            helper = threading.Thread(target=drain, name="puyodice")
            start_thread(helper.start)
            helpers.append(helper)
        drain()
    finally:
        stop()
        for helper in helpers:
            helper.join()
    if errors:
        raise errors[min(errors)]


def start_thread(start: Callable[[], T]) -> T:
    """Python reports a thread that the system refuses as if it were a bug in the program."""
    try:
        if "t" in getattr(sys, "abiflags", ""):
            # Without the GIL, each thread maps a heap of its own. If it got its stack but cannot
            # get that, it dies before it has said that it started, and Python waits for ever.
            import mmap

            mmap.mmap(-1, _ROOM_FOR_A_THREAD).close()
        return start()
    except (RuntimeError, OSError):
        raise OSError("can't start new thread: ask for fewer threads or jobs") from None


def wait_for(future: "Future[T]", seconds: float = math.inf) -> bool:
    """Whether it has ended in time.

    It wakes often to hear Ctrl-C. A signal ends no wait on Windows, nor elsewhere if it comes just
    before the wait or goes to another thread.
    """
    deadline = time.monotonic() + seconds
    while not future.done() and time.monotonic() < deadline:
        with suppress(TimeoutError):
            future.exception(_SECONDS_BETWEEN_LOOKS)
    return future.done()


def result_of(future: "Future[T]") -> T:
    wait_for(future)
    return future.result()


def in_order(
    futures: "Iterable[Future[T]]",
    ahead: int,
    result: "Callable[[Future[T]], T]" = result_of,
) -> Generator[T]:
    """The results of lazily made futures, with `ahead` running. Closing it cancels the rest."""
    running: deque[Future[T]] = deque()
    try:
        for future in futures:
            running.append(future)
            if len(running) > ahead:
                yield result(running.popleft())
        while running:
            yield result(running.popleft())
    finally:
        for future in running:
            future.cancel()
