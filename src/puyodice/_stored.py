"""The version that pickles carry."""

from puyodice._errors import InputError, brief

PICKLE_VERSION = 1


def check_pickle_version(version: object) -> None:
    if version != PICKLE_VERSION:
        raise InputError(f"this pickle has format {brief(version)}: it needs a newer puyodice")
