"""The share URLs of Puyo Nexus, ishikawapuyo.net, ips.karou.jp and puyop.com. Nothing is fetched.

Every site lists cells in reading order, aligned to the end: the last is the bottom right one.
"""

import re
import string
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from puyodice._base.errors import InputError, brief
from puyodice.puyo._formats.text import FLOATING_ADVICE
from puyodice.puyo._rules import EMPTY, TSU, Rules, checked_rules, codes, name_of

URL_LIMIT = 1 << 16
DIGITS = string.digits + string.ascii_lowercase + string.ascii_uppercase
FIELD_CODES = ".RGBYP#"

_NEXUS_CODES = {"0": ".", "4": "R", "7": "G", "5": "B", "6": "Y", "8": "P", "1": "#"}
_NEXUS_OTHERS = {"B": "point", "C": "sun", "A": "hard", "3": "iron", "2": "block"}
_NEXUS_SIZES = {"w": (range(3, 17), 6), "h": (range(6, 27), 12), "hr": (range(1, 3), 1)}
_NAMES = dict(zip("RGBYP#", ["red", "green", "blue", "yellow", "purple", "garbage"], strict=True))
_PREFIXES = {
    "puyonexus": "https://puyonexus.com/chainsim/?",
    "ishikawapuyo": "https://ishikawapuyo.net/simu/pe.html?",
    "ips": "https://ips.karou.jp/simu/pe.html?",
    "puyop": "https://www.puyop.com/s/",
}


class Link(NamedTuple):
    """What a URL holds. The steps and the goal are still in the site's own code."""

    host: str
    rules: Rules
    cells: str
    steps: str = ""
    goal: str = ""


def read_link(url: str) -> Link:
    if not isinstance(url, str) or len(url) > URL_LIMIT:
        raise InputError(f"a URL is text of at most {URL_LIMIT:,} characters, not {brief(url)}")
    try:
        parts = urlsplit(url.strip())
        host = (parts.hostname or "").removeprefix("www.")
    except ValueError:
        host = ""
    if host == "puyonexus.com":
        return _read_nexus(host, parts)
    if host in ("ishikawapuyo.net", "ips.karou.jp"):
        return _read_ishikawa(host, parts)
    if host == "puyop.com":
        return _read_puyop(host, parts)
    raise InputError(
        f"{brief(url)} is not a URL of puyonexus.com, ishikawapuyo.net, ips.karou.jp or puyop.com"
    )


def read_cells(url: str, rules: Rules | None, settle: bool) -> tuple[bytes, Rules]:
    link = read_link(url)
    rules = link.rules if rules is None else checked_rules(rules)
    width, cells = link.rules.width, link.cells.lstrip(EMPTY)
    if rules.width != width:
        raise InputError(f"the URL's board is {width} wide, but the rules are {rules.width} wide")
    height = min(rules.height, link.rules.height)
    if len(cells) > width * height:
        raise InputError(
            f"the URL's board has {-(-len(cells) // width)} rows, but only {height} fit"
        )
    for symbol in cells:
        if symbol not in codes(rules):
            raise InputError(f"the URL holds {_NAMES[symbol]} puyos, which {name_of(rules)} lacks")
    board = bytes(map(codes(rules).__getitem__, cells.rjust(width * rules.height, EMPTY)))
    for index, (cell, support) in enumerate(zip(board, board[width:], strict=False)):
        if cell and not support and not settle:
            place = f"row {index // width}, column {index % width}"
            raise InputError(f"the URL's board, {place}: this puyo floats; {FLOATING_ADVICE}")
    return board, rules


def _read_nexus(host: str, parts: SplitResult) -> Link:
    if parts.path.startswith("/chainsim/chain/"):
        raise InputError(
            "a saved Puyo Nexus chain is only a key to its database: use a ?chain= URL"
        )
    if parts.path.rstrip("/") != "/chainsim":
        raise InputError(f"expected {host}/chainsim/, not the page {brief(parts.path)}")
    if older := re.fullmatch(r"\?(?:\(([^()]*)\))?(.*)", unquote(parts.query), re.DOTALL):
        query = dict(zip(_NEXUS_SIZES, (older[1] or "").split(","), strict=False), chain=older[2])
    else:
        query = {key: values[-1] for key, values in parse_qs(parts.query, True).items()}
    if "chain" not in query:
        raise InputError("the Puyo Nexus URL has no chain=")
    # As on the site, a size that is out of range becomes the default.
    width, visible, hidden = (
        {str(size): size for size in sizes}.get(query.get(key, "").strip(), default)
        for key, (sizes, default) in _NEXUS_SIZES.items()
    )
    for code in query["chain"]:
        if code in _NEXUS_OTHERS:
            raise InputError(f"the URL holds {_NEXUS_OTHERS[code]} puyos, which no rules here have")
        if code not in _NEXUS_CODES:
            raise _unknown(code)
    rules = Rules(width=width, height=visible + hidden, hidden=hidden, garbage=True)
    return Link(host, rules, "".join(map(_NEXUS_CODES.__getitem__, query["chain"])))


