"""What keeps pickles opening."""

from collections.abc import Callable
from typing import TypeVar

from puyodice._base.errors import InputError, brief

PICKLE_VERSION = 1

T = TypeVar("T", bound=type)


def check_pickle_version(version: object) -> None:
    if version != PICKLE_VERSION:
        raise InputError(f"this pickle has format {brief(version)}: it needs a newer puyodice")


def public_in(package: str) -> Callable[[T], T]:
    """Pickles of the class name `package`, so that its private module is free to move."""

    def rehome(value_type: T) -> T:
        value_type.__module__ = package
        return value_type

    return rehome
