"""The choice of a back end."""

import functools
import os

from puyodice._errors import InputError, brief

VARIABLE = "PUYODICE_BACKEND"
FLOOD = "flood"


@functools.cache
def _runnable() -> tuple[str, ...]:
    # Not at the top: importing the reference must not load an extension.
    from puyodice._core.engine import BACKENDS

    return BACKENDS


def backends() -> list[str]:
    """The back ends that this CPU can run, best first, ending with "flood"."""
    return list(_runnable())


def choose(backend: str | None = None) -> str:
    """The argument overrides the variable, which overrides the automatic choice."""
    runnable = _runnable()
    name = (os.environ.get(VARIABLE) or runnable[0]) if backend is None else backend
    if not isinstance(name, str) or name not in runnable:
        source = VARIABLE if backend is None else "backend"
        raise InputError(f"{source} is {brief(name)}, but this CPU runs only {', '.join(runnable)}")
    return name
