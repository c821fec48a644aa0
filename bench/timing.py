"""Timing things side by side, and printing the result."""

import platform
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

Work = Callable[[], object]


def best_seconds(
    contestants: Mapping[str, Work], rounds: int, clock: Callable[[], float] = time.perf_counter
) -> dict[str, float]:
    """The best time of each. They take turns, so that a busy spell on the machine hits them all."""
    best = dict.fromkeys(contestants, float("inf"))
    for _ in range(rounds):
        for name, work in contestants.items():
            turn_ends = clock() + 0.02
            while (began := clock()) < turn_ends:
                work()
                best[name] = min(best[name], clock() - began)
    return best


def best_cpu_seconds(contestants: Mapping[str, Work], rounds: int) -> dict[str, float]:
    """For work on one thread of this process, which other programs then disturb less."""
    return best_seconds(contestants, rounds, time.process_time)


def print_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    header = list(header)
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|", flush=True)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{models[0] if models else platform.processor()}, Python {platform.python_version()}"
