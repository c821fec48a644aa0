"""What surrounds the kernel: start-up, memory, Ctrl-C and the generators."""

import _thread
import functools
import shutil
import statistics
import subprocess
import sys
import sysconfig
import threading
import time
import timeit
import tracemalloc

import numpy as np
from timing import best_seconds, figure, machine, print_table

from puyodice import puyo

BOARD = "......\n" * 10 + ".RG...\nRRRGG.\n"
GAME = "1 2 0 0 2\n0 5\n1 2\n"


def start_up() -> list[list[str]]:
    def command(*arguments: str, text: str = "") -> functools.partial[object]:
        return functools.partial(
            subprocess.run, arguments, input=text.encode(), capture_output=True, check=True
        )

    program = shutil.which("puyodice", path=sysconfig.get_path("scripts")) or "puyodice"
    contestants = {
        "bare": command(sys.executable, "-c", "pass"),
        "puyo": command(program, "puyo", text=BOARD),
        "dice": command(program, "dice", text=GAME),
    }
    seconds = best_seconds(contestants, 30)
    bare = seconds.pop("bare")
    return [
        [
            f"`puyodice {name}`, start to end",
            f"{s * 1e3:.0f} ms, {s / bare:.1f} times `python -c pass`",
        ]
        for name, s in seconds.items()
    ]


def scratch_memory() -> list[str]:
    def beyond_output(count: int) -> str:
        boards = np.broadcast_to(puyo.random_boards(1, seed=0).astype(np.int32), (count, 12, 6))
        tracemalloc.start()
        output = puyo.chains(boards, threads=1).nbytes
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return f"{(peak - output) / 1e6:.2f}"

    sizes = " / ".join(map(beyond_output, (10**5, 10**7)))
    return ["memory beyond the output, 10^5 / 10^7 strided int32 boards", f"{sizes} MB"]


def interrupt() -> list[str]:
    boards = np.broadcast_to(puyo.random_boards(1, seed=0, kind="full"), (10**9, 12, 6))
    pressed = []
    threading.Timer(
        0.2, lambda: (pressed.append(time.perf_counter()), _thread.interrupt_main())
    ).start()
    try:
        puyo.chains(boards)
    except KeyboardInterrupt:
        return [
            "from Ctrl-C to the end of a batch",
            f"{(time.perf_counter() - pressed[0]) * 1e3:.1f} ms",
        ]
    raise SystemExit("the batch ended before it was interrupted")


def generators() -> list[list[str]]:
    make = functools.partial(puyo.random_boards, 65_536, seed=0, threads=1)
    each = best_seconds({"boards": make}, 9)["boards"] / 65_536
    searches = [
        timeit.timeit(functools.partial(puyo.board_with_chains, 18, seed=seed), number=1)
        for seed in range(200)
    ]
    return [
        ["`random_boards`, mixed, one core", f"{figure(each * 1e9)} ns a board"],
        [
            "`board_with_chains(18)`, 200 seeds",
            f"median {statistics.median(searches):.2f} s, longest {max(searches):.2f} s",
        ],
    ]


if __name__ == "__main__":
    print(machine())
    rows = [*start_up(), scratch_memory(), interrupt(), *generators()]
    print_table(["what", "measured"], rows)
