"""The command line: arguments, progress and exit codes."""

import importlib
import os
import sys
from typing import NoReturn

import click

from puyodice import InputError, __version__
from puyodice._problems import PROBLEM_NUMBERS

_COMMANDS = ["puyo", "dice", "check", "gen", "fuzz", "exhaust", "solve"]
_BAD_INPUT = 2
_INTERRUPTED = 130
_BROKEN_PIPE = 141


class _Commands(click.Group):
    """Imports only the command that runs, so that `puyo` and `dice` start quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = PROBLEM_NUMBERS.get(cmd_name, cmd_name)
        if name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            # Otherwise click would exit with 1, which here means that a check found a difference.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(_BROKEN_PIPE)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="puyodice")
def _root() -> None:
    """Simulate Puyo Puyo chains (BOJ 11559) and dice rolling (BOJ 14499).

    Exit status: 0 fine, 1 a check found a difference, 2 bad input or usage.

    \b
    Examples:
      puyodice puyo board.txt --explain
      puyodice check dice Main.java
      puyodice fuzz puyo --cases 1000000
    """


def _fail(message: str, status: int = _BAD_INPUT) -> NoReturn:
    line = "".join(c if c.isprintable() else repr(c)[1:-1] for c in " ".join(message.split()))
    click.echo(f"puyodice: {line}", err=True)
    sys.exit(status)


def main() -> NoReturn:
    try:
        status = _root.main(prog_name="puyodice", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = _BAD_INPUT
    except click.ClickException as error:
        _fail(error.format_message())
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _fail("there is not enough memory for this")
    except (click.Abort, KeyboardInterrupt):
        _fail("interrupted", _INTERRUPTED)
    sys.exit(status)
