"""Small faults in a Python or C source that has a statement on each line."""

import hashlib
import re
from collections.abc import Iterator
from itertools import chain, permutations, zip_longest
from pathlib import Path
from typing import NamedTuple

Edits = Iterator[dict[int, str]]
"""Each has the new text of some lines, by their number."""

_OPERATORS = (
    *(("<", "<="), (">", ">="), ("==", "!="), ("==", ">="), ("==", "<="), ("!=", ">")),
    *(("+", "-"), ("+=", "="), ("and", "or"), ("&&", "||"), ("break", "continue")),
    *(("True", "False"), ("while", "if")),
)
_TOKEN = re.compile(r"""'.'|"[^"]*"|\w+|[<>=!+-]=|&&|\|\||\+\+|--|\S""")
_INDEX = re.compile(r"\b(?:[a-z]|n[rcxy]|row|col|way|move|step|turn|tail|head|at)\b(?![\"(])")
_NOT_PLAIN = re.compile(r"\s*(?:(?:int|char|void|def|import|from)\b|#|/\*|\}|$)|.*[:{]$")


class Mutant(NamedTuple):
    source: str
    change: str
    """The first line that differs."""


def mutants(solution: Path, *, tuning: bool) -> Iterator[Mutant]:
    """Every mutant of the tuning half, or of the other: shuffled, with the kinds taking turns."""
    lines = solution.read_text().splitlines()
    seen = {"\n".join(lines)}

    def shuffled(edits: Edits) -> list[Mutant]:
        found = {}
        for edit in edits:
            source = "\n".join(edit.get(number, line) for number, line in enumerate(lines))
            digest = hashlib.sha256(source.encode()).digest()
            if source not in seen and digest[-1] % 2 == tuning:
                seen.add(source)
                first = min(edit)
                change = f"{first + 1}: {lines[first]!r} -> {edit[first]!r}"
                found[digest] = Mutant(source, change)
        return [found[digest] for digest in sorted(found)]

    kinds = (_operators, _constants, _names, _reused_names, _statements, _order, _special_cases)
    in_c = solution.suffix == ".c"
    turns = zip_longest(*(shuffled(kind(lines, in_c)) for kind in kinds))
    return filter(None, chain.from_iterable(turns))


def _code(lines: list[str]) -> Iterator[tuple[int, str]]:
    return ((n, line) for n, line in enumerate(lines) if not line.startswith(("#", "/*")))


def _plain(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """The number, indentation and text of each simple statement."""
    for number, line in enumerate(lines):
        if not _NOT_PLAIN.match(line):
            yield number, " " * _depth(line), line.strip()


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _indices_above(lines: list[str], number: int) -> list[str]:
    return sorted(set(_INDEX.findall(" ".join(lines[max(1, number - 5) : number + 1]))))


def _blocks_round(lines: list[str], number: int) -> Iterator[str]:
    depth = _depth(lines[number])
    for line in reversed(lines[:number]):
        if line and _depth(line) < depth:
            depth = _depth(line)
            yield line


def _replaced(line: str, token: re.Match[str], new: object) -> str:
    return f"{line[: token.start()]}{new}{line[token.end() :]}"


def _operators(lines: list[str], _: bool) -> Edits:
    for number, line in _code(lines):
        for token in _TOKEN.finditer(line):
            for old, new in chain.from_iterable(map(permutations, _OPERATORS)):
                if token[0] == old:
                    yield {number: _replaced(line, token, new)}


def _constants(lines: list[str], _: bool) -> Edits:
    for number, line in _code(lines):
        for token in re.finditer(r"\b\d+\b", line):
            for step in (-1, 1):
                yield {number: _replaced(line, token, int(token[0]) + step)}


def _names(lines: list[str], _: bool) -> Edits:
    """A neighbour's name in place of an index, or an index that is off by one."""
    for number, line in _code(lines):
        for token in _INDEX.finditer(line):
            for new in (*_indices_above(lines, number), f"({token[0]} + 1)", f"({token[0]} - 1)"):
                yield {number: _replaced(line, token, new)}


def _reused_names(lines: list[str], in_c: bool) -> Edits:
    """A loop takes for its own a variable that is in use round it."""
    for number, line in _code(lines):
        if not (loop := re.match(r"\s*for \(?(?:int )?(\w+(?:, \w+)?)", line)):
            continue
        end = number + 1
        while end < len(lines) and _depth(lines[end]) > _depth(line):
            end += 1
        for old in loop[1].split(", "):
            for new in sorted(set(_INDEX.findall(" ".join(_blocks_round(lines, number))))):
                edit = {n: re.sub(rf"\b{old}\b", new, lines[n]) for n in range(number, end)}
                yield edit | {number: edit[number].replace("(int ", "(")} if in_c else edit


def _statements(lines: list[str], in_c: bool) -> Edits:
    """A statement is missing, or its loop ends after it."""
    for number, indent, text in _plain(lines):
        yield {number: indent + (";" if in_c else "pass")}
        yield {number: f"{indent}{text}\n{indent}break{';' * in_c}"}


def _order(lines: list[str], in_c: bool) -> Edits:
    """A statement changes places with the next, or slips into or out of a block."""
    plain = {number for number, _, _ in _plain(lines)}
    for number, indent, text in _plain(lines):
        if number + 1 in plain:
            yield {number: lines[number + 1], number + 1: lines[number]}
        if not in_c:
            yield from ({number: new + text} for new in (indent[4:], indent + "    "))
            continue
        for near in (number - 1, number + 1):
            if lines[near].endswith(("{", "}")):
                yield {number: lines[near], near: lines[number]}


def _special_cases(lines: list[str], in_c: bool) -> Edits:
    """A statement is skipped for one value of one index, as in a table with one wrong entry."""
    for number, indent, text in _plain(lines):
        for name in _indices_above(lines, number):
            for value in (0, 1, 2, 3, 4, 5, 6, 10, 11, 19):
                test = f"{name} != {value}"
                yield {number: indent + (f"if ({test}) {text}" if in_c else f"if {test}: {text}")}
