"""Fast, cross-checked simulators for Puyo Puyo chains and dice rolling."""

from puyodice._backend import backends
from puyodice._errors import InputError

__version__ = "0.1.0"
__all__ = ["InputError", "backends", "get_include"]


def get_include() -> str:
    """The folder that holds `puyodice.h`."""
    from pathlib import Path

    return str(Path(__file__).with_name("include"))
