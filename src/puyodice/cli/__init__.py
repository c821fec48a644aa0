"""The command line: arguments, progress and exit codes."""

import sys
from typing import NoReturn

from puyodice import InputError
from puyodice._problems import BY_NAME
from puyodice.cli._input import is_url, read_file
from puyodice.cli._status import BAD_INPUT, INTERRUPTED, broken_pipe, note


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


def main() -> NoReturn:
    try:
        status = _run(sys.argv[1:])
        sys.stdout.flush()
        sys.exit(status)
    except BrokenPipeError:
        sys.exit(broken_pipe())
    except KeyboardInterrupt:
        note("interrupted")
        sys.exit(INTERRUPTED)
    except InputError as error:
        note(str(error))
    except OSError as error:
        note(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        note("there is not enough memory for this")
    sys.exit(BAD_INPUT)
