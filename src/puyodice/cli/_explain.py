"""The `--explain` and `--html` options."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from puyodice.render.replay import AnyReplay, GameReplay

explain_option = click.option("--explain", is_flag=True, help="Show each step before the answer.")
html_option = click.option("--html", metavar="OUT", help="Write a replay page.")


def check_replay_options(
    inputs: Sequence[str], explain: bool, html: str | None, as_json: bool
) -> None:
    """Refuses them before the work is done."""
    if explain and as_json:
        raise click.UsageError("--explain and --json cannot be used together")
    if html is not None:
        from puyodice._base.files import output_file, refuse_overwriting, refuse_unwritable

        refuse_overwriting([html], inputs)
        refuse_unwritable(output_file(html))


def show_replay(
    make: "Callable[[], AnyReplay | GameReplay]", title: str, explain: bool, html: str | None
) -> None:
    if not explain and html is None:
        return
    replay = make()
    if html is not None:
        from pathlib import Path

        from puyodice._base.files import write_atomically
        from puyodice.render.html import page

        write_atomically(Path(html), page(replay, title=title))
    if explain:
        from puyodice.render import terminal

        terminal.explain(replay)
