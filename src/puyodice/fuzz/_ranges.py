"""Numbered work, cut into ranges whose results are added up in order, wherever they run."""

import functools
import pickle
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import replace
from typing import Any, Generic, TypeVar

import numpy as np

from puyodice._base.errors import InputError, brief
from puyodice._base.parallel import in_order, result_of, start_thread, thread_count
from puyodice._base.source_file import FileFunction
from puyodice.fuzz._checkpoint import Checkpoint, CheckpointFile
from puyodice.fuzz._code_files import loaded_files
from puyodice.fuzz._command import UserCommand
from puyodice.fuzz._compare import Halt, stop_if
from puyodice.fuzz._fingerprint import Fingerprint
from puyodice.fuzz._function import UserFunction
from puyodice.fuzz._job import Job, Result, Visited
from puyodice.fuzz._shrinking import shrunk
from puyodice.fuzz._targets.target import C
from puyodice.fuzz._user import User
from puyodice.fuzz._watch import ProcessWatch, Watch
from puyodice.fuzz._worker import GuardedFunction, Worker

T = TypeVar("T")

Workers = Executor | int
"""An executor, or a number of threads, of which 0 is the caller's."""

_RANGES_IN_FLIGHT = 256
_SECONDS_BETWEEN_SAVES = 0.5
_SECONDS_FOR_OWN_RANGE = 0.025
_MOST_STEPS = 64
_LARGE_BLOCK = 1 << 24


def workers_for(job: Job[C], executor: Executor | None, threads: int | None) -> Workers:
    """A user's function may not be safe on threads, so only their own executor shares it out."""
    count, user = thread_count(threads), job.user
    if not executor:
        if isinstance(user, UserCommand):
            return count
        is_shared = count > 1 and len(job.steps) > 1 and job.target.suits_threads and not user
        return count if is_shared else 0
    if not hasattr(executor, "submit"):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {brief(executor)}")
    if user and type(executor) is ProcessPoolExecutor and (error := _pickling_error(user)):
        raise InputError(f"other processes need a function from the top level of a module: {error}")
    return executor


def _pickling_error(value: object) -> Exception | None:
    try:
        pickle.dumps(value)
    except Exception as error:
        return error
    return None


def _guarded(job: Job[C], workers: Workers) -> Job[C] | None:
    """The job with its function in a process of its own, if it runs in a pool of them."""
    if isinstance(job.user, UserFunction) and isinstance(workers, ProcessPoolExecutor):
        is_sent = not _pickling_error(job.user)  # A subclass may have its own way to send it.
        return replace(job, user=GuardedFunction.of(job.user, workers)) if is_sent else None
    return None


def run_ranges(
    job: Job[C],
    workers: Workers,
    file: CheckpointFile | None,
    progress: Callable[[int], object] | None,
) -> Visited[C]:
    """The tally up to the first failure, and that failure, shrunk. `progress` gets units done."""
    run = _Run(job, file)
    with job.in_use() if isinstance(workers, int) else nullcontext():
        with run.with_todays_code(workers):
            tally, failure = run.up_to_a_failure(workers, progress)
            if run.state.stale and not failure:
                run.state = run.state.without_stale()
                tally, failure = run.up_to_a_failure(workers, progress)
        if not failure:
            return Visited(tally, None)
        guarded = _guarded(job, workers)
        if guarded or isinstance(workers, int):
            return Visited(tally, shrunk(guarded or job, failure))
        # The user's engine may be able to run nowhere else.
        return Visited(tally, result_of(workers.submit(shrunk, job, failure)))