def _read_ishikawa(host: str, parts: SplitResult) -> Link:
    if not re.fullmatch(r"/simu/p[esvn]\.html", parts.path):
        raise InputError(f"expected a page such as {host}/simu/pe.html, not {brief(parts.path)}")
    found = re.fullmatch(r"([^_]*)(?:_([^_]*))?(?:__?([^_]*))?", unquote(parts.query))
    if not found:
        raise InputError("expected FIELD_STEPS__GOAL after the ? of the URL")
    field, steps, goal = found.groups("")
    if not field.startswith("~"):
        return Link(host, TSU, _two_to_a_digit(field), steps, goal)
    # A row ends after six digits, or early at a dot.
    rows = [row.rstrip(".") for row in re.findall(r"[^.]{6}|[^.]{0,5}\.|[^.]+", field[1:])]
    return Link(host, TSU, _one_to_a_digit("".join(row.ljust(6, "0") for row in rows)), steps, goal)


def _read_puyop(host: str, parts: SplitResult) -> Link:
    if not f"{parts.path}/".startswith("/s/"):
        raise InputError(f"expected {host}/s/, not the page {brief(parts.path)}")
    field, _, steps = unquote(parts.path[3:]).partition("_")
    cells = _one_to_a_digit(field[1:]) if field.startswith("=") else _two_to_a_digit(field)
    return Link(host, TSU, cells, steps)


def _unknown(code: str) -> InputError:
    return InputError(f"the URL's board holds the unknown code {code!r}")


def _one_to_a_digit(field: str) -> str:
    for code in field:
        if code == "9":
            raise InputError("the URL holds hard puyos, which no rules here have")
        if code not in DIGITS[: len(FIELD_CODES)]:
            raise _unknown(code)
    return "".join(FIELD_CODES[int(code)] for code in field)


_CELL_PAIRS = {
    DIGITS[8 * left + right]: FIELD_CODES[left] + FIELD_CODES[right]
    for left in range(len(FIELD_CODES))
    for right in range(len(FIELD_CODES))
}


def _two_to_a_digit(field: str) -> str:
    try:
        return "".join(_CELL_PAIRS[code] for code in field)
    except KeyError as error:
        raise _unknown(error.args[0]) from None


def write_url(rows: Sequence[str], rules: Rules, site: str) -> str:
    if not isinstance(site, str) or site not in _PREFIXES:
        raise InputError(f"site must be one of {', '.join(_PREFIXES)}, not {brief(site)}")
    cells = "".join(rows).upper()
    if other := cells.strip(FIELD_CODES)[:1]:
        raise InputError(f"no site has the colour {other!r}: they have R, G, B, Y and P")
    sizes = {"w": rules.width, "h": rules.height - rules.hidden, "hr": max(rules.hidden, 1)}
    allowed = {
        key: choices if site == "puyonexus" else [default]
        for key, (choices, default) in _NEXUS_SIZES.items()
    }
    if rules.pop != TSU.pop or any(size not in allowed[key] for key, size in sizes.items()):
        raise InputError(f"a {site} URL cannot hold a board under {name_of(rules)}")

    if site == "puyonexus":
        written = {symbol: code for code, symbol in _NEXUS_CODES.items()}
        chain = "".join(written[symbol] for symbol in cells.lstrip(EMPTY))
        query = "&".join(f"{key}={size}" for key, size in sizes.items())
        return f"{_PREFIXES[site]}{query}&chain={chain}"
    written = {pair: code for code, pair in _CELL_PAIRS.items()}
    field = "".join(written[cells[at : at + 2]] for at in range(0, len(cells), 2))
    return _PREFIXES[site] + field.lstrip("0")
