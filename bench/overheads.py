"""What surrounds the engines: start-up, memory, Ctrl-C and the search for a board."""

import _thread
import functools
import statistics
import subprocess
import sys
import sysconfig
import threading
import time
import timeit
import tracemalloc
from pathlib import Path

import numpy as np
from timing import Table, Times, Work, best_seconds

from puyodice import puyo

BOARD = "......\n" * 10 + ".RG...\nRRRGG.\n"
GAME = "1 2 0 0 2\n0 5\n1 2\n"


def start_up() -> Times:
    def command(*arguments: str | Path, text: str = "") -> Work:
        return functools.partial(
            subprocess.run, arguments, input=text.encode(), capture_output=True, check=True
        )

    program = Path(sysconfig.get_path("scripts"), "puyodice")
    contestants = {
        "`python -c pass`, ms": command(sys.executable, "-c", "pass"),
        "`puyodice puyo`, start to end, ms": command(program, "puyo", text=BOARD),
        "`puyodice dice`, start to end, ms": command(program, "dice", text=GAME),
    }
    seconds = best_seconds(contestants, rounds=30)
    return {name: each * 1e3 for name, each in seconds.items()}


def megabytes_beyond_output(count: int) -> float:
    boards = np.broadcast_to(puyo.random_boards(1, seed=0).astype(np.int32), (count, 12, 6))
    tracemalloc.start()
    output = puyo.chains(boards, threads=1).nbytes
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return (peak - output) / 1e6


def seconds_to_stop() -> float:
    boards = np.broadcast_to(puyo.random_boards(1, seed=0, kind="full"), (10**9, 12, 6))
    pressed = []

    def press() -> None:
        pressed.append(time.perf_counter())
        _thread.interrupt_main()

    threading.Timer(0.2, press).start()
    try:
        puyo.chains(boards)
    except KeyboardInterrupt:
        return time.perf_counter() - pressed[0]
    raise SystemExit("the batch ended before it was interrupted")


def overheads() -> Table:
    search = functools.partial(functools.partial, puyo.board_with_chains, 18)
    searches = [timeit.timeit(search(seed=s), timer=time.process_time, number=1) for s in range(50)]
    figures = {
        **start_up(),
        "memory beyond the output, for 10^5 / 10^7 strided int32 boards, MB": [
            megabytes_beyond_output(count) for count in (10**5, 10**7)
        ],
        "from Ctrl-C to the end of a batch, ms": seconds_to_stop() * 1e3,
        "`board_with_chains(18)`, the median / longest of 50 seeds, ms": [
            summary(searches) * 1e3 for summary in (statistics.median, max)
        ],
    }
    return {name: {"measured": figure} for name, figure in figures.items()}
