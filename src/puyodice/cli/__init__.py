"""The command line: arguments, progress and exit codes."""

import contextlib
import sys
from typing import NoReturn

from puyodice import InputError
from puyodice._problems import BY_NAME
from puyodice.cli._input import is_url, read_file
from puyodice.cli._status import (
    BAD_INPUT,
    BROKEN_PIPE,
    INTERRUPTED,
    close_streams,
    note,
    prepare_streams,
)


def _run(arguments: list[str]) -> int:
    # Importing click takes longer than all the rest of an answer, so it waits for an option.
    match [*arguments, "-"] if len(arguments) == 1 else arguments:
        case [name, file] if name in BY_NAME and _is_plain_file(file):
            problem = BY_NAME[name]
            sys.stdout.buffer.writelines(problem.output(read_file(file, problem.read)))
            return 0
    from puyodice.cli._commands import run

    return run()


def _is_plain_file(word: str) -> bool:
    return word == "-" or not (word.startswith("-") or is_url(word))


def _outcome() -> tuple[int, str | None]:
    """The exit status, and what went wrong."""
    try:
        prepare_streams()
        status = _run(sys.argv[1:])
        sys.stdout.flush()
        return status, None
    except BrokenPipeError:
        return BROKEN_PIPE, None
    except KeyboardInterrupt:
        return INTERRUPTED, "interrupted"
    except InputError as error:
        return BAD_INPUT, str(error)
    except OSError as error:
        reason = error.strerror or str(error)
        return BAD_INPUT, f"{error.filename}: {reason}" if error.filename else reason
    except MemoryError:
        return BAD_INPUT, "there is not enough memory for this"
    except Exception as error:
        # Left to Python, this would exit with 1, which means that a check found a difference.
        if sys.flags.dev_mode:
            raise
        return BAD_INPUT, f"{type(error).__name__}: {error} (PYTHONDEVMODE=1 shows where)"


def main() -> NoReturn:
    status, problem = _outcome()
    if problem:
        with contextlib.suppress(OSError):
            note(problem)
    close_streams()
    sys.exit(status)
