"""Times puyodice beside plain C, and beside a peer if one is named. All answers must be equal."""

import argparse
import functools
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import workloads
from native import IGNORED, Fields, plain_chains, plain_dice
from peer import Peer, PeerBoards
from timing import Work, best_cpu_seconds, best_seconds, figure, machine, print_table

import puyodice
from puyodice import dice, fuzz, puyo

PLAIN = "plain C flood fill"
TABLES = ["chains", "simulate", "expand", "exhaust", "dice", "threads"]
Nanoseconds = dict[str, dict[str, float]]


def require_equal(name: str, actual: object, expected: object) -> None:
    if not np.array_equal(actual, expected):
        raise SystemExit(f"{name} gave other answers")


def counting(boards: np.ndarray, peer: Peer | None) -> dict[str, Work]:
    packed, values = puyo.pack(boards), [puyo.Board(board) for board in boards]
    contestants: dict[str, Work] = {PLAIN: lambda: plain_chains(boards)}
    if peer:
        contestants[peer.name] = PeerBoards(peer, boards).chains
    for form, batch, backends in [
        ("packed", packed, puyodice.backends()),
        ("uint8 array", boards, puyodice.backends()[:2]),
    ]:
        for backend in backends:
            work = functools.partial(puyo.chains, batch, threads=1, backend=backend)
            contestants[f"`puyo.chains({form})`, {backend}"] = work
    contestants["C API, one field at a time"] = Fields(boards).chains
    contestants["`board.chains()` in a Python loop"] = lambda: [b.chains() for b in values]
    return contestants


def scoring(boards: np.ndarray, peer: Peer | None) -> dict[str, Work]:
    def score(backend: str) -> np.ndarray:
        return puyo.simulate(boards, threads=1, backend=backend).score

    contestants: dict[str, Work] = {peer.name: PeerBoards(peer, boards).scores} if peer else {}
    for backend in dict.fromkeys([*puyodice.backends()[:2], "flood"]):
        contestants[f"`puyo.simulate(uint8 array)`, {backend}"] = functools.partial(score, backend)
    return contestants


def race(contestants: dict[str, Work], count: int, rounds: int) -> dict[str, float]:
    """Nanoseconds for each of `count` cases."""
    expected = next(iter(contestants.values()))()
    for name, work in contestants.items():
        require_equal(name, work(), expected)
    return {name: s / count * 1e9 for name, s in best_cpu_seconds(contestants, rounds).items()}


def print_race(unit: str, times: Nanoseconds, baselines: list[str]) -> None:
    def row(name: str) -> list[str]:
        ratios = [[t[base] / t[name] for t in times.values()] for base in baselines]
        columns = [[t[name] for t in times.values()], *ratios]
        return [name, *(" / ".join(map(figure, column)) for column in columns)]

    header = [" / ".join(times), f"ns {unit}", *(f"times {base}" for base in baselines)]
    print_table(header, map(row, next(iter(times.values()))))


def expanding(peer: Peer | None, rounds: int) -> dict[str, float]:
    boards = workloads.mid_game(np.random.default_rng(0))

    def score(backend: str) -> np.ndarray:
        return puyo.expand(boards, "RG", rules=puyo.TSU, threads=1, backend=backend).score

    def packed_score(backend: str) -> np.ndarray:
        return puyo.expand(packed, "RG", packed=True, threads=1, backend=backend).score

    packed = puyo.pack(boards, rules=puyo.TSU)
    contestants: dict[str, Work] = {}
    if peer:
        contestants[peer.name] = functools.partial(PeerBoards(peer, boards).child_scores, 1, 2)
    for backend in dict.fromkeys([*puyodice.backends()[:2], "flood"]):
        contestants[f"`puyo.expand`, to uint8, {backend}"] = functools.partial(score, backend)
    for backend in puyodice.backends()[:2]:
        contestants[f"`puyo.expand`, packed, {backend}"] = functools.partial(packed_score, backend)
    contestants["C API, `field_expand`"] = functools.partial(Fields(boards).child_scores, 1, 2)
    return race(contestants, 22 * len(boards), rounds)


