"""What the limited API costs a single call: builds the project both ways, and times each."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import figure, machine, print_table

ROOT = Path(__file__).resolve().parents[1]
TIMER = """
import timeit
from puyodice import puyo
boards = list(map(puyo.Board, puyo.random_boards(20_000, seed=0, kind="ragged", colors=4)))
print(min(timeit.repeat(lambda: [b.chains() for b in boards], number=1, repeat=30)) / len(boards))
"""


def install(folder: Path, full_api: str) -> dict[str, str]:
    source, target = folder / "source", folder / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.so", "*.pyd"))
    command = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--target",
        target,
        source,
    ]
    subprocess.run(command, env=os.environ | {"PUYODICE_FULL_API": full_api}, check=True)
    return os.environ | {"PYTHONPATH": str(target)}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        builds = {
            name: install(Path(folder, name), full) for name, full in [("full", "1"), ("abi3", "")]
        }
        best = dict.fromkeys(builds, float("inf"))
        for _ in range(10):
            for name, environment in builds.items():
                printed = subprocess.check_output([sys.executable, "-c", TIMER], env=environment)
                best[name] = min(best[name], float(printed))
    print(machine())
    print_table(
        ["build", "ns for `board.chains()`", "times the full API's"],
        [[name, figure(s * 1e9), f"{s / best['full']:.2f}"] for name, s in best.items()],
    )


if __name__ == "__main__":
    main()
