"""Puyo Nexus's chain simulator, and Inosendo's, whose codes it shares: a board, with no queue."""

import re
from urllib.parse import SplitResult, parse_qsl

from puyodice._base.errors import InputError, brief
from puyodice.puyo._formats.link import (
    Aim,
    CannotHoldError,
    Link,
    Steps,
    bare_query,
    unknown_cell,
    unsupported_cell,
)
from puyodice.puyo._rules import EMPTY, Rules

INOSENDO = "inosendo.com"
SIZES = {"w": range(3, 17), "h": range(6, 27), "hr": range(1, 3)}
"""The widths, visible rows and hidden rows that the site allows."""
USUAL_SIZE = {"w": 6, "h": 12, "hr": 1}

_CELLS = {"0": ".", "4": "R", "7": "G", "5": "B", "6": "Y", "8": "P", "1": "#", "A": "%"}
_CODES = {cell: code for code, cell in _CELLS.items()}
_OTHERS = {"B": "point puyos", "C": "sun puyos", "3": "iron puyos", "2": "a block (a wall)"}


def size_of(rules: Rules) -> dict[str, int]:
    return {"w": rules.width, "h": rules.height - rules.hidden, "hr": max(rules.hidden, 1)}


def read(url: SplitResult) -> Link:
    is_inosendo = (url.hostname or "").endswith(INOSENDO)
    query = _inosendo_query(url) if is_inosendo else _query(url)
    if sized := re.fullmatch(r"\(([^()]*)\)(.*)", query["chain"], re.DOTALL):
        query = dict(zip(SIZES, sized[1].split(","), strict=False), chain=sized[2])

    for code in query["chain"]:
        if code not in _CELLS:
            raise unsupported_cell(_OTHERS[code]) if code in _OTHERS else unknown_cell(code)
    # As on the site, a size that is out of range becomes the usual one.
    width, visible, hidden = (
        {str(size): size for size in sizes}.get(query.get(key, "").strip(), USUAL_SIZE[key])
        for key, sizes in SIZES.items()
    )
    rules = Rules(width=width, height=visible + hidden, hidden=hidden, garbage=True)
    return Link(rules, "".join(_CELLS[code] for code in query["chain"]))


def _query(url: SplitResult) -> dict[str, str]:
    if re.match(r"/chainsim/(chain|image)/", url.path):
        raise InputError(
            "a saved Puyo Nexus chain is only a key to its database: use a ?chain= URL"
        )
    if not re.fullmatch(r"/chainsim(/+(index\.php|chainimage\.php)?)?", url.path):
        raise InputError(f"expected {url.hostname}/chainsim/, not the page {brief(url.path)}")
    query, older = dict(parse_qsl(url.query, keep_blank_values=True)), bare_query(url)
    if "chain" not in query and not older.startswith("?"):
        raise InputError("the Puyo Nexus URL has no chain=")
    return query if "chain" in query else {"chain": older[1:]}


def _inosendo_query(url: SplitResult) -> dict[str, str]:
    if not re.fullmatch(r"/puyo/rensim/?", url.path):
        raise InputError(f"expected {url.hostname}/puyo/rensim/, not the page {brief(url.path)}")
    return {"chain": bare_query(url).removeprefix("?")}


def write(cells: str, rules: Rules, steps: Steps, aim: Aim | None) -> str:
    if steps or aim:
        raise CannotHoldError("a queue" if steps else "a goal")
    size = "&".join(f"{key}={value}" for key, value in size_of(rules).items())
    return f"/chainsim/?{size}&chain={''.join(_CODES[cell] for cell in cells.lstrip(EMPTY))}"
