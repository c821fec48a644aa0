"""The little that has to be known of the syntax of C, C++ and Java."""

import re
from collections.abc import Iterator
from contextlib import suppress

_NOT_CODE = re.compile(
    r"""//[^\r\n]* | /\*.*?\*/
      | "{3}(?:\\.|[^\\])*?"{3} | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' """,
    re.DOTALL | re.VERBOSE,
)
_TOKEN = re.compile(r"\w+|[{}();]")


def code_of(source: str) -> str:
    """Without comments and literals, and with every line where it was."""
    return _NOT_CODE.sub(lambda found: " " + "\n" * found[0].count("\n"), source)


def loops(source: str) -> Iterator[range]:
    """The lines of each loop. One that a macro hides, or leaves unbalanced, is missed."""
    rows = enumerate(code_of(source).split("\n"), 1)
    placed = [(token, line) for line, row in rows for token in _TOKEN.findall(row)]
    tokens = [token for token, _ in placed]
    for index, (token, line) in enumerate(placed):
        if token in ("for", "while", "do"):
            with suppress(IndexError, RecursionError):
                yield range(line, placed[_after_statement(tokens, index) - 1][1] + 1)


def _after_statement(tokens: list[str], index: int) -> int:
    match tokens[index]:
        case "{":
            return _after_brackets(tokens, index)
        case "do":
            return _after_statement(tokens, _after_statement(tokens, index + 1))
        case "for" | "while" | "switch" | "if" as word:
            end = _after_statement(tokens, _after_brackets(tokens, index + 1))
            has_else = word == "if" and tokens[end] == "else"
            return _after_statement(tokens, end + 1) if has_else else end
    while tokens[index] != ";":
        index = _after_brackets(tokens, index)
    return index + 1


def _after_brackets(tokens: list[str], index: int) -> int:
    """Or after the one token, if it opens none."""
    depth = 0
    while True:
        depth += (tokens[index] in "{(") - (tokens[index] in "})")
        index += 1
        if depth <= 0:
            return index
