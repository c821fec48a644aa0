"""The choice of a back end."""

import os

from puyodice._base.errors import InputError, brief
from puyodice._core.dispatch import BACKENDS

VARIABLE = "PUYODICE_BACKEND"
FLOOD = "flood"


def choose(backend: str | None = None) -> str:
    """The argument overrides the variable, which overrides the automatic choice."""
    name = (os.environ.get(VARIABLE) or BACKENDS[0]) if backend is None else backend
    if not isinstance(name, str) or name not in BACKENDS:
        source = VARIABLE if backend is None else "backend"
        raise InputError(f"{source} is {brief(name)}, but this CPU runs only {', '.join(BACKENDS)}")
    return name
