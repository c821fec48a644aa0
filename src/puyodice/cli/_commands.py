"""The group of commands."""

import importlib

import click

from puyodice import InputError, __version__
from puyodice._problems import BY_NAME
from puyodice.cli._status import BAD_INPUT, broken_pipe

_COMMANDS = ["puyo", "dice", "check", "gen", "fuzz", "exhaust", "solve", "play"]


class _Commands(click.Group):
    """Imports only the command that runs, so that `puyo` and `dice` start quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = BY_NAME[cmd_name].name if cmd_name in BY_NAME else cmd_name
        if name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"puyodice.cli.{name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        # Left to click, this would exit with 1, which here means that a check found a difference.
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            ctx.exit(broken_pipe())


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


def run() -> int:
    """Run the command in `sys.argv`, and return its exit status."""
    try:
        return int(_root.main(prog_name="puyodice", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.ClickException as error:
        raise InputError(error.format_message()) from None
    except click.Abort:
        raise KeyboardInterrupt from None
