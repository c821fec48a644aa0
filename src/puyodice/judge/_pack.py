"""Inputs with their answers, for use with other testers."""

import hashlib
import secrets
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from puyodice import puyo
from puyodice._errors import InputError, whole_number
from puyodice._files import write_atomically
from puyodice._seeds import checked_seed
from puyodice.judge._problems import PUYO, Case, as_lines, problem_named

MAX_CHAINS = 18
MAX_CASES = 100_000


class Example(NamedTuple):
    name: str
    input: str
    output: str


def fresh_seed() -> int:
    return secrets.randbelow(10**9)


def examples(
    problem: str, total: int, *, seed: int, chains: int | None, directed: bool
) -> Iterator[Example]:
    """The first `total` cases that `check` runs, or only random ones, or boards with `chains`.

    A name always stands for the same input, so packs can share a folder.
    """
    puzzle, seed = problem_named(problem), checked_seed(seed)
    total = whole_number("cases", total, 1, MAX_CASES)
    if chains is None:
        cases = puzzle.cases(seed) if directed else puzzle.random_cases(seed)
    elif puzzle is PUYO:
        cases = _boards_with_chains(whole_number("chains", chains, 0, MAX_CHAINS), seed)
    else:
        raise InputError("--chains is for puyo; dice has no chains")
    return (
        Example(f"{puzzle.name}-{name}", f"{case}\n", as_lines(puzzle.answer(case)))
        for name, case in islice(cases, total)
    )


def write_pack(folder: Path, pack: Iterator[Example], progress: Callable[[int], None]) -> list[str]:
    """Write NAME.in and NAME.out for each example, and return the names."""
    names = []
    for example in pack:
        write_example(folder, example)
        names.append(example.name)
        progress(len(names))
    return names


def write_example(folder: Path, example: Example) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # Testers pass any program on an input that has no answer, so the answer comes first.
    write_atomically(folder / f"{example.name}.out", example.output)
    write_atomically(folder / f"{example.name}.in", example.input)


def _boards_with_chains(chains: int, seed: int) -> Iterator[tuple[str, Case]]:
    for index in count():
        digest = hashlib.sha256(f"{seed} {index}".encode()).digest()
        board = puyo.board_with_chains(chains, seed=int.from_bytes(digest[:8]) if index else seed)
        yield f"chains-{chains}-{seed}-{index}", board