class _Run(Generic[C]):
    def __init__(self, job: Job[C], file: CheckpointFile | None) -> None:
        self.job, self.file = job, file
        # It is only ever replaced, so that Ctrl-C cannot leave it half changed.
        self.state = file.load() if file else Checkpoint.fresh()
        self.running: dict[range, Future[Result[C]]] = {}
        self.steps_at_once = 1

    @contextmanager
    def with_todays_code(self, workers: Workers) -> Iterator[None]:
        """Refuses a checkpoint of other code, and doubts one of code that cannot be compared."""
        if not (self.file and self.job.user):
            yield
            return
        user, saved = self.job.user, self.state.code
        code = _fingerprint(user)
        try:
            if saved and not code.changed_since(saved) and not code.confirms(saved):
                # It may load the missing files when it is first called.
                first = range(min(self.job.steps.step, self.job.steps.stop))
                with closing(self.results(workers, iter([first]))) as results:
                    code = code._replace(files=next(results)[1].files | code.files)
                self.running.clear()
            if saved and (changed := code.changed_since(saved)):
                raise InputError(
                    f"{self.file.path} is the checkpoint of another run: {changed} has changed "
                    "since. Give a new checkpoint, or undo the change"
                )
            is_same = saved and code.confirms(saved)
            self.state = (self.state if is_same else self.state.doubted())._replace(code=code)
            yield
        finally:
            if isinstance(user, UserFunction) and not isinstance(user.function, FileFunction):
                code.forgive_changes(user.function)

    def up_to_a_failure(
        self, workers: Workers, progress: Callable[[int], object] | None
    ) -> Visited[C]:
        saved = self.save()
        with ExitStack() as stack:
            stack.callback(self.save)
            stack.callback(self.keep_finished_ranges)
            for part, result in stack.enter_context(closing(self.results(workers, self.parts()))):
                tally, failure = result.visited
                if failure:
                    return Visited(self.state.tally + tally, failure)
                self.keep(part, result)
                self.running.pop(part, None)
                if time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                    saved = self.save()
                if progress:
                    progress(self.state.done)
        return Visited(self.state.tally, None)

    def keep(self, part: range, result: Result[C]) -> None:
        state = self.state.with_range(part, result.visited.tally)
        if code := state.code:  # A file that is edited during the run has been loaded already.
            state = state._replace(code=code._replace(files=result.files | code.files))
        self.state = state

    def save(self) -> float:
        if self.file:
            self.file.save(self.state)
        return time.monotonic()

    def parts(self) -> Iterator[range]:
        """Those that are still to do."""
        steps, start, ahead = self.job.steps, self.state.done, self.state.ahead
        for end in [*sorted(ahead), steps.stop]:
            while start < end:
                # Towards the end they shrink again, so that the workers finish together.
                count = min(self.steps_at_once, (steps.stop - start) // steps.step // _MOST_STEPS)
                part = range(start, min(start + max(count, 1) * steps.step, end))
                yield part
                start = part.stop
            start = ahead[end][0] if end in ahead else end

    def results(
        self, workers: Workers, parts: Iterator[range]
    ) -> Generator[tuple[range, Result[C]]]:
        """Closing it cancels the ranges that wait, and halts those on threads."""
        halt = Halt(1)
        with_files = bool(self.file) and isinstance(self.job.user, UserFunction)
        task = functools.partial(_timed, self.job, with_files, halt)
        if workers == 0:
            for part in parts:
                result = task(part)
                self.keep_pace(part, result.seconds, _SECONDS_FOR_OWN_RANGE)
                yield part, result
            return
        with ExitStack() as stack:
            pool = stack.enter_context(_Threads(workers)) if isinstance(workers, int) else workers
            stack.callback(halt.set)
            watch = self.watch(pool)
            futures = (self.running.setdefault(part, watch.submit(task, part)) for part in parts)
            wanted = (self.job.user or UserFunction).seconds_for_a_range
            results = in_order(futures, _RANGES_IN_FLIGHT, watch.result)
            for result in stack.enter_context(closing(results)):
                part = next(iter(self.running))
                self.keep_pace(part, result.seconds, wanted)
                yield part, result

    def watch(self, pool: Executor) -> Watch[C]:
        if (job := _guarded(self.job, pool)) and job.user and isinstance(pool, ProcessPoolExecutor):
            again = functools.partial(_timed, job, False)
            return ProcessWatch(pool, again, self.running, job.user.time_limit)
        return Watch(pool)

    def keep_pace(self, part: range, seconds: float, wanted: float) -> None:
        """Ranges grow until sending and tallying one costs little beside running it."""
        if self.job.has_even_pace:
            steps = (part.stop - part.start) / self.job.steps.step
            fitting = int(steps * wanted / max(seconds, 1e-6))
            self.steps_at_once = max(1, min(fitting, _MOST_STEPS))

    def keep_finished_ranges(self) -> None:
        """Those that overtook the one where the run ended."""
        while self.file and self.running:
            part, future = self.running.popitem()
            has_result = future.done() and not future.cancelled() and not future.exception()
            if has_result and not future.result().visited.failure:
                self.keep(part, future.result())
        self.running.clear()


def _fingerprint(user: User) -> Fingerprint:
    if isinstance(user, UserCommand):
        return user.fingerprint()
    if not isinstance(user.function, FileFunction):
        return Fingerprint.of(user.function)
    with closing(Worker(user, None)) as worker:  # Its file may end the process that loads it.
        return worker.call(functools.partial(Fingerprint.of, user.function))


def _timed(job: Job[C], with_files: bool, halt: Halt, part: range) -> Result[C]:
    _keep_pages()
    began = time.perf_counter()
    with job.in_use():
        visited = job.visit(part, halt)
    stop_if(halt)  # It may have been cut short.
    return Result(visited, time.perf_counter() - began, loaded_files() if with_files else {})


@functools.cache
def _keep_pages() -> None:
    """Once a large block is freed, glibc stops returning each batch's pages to the system."""
    np.empty(_LARGE_BLOCK, np.uint8)


class _Threads(ThreadPoolExecutor):
    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return start_thread(functools.partial(super().submit, fn, *args, **kwargs))
