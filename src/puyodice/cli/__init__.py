"""The command line: arguments, progress and exit codes."""

import sys
from typing import NoReturn

from puyodice import InputError
from puyodice._problems import PROBLEM_NUMBERS
from puyodice.cli import _answers
from puyodice.cli._input import read_board, read_game
from puyodice.cli._status import BAD_INPUT, INTERRUPTED, broken_pipe, note


def _plain_request(arguments: list[str]) -> tuple[str | None, str]:
    """The command and the file of `COMMAND [FILE]`. With anything more or less, no command."""
    match arguments:
        case [name]:
            file = "-"
        case [name, file] if file == "-" or not file.startswith("-"):
            pass
        case _:
            return None, "-"
    return PROBLEM_NUMBERS.get(name, name), file


def _run(arguments: list[str]) -> int:
    # Importing click takes longer than all the rest of an answer, so it waits for an option.
    problem, file = _plain_request(arguments)
    if problem == "puyo":
        _answers.print_chains(read_board(file, rules=None, settle=False))
    elif problem == "dice":
        _answers.print_tops(read_game(file))
    else:
        from puyodice.cli._commands import run

        return run()
    return 0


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
