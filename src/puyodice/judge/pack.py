"""Inputs with their answers, for use with other testers."""

import secrets
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from puyodice._base.errors import InputError, whole_number
from puyodice._base.files import write_atomically
from puyodice._base.seeds import checked_seed
from puyodice._problems import problem_named
from puyodice._problems.judging import as_lines

MAX_CASES = 100_000

Selection = Literal["plain", "random", "strong"]


class Example(NamedTuple):
    name: str
    input: str
    output: str


def fresh_seed() -> int:
    return secrets.randbelow(10**9)


def examples(
    problem: str, total: int, *, seed: int, chains: int | None, selection: Selection
) -> Iterator[Example]:
    """The first `total` cases of a selection, or boards with `chains`.

    The strong cases are those that `check` runs. A name always stands for the same input, so packs
    can share a folder.
    """
    named, seed = problem_named(problem), checked_seed(seed)
    judging = named.judging()
    total = whole_number("cases", total, 1, MAX_CASES)
    if chains is None:
        sources = {
            "plain": judging.plain_cases,
            "random": judging.random_cases,
            "strong": judging.cases,
        }
        cases = sources[selection](seed)
    elif judging.with_chains:
        cases = judging.with_chains(chains, seed)
    else:
        raise InputError(f"--chains does not apply: {named.name} has no chains")
    return (
        Example(f"{named.name}-{name}", f"{case}\n", as_lines(judging.answer(case)))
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
