"""Fast, cross-checked simulators for Puyo Puyo chains and dice rolling."""

from puyodice._errors import InputError

__version__ = "0.1.0"
__all__ = ["InputError"]
