"""An executor on a Dask cluster, which raises a one-line `OSError` if it cannot go on."""

from __future__ import annotations

import contextlib
import functools
import pkgutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from typing import TYPE_CHECKING, Any, TypeVar

from puyodice._base.errors import InputError

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

PROTOCOL = 3
"""A worker's puyodice must have the same. It changes with what a task is or returns."""

_SECONDS_TO_ANSWER = 10
_SECONDS_WITHOUT_WORKERS = 15
_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_TO_CLOSE = 0.5


@contextlib.contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install puyodice with its [dask] extra") from None
    try:
        client = Client(address, timeout=_SECONDS_TO_ANSWER, set_as_default=False)
    except Exception as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        yield _Cluster(client, address)
    finally:
        with contextlib.suppress(Exception):
            client.close(timeout=_SECONDS_TO_CLOSE)


class _CannotGoOnError(OSError):
    pass


class _Cluster(Executor):
    def __init__(self, client: Client, address: str) -> None:
        self.client, self.address = client, address
        self.able: dict[str, bool] = {}
        self.chosen: list[str] | None = None
        """The workers that may take tasks, unless all may."""
        self.ever_staffed = False
        self.staffed = self.watched = time.monotonic()
        with self.explained():
            self.watch()

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        with self.explained():
            if self.chosen and time.monotonic() - self.watched > _SECONDS_BETWEEN_LOOKS:
                self.watch()
            return _Task(self, functools.partial(fn, *args, **kwargs))

    def watch(self) -> None:
        """Sees which workers there are now, and asks all that are not known to have puyodice."""
        self.watched = time.monotonic()
        present = self.client.nthreads(callback_timeout=_SECONDS_TO_ANSWER)
        # Whoever comes to the address of one that has left may have another installation.
        self.able = {worker: able for worker, able in self.able.items() if worker in present}
        if new := [worker for worker in present if not self.able.get(worker)]:
            answers = self.client.run(
                pkgutil.resolve_name,
                f"{__name__}:PROTOCOL",
                workers=new,
                on_error="return",
                callback_timeout=6 * _SECONDS_TO_ANSWER,
            )
            # A worker that has just died says nothing about what is installed.
            self.able |= {
                w: a == PROTOCOL for w, a in answers.items() if not isinstance(a, OSError)
            }
        able = [worker for worker in present if self.able.get(worker, True)]
        self.ever_staffed |= any(self.able.values())
        if able:
            self.chosen, self.staffed = able if len(able) < len(present) else None, time.monotonic()
        elif present and not self.ever_staffed:
            raise self.failure("has no worker with this version of puyodice")
        elif time.monotonic() - self.staffed > _SECONDS_WITHOUT_WORKERS:
            lack = "no worker with puyodice" if present else "no worker"
            raise self.failure(f"has had {lack} for {_SECONDS_WITHOUT_WORKERS} seconds")

    def failure(self, why: str) -> OSError:
        return _CannotGoOnError(f"the Dask scheduler at {self.address} {why}")

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (_CannotGoOnError, InputError):
            raise
        except Exception as error:
            raise self.failure(self._why(error)) from None

    def _why(self, error: Exception) -> str:
        from distributed import KilledWorker

        if isinstance(error, KilledWorker):
            return "gave up on a task, since its workers kept dying"
        try:
            self.client.run_on_scheduler(
                pkgutil.resolve_name, f"{__name__}:PROTOCOL", callback_timeout=2
            )
        except (ImportError, AttributeError):
            if self.client.status == "running":
                return "lacks this version of puyodice: install it there too"
        except Exception:
            pass
        else:
            return f"failed a task: {type(error).__name__}: {error}"
        return "has stopped answering"


class _Task(Future[T]):
    """Only `result` is of use. Closing the client cancels every task."""

    def __init__(self, cluster: _Cluster, work: Callable[[], T]) -> None:
        super().__init__()
        self.cluster, self.work = cluster, work
        self.send()

    def send(self) -> None:
        self.workers = self.cluster.chosen
        self.remote = self.cluster.client.submit(self.work, pure=False, workers=self.workers)

    def result(self, timeout: float | None = None) -> T:
        with self.cluster.explained():
            while True:
                if self.workers != self.cluster.chosen and self.remote.status != "finished":
                    self.send()
                try:
                    value: T = self.remote.result(timeout=_SECONDS_BETWEEN_LOOKS)
                except TimeoutError:
                    self.cluster.watch()
                except Exception:
                    # A worker without puyodice may have joined, and taken the task.
                    self.cluster.watch()
                    if self.workers == self.cluster.chosen:
                        raise
                else:
                    return value
