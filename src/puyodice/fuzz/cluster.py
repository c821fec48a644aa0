"""An executor on a Dask cluster."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import Executor

from puyodice._base.errors import InputError

_SECONDS_TO_CONNECT = 10


@contextlib.contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask: install puyodice with its [dask] extra") from None
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise OSError(f"the cluster gave up: {error}") from None
