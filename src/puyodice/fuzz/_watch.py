"""Finding the case behind a crash or a hang in a pool of processes."""

import contextlib
import functools
from collections.abc import Callable, Mapping
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    InvalidStateError,
    ProcessPoolExecutor,
)
from itertools import islice
from typing import Generic

from puyodice._base.parallel import result_of, wait_for
from puyodice.fuzz._compare import TIME_OUT, Halt
from puyodice.fuzz._job import Result
from puyodice.fuzz._targets.target import C
from puyodice.fuzz._worker import kill_workers


class Watch(Generic[C]):
    """Of an executor whose workers are out of reach, where results can only be waited for."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, task: Callable[[range], Result[C]], part: range) -> Future[Result[C]]:
        future = self._executor.submit(task, part)
        if isinstance(self._executor, ProcessPoolExecutor):
            # When its workers end, Python 3.11 fails even the cancelled futures, which raises.
            vars(future)["set_exception"] = functools.partial(_fail, future)
        return future

    def result(self, future: Future[Result[C]]) -> Result[C]:
        return result_of(future)


class ProcessWatch(Watch[C]):
    """A range that is lost or late is run `again` in a guarded worker, whose word counts."""

    def __init__(
        self,
        pool: ProcessPoolExecutor,
        again: Callable[[Halt, range], Result[C]],
        running: Mapping[range, Future[Result[C]]],
        patience: float,
    ) -> None:
        super().__init__(pool)
        self._pool, self._again, self._running, self._patience = pool, again, running, patience
        self._redone: dict[range, Result[C]] = {}

    def submit(self, task: Callable[[range], Result[C]], part: range) -> Future[Result[C]]:
        try:
            future = super().submit(task, part)
        except BrokenExecutor as error:
            if not self._running:
                raise
            (future := Future()).set_exception(error)
        return future

    def result(self, future: Future[Result[C]]) -> Result[C]:
        """Of the first range that is running."""
        part = next(iter(self._running))
        if not wait_for(future, self._patience) and (late := self._if_stuck(part, future)):
            return late
        if _is_lost(future) and (part in self._redone or self._finds_the_crash()):
            return self._redone[part]
        self._patience = max(self._patience, 4 * future.result().seconds)
        return future.result()

    def _if_stuck(self, part: range, future: Future[Result[C]]) -> Result[C] | None:
        halt = Halt(1)
        future.add_done_callback(lambda _: halt.set())
        with contextlib.suppress(InterruptedError):
            result = self._again(halt, part)
            if failure := result.visited.failure:
                # Nothing else could free a worker that hangs.
                if failure.difference.what == TIME_OUT or not wait_for(future, self._patience):
                    kill_workers(self._pool)
                return result
        return None

    def _finds_the_crash(self) -> bool:
        """Ranges start in order, so it is among the first that were lost."""
        lost = (part for part, future in self._running.items() if _is_lost(future))
        for part in islice(lost, vars(self._pool)["_max_workers"] + 1):
            self._redone[part] = result = self._again(Halt(1), part)
            if result.visited.failure:
                return True
        return False


def _is_lost(future: Future[Result[C]]) -> bool:
    return wait_for(future) and isinstance(future.exception(), BrokenExecutor)


def _fail(future: Future[Result[C]], error: BaseException) -> None:
    with contextlib.suppress(InvalidStateError):
        Future.set_exception(future, error)
