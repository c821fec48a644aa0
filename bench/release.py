"""Refuses a wheel that is wrong or slow. cibuildwheel runs this on each one that it builds."""

import platform
import sys

from timing import best_seconds

import puyodice
from puyodice import fuzz, puyo

# Every machine that builds a wheel has these instructions.
EXPECTED = {"x86_64": {"avx2", "avx512"}, "aarch64": {"neon"}}
MACHINES = {"AMD64": "x86_64", "arm64": "aarch64"}

# Times the flood fill's rate: under half of what GCC gives. NEON has the lanes of SSE2.
SLOWEST = {"avx512": 60, "avx2": 25, "neon": 7}
BOARDS = 2048  # So few that a busy machine leaves some turns whole.


def times_the_flood_fill(backend: str) -> float:
    boards = puyo.pack(puyo.random_boards(BOARDS, seed=1, kind="full", colors=4))
    seconds = best_seconds(
        {
            name: lambda name=name: puyo.chains(boards, threads=1, backend=name)
            for name in (backend, "flood")
        },
        rounds=30,
    )
    print(", ".join(f"{name}: {s / BOARDS * 1e9:.1f} ns a board" for name, s in seconds.items()))
    return seconds["flood"] / seconds[backend]


def main() -> None:
    backend = puyodice.backends()[0]
    expected = EXPECTED[MACHINES.get(platform.machine(), platform.machine())]
    if backend not in expected:
        sys.exit(f"the back end is {backend}, not {' or '.join(sorted(expected))}")
    fuzz.run("puyo", cases=20_000).check()
    fuzz.run("puyo", cases=20_000, rules=puyo.TSU).check()
    fuzz.run("dice", cases=1000).check()
    ratio = times_the_flood_fill(backend)
    verdict = f"{backend} is {ratio:.0f} times the flood fill, and must be {SLOWEST[backend]}"
    if ratio < SLOWEST[backend]:
        sys.exit(f"too slow: {verdict}")
    print(f"puyodice {puyodice.__version__}: {verdict}")


if __name__ == "__main__":
    main()