def rolling(rounds: int) -> dict[str, float]:
    games = workloads.games(np.random.default_rng(0))
    contestants: dict[str, Work] = {"plain C roller": lambda: plain_dice(*games)}
    for backend in dict.fromkeys([*puyodice.backends()[:2], "flood"]):
        played = dice.run(*games, backend=backend)
        require_equal(backend, np.where(played.rolled, played.tops, IGNORED), plain_dice(*games))
        name = f"`dice.run`, {backend.replace('flood', 'scalar')}"
        contestants[name] = functools.partial(dice.run, *games, threads=1, backend=backend)
    seconds = best_cpu_seconds(contestants, rounds)
    return {name: s / games[2].size * 1e9 for name, s in seconds.items()}


def enumerating(rounds: int) -> dict[str, float]:
    sample = workloads.small(np.random.default_rng(0))
    visit = functools.partial(fuzz.exhaust, width=4, height=4, colors=3, threads=1)
    seconds = best_cpu_seconds({"plain": lambda: plain_chains(sample), "exhaust": visit}, rounds)
    return {
        PLAIN: seconds["plain"] / len(sample) * 1e9,
        "`fuzz.exhaust`": seconds["exhaust"] / visit().cases * 1e9,
    }


def print_threads(workload: dict[str, np.ndarray], rounds: int) -> None:
    """Batches too large for the cache. The control shows what the machine can give two threads."""

    def measure(boards: np.ndarray, prepare: Callable[[np.ndarray], object]) -> list[float]:
        large = np.tile(boards, (64, 1, 1))
        run = functools.partial(puyo.chains, prepare(large))
        halves = [prepare(half) for half in np.split(large, 2)]
        with ThreadPoolExecutor(2) as pool:
            contestants = {
                "one": lambda: run(threads=1),
                "two": lambda: run(threads=2),
                "control": lambda: list(
                    pool.map(functools.partial(puyo.chains, threads=1), halves)
                ),
            }
            one, two, control = best_seconds(contestants, 5 * rounds).values()
        return [one / len(large) * 1e9, one / two, one / control]

    rows = []
    for form, prepare in [("packed", puyo.pack), ("uint8 array", np.asarray)]:
        times, *ratios = zip(*(measure(b, prepare) for b in workload.values()), strict=True)
        written = [" / ".join(f"{ratio:.2f}" for ratio in column) for column in ratios]
        rows.append([f"`puyo.chains({form})`", " / ".join(map(figure, times)), *written])
    header = ["ns a board", "two threads, times one", "two separate calls, times one"]
    print_table([f"{' / '.join(workload)}, 4,194,304 boards", *header], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="a shared library, as peer.py describes")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--chart", type=Path, help="write an SVG chart; needs Matplotlib")
    parser.add_argument("--only", nargs="+", choices=TABLES, default=TABLES, help="these tables")
    options = parser.parse_args()
    peer, rounds = Peer(options.peer) if options.peer else None, options.rounds

    boards = {
        name: make(np.random.default_rng(0)) for name, make in workloads.CHAIN_WORKLOADS.items()
    }
    chains = [puyo.chains(batch) for batch in boards.values()]
    print(machine())
    print("mean chains:", " / ".join(f"{counts.mean():.1f}" for counts in chains))
    print(f"checksum: {zlib.crc32(np.concatenate(chains).astype(np.uint8).tobytes()):08x}")

    if "chains" in options.only or options.chart:
        counts = {name: race(counting(b, peer), len(b), rounds) for name, b in boards.items()}
        print_race("a board", counts, [PLAIN, *([peer.name] if peer else [])])
    if "simulate" in options.only:
        scores = {name: race(scoring(b, peer), len(b), rounds) for name, b in boards.items()}
        baseline = peer.name if peer else "`puyo.simulate(uint8 array)`, flood"
        print_race("a board", scores, [baseline])
    if "expand" in options.only:
        children = {"mid-game": expanding(peer, 3 * rounds)}
        print_race("a child", children, [peer.name if peer else "`puyo.expand`, flood"])
    if "exhaust" in options.only:
        print_race("a board", {"4 x 4, 3 colours": enumerating(rounds)}, [PLAIN])
    if "dice" in options.only:
        print_race("a move", {"20 x 20 maps": rolling(3 * rounds)}, ["plain C roller"])
    if "threads" in options.only:
        print_threads(boards, rounds)
    if options.chart:
        from chart import draw

        draw(counts, PLAIN, options.chart)


if __name__ == "__main__":
    main()
