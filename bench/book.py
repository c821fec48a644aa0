"""Solves pon2's book of puzzles, with a limit of CPU time on one core for each.

python bench/book.py PON2/assets/grimoire [--seconds 10] [--log results.jsonl]
"""

import argparse
import json
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from timing import machine, print_table

import puyodice
from puyodice import InputError, puyo

STUDIO = "https://24ik.github.io/pon2/stable/studio/?"
LENGTHS = {"1 to 5": range(1, 6), "6": [6], "7": [7], "8": [8], "9 to 32": range(9, 33)}


class Run(NamedTuple):
    solutions: int
    seconds: float
    share: float
    first: list[puyo.Placement] | None


class OutOfTimeError(Exception):
    pass


def tsu_entries(folder: Path) -> Iterator[tuple[int, str]]:
    """The id and the query of each puzzle under Tsu's rules."""
    for file in sorted(folder.glob("*.toml")):
        for entry in tomllib.loads(file.read_text(encoding="utf-8"))["entries"]:
            if "field=0_" in entry["query"]:
                yield entry["id"], entry["query"]


def pairs_in(puzzle: puyo.Puzzle) -> list[str]:
    return [step for step in puzzle.queue if isinstance(step, str)]


def timed_search(puzzle: puyo.Puzzle, seconds: float, **options: Any) -> Run:
    """The share is 1 only if the search ended in time."""
    began, solutions, done, first = time.process_time(), 0, 0.0, None

    def watch(share: float) -> None:
        nonlocal done
        done = min(share, 1 - 1e-9)
        if time.process_time() - began > seconds:
            raise OutOfTimeError

    try:
        for solution in puyo.solve(*puzzle, progress=watch, **options):
            solutions, first = solutions + 1, first or list(solution.placements)
        done = 1
    except OutOfTimeError:
        pass
    return Run(solutions, time.process_time() - began, done, first)


def attempt(query: str, seconds: float) -> dict[str, Any]:
    try:
        puzzle, floats = puyo.Puzzle.from_url(STUDIO + query), False
    except InputError:
        puzzle, floats = puyo.Puzzle.from_url(STUDIO + query, settle=True), True
    exact = timed_search(puzzle, seconds, threads=1)
    result = {"pairs": len(pairs_in(puzzle)), "floats": floats, **exact._asdict()}
    if not exact.solutions and exact.share < 1:
        result["without_proof"] = timed_search(puzzle, seconds, threads=1, prove=False)._asdict()
    return result


def counts(results: list[dict[str, Any]]) -> list[str]:
    columns = [
        len(results),
        sum(not result["floats"] for result in results),
        sum(result["solutions"] > 0 for result in results),
        sum(result["share"] == 1 for result in results),
        sum(result.get("without_proof", {}).get("solutions", 0) for result in results),
    ]
    return [f"{count:,}" for count in columns]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--log", type=argparse.FileType("w"), help="a line of JSON for each")
    arguments = parser.parse_args()
    results = []
    for number, query in tsu_entries(arguments.folder):
        results.append({"id": number, **attempt(query, arguments.seconds)})
        if arguments.log:
            print(json.dumps(results[-1]), file=arguments.log, flush=True)
    print(f"{machine()}, {puyodice.backends()[0]}")
    print_table(
        ["pairs", "puzzles", "open", "solved", "searched to the end", "more without proof"],
        [
            *(
                [name, *counts([result for result in results if result["pairs"] in lengths])]
                for name, lengths in LENGTHS.items()
            ),
            ["all", *counts(results)],
        ],
    )
    impossible = [r["id"] for r in results if r["share"] == 1 and not r["solutions"]]
    print(f"\nProved to have no solution: {impossible}")


if __name__ == "__main__":
    main()
