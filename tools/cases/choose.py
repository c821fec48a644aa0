"""Choose the strongest cases from millions, and compare them with those that the package has.

    python tools/cases/choose.py [--write]

It needs `cc`. All of its arithmetic is on integers, so every machine chooses the same.
"""

import argparse
import ctypes
import functools
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

import puyodice
from puyodice import capi, dice, puyo
from puyodice.dice.internal import games_by_shape
from puyodice.judge._problems.problem import POOL_SEED

Pool = Iterator[tuple[np.ndarray, np.ndarray]]
"""Case numbers, and for each a bit for every deviation that changes its answer."""

_BOARDS, _GAMES, _AT_ONCE = 1 << 24, 1 << 21, 1 << 17
_LONG_CHAIN = 5
_FINALISTS = 10_000


@functools.cache
def _library(source: str) -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        built, path = f"{folder}/library.so", Path(__file__).with_name(source)
        flags = ["-O2", "-march=native", "-shared", "-fPIC", f"-I{puyodice.get_include()}"]
        subprocess.run(["cc", *flags, path, "-o", built], check=True)
        return ctypes.CDLL(built)


def _no_bits(library: ctypes.CDLL, count: int) -> np.ndarray:
    return np.zeros((count, (ctypes.c_int.in_dll(library, "deviations").value + 7) // 8), np.uint8)


def exposed_by_boards(boards: np.ndarray) -> np.ndarray:
    library = _library("puyo_deviations.c")
    api, bits = ctypes.c_void_p(capi.address()), _no_bits(library, len(boards))
    library.find_exposed(api, boards.ctypes, ctypes.c_size_t(len(boards)), bits.ctypes)
    return bits


def exposed_by_games(grids: np.ndarray, starts: np.ndarray, moves: np.ndarray) -> np.ndarray:
    library = _library("dice_deviations.c")
    (count, rows, columns), bits = grids.shape, _no_bits(library, len(grids))
    maps = grids.ctypes, ctypes.c_size_t(count), rows, columns
    library.find_exposed(*maps, starts.ctypes, moves.ctypes, moves.shape[1], bits.ctypes)
    return bits


def boards() -> Pool:
    """Those with a long chain. Two colours make the largest groups, in shorter chains."""
    for start in range(0, _BOARDS, _AT_ONCE):
        cells = puyo.random_boards(_AT_ONCE, seed=POOL_SEED, start=start, threads=1)
        chains = puyo.chains(cells, threads=1)
        kept = chains >= _LONG_CHAIN
        kept[::16] |= (chains[::16] >= 3) & (cells[::16].max(axis=(1, 2)) == 2)
        kept[::1024] = True
        yield start + np.flatnonzero(kept), exposed_by_boards(cells[kept])


def games() -> Pool:
    """For each size of map, the sixteenth whose top face changes most often."""
    for start in range(0, _GAMES, _AT_ONCE):
        for numbers, batch in games_by_shape(POOL_SEED, start, _AT_ONCE):
            tops = dice.run(*batch, threads=1).tops
            changes = np.count_nonzero(tops[:, 1:] != tops[:, :-1], axis=1)
            kept = np.argsort(-changes, kind="stable")[: len(changes) // 16]
            yield numbers[kept].astype(np.int64), exposed_by_games(*(part[kept] for part in batch))


def finalists(pool: Pool) -> tuple[np.ndarray, np.ndarray]:
    """The cases that expose the most, where a deviation counts for more the fewer expose it."""
    numbers, bits = map(np.concatenate, zip(*pool, strict=True))
    parts = np.array_split(bits, len(bits) // 1000 + 1)
    exposing = sum(np.unpackbits(part, axis=1).sum(axis=0, dtype=np.int64) for part in parts)
    weights = (1 << 30) // np.maximum(exposing, 1)
    worth = np.concatenate([np.einsum("ij,j", np.unpackbits(p, axis=1), weights) for p in parts])
    kept = np.lexsort((numbers, -worth))[:_FINALISTS]
    print(f"{len(bits):,} cases expose {np.count_nonzero(exposing):,} deviations", file=sys.stderr)
    return numbers[kept], bits[kept]


def strongest(numbers: np.ndarray, bits: np.ndarray, count: int) -> list[int]:
    """Each adds the most to those before it: a deviation counts for less each time it shows."""
    order = np.argsort(numbers)
    exposes = np.ascontiguousarray(np.unpackbits(bits[order], axis=1).T)
    shown = np.zeros(len(exposes), np.int64)
    gains = np.einsum("ij,i", exposes, _weight(shown))
    chosen = []
    for _ in range(count):
        best = gains.argmax()
        chosen.append(int(numbers[order[best]]))
        again = np.flatnonzero(exposes[:, best])
        lost = _weight(shown[again]) - _weight(shown[again] + 1)
        gains -= np.einsum("ij,i", exposes[again[lost > 0]], lost[lost > 0])
        gains[best] = -1
        shown[again] += 1
    return chosen


def _weight(shown: np.ndarray) -> np.ndarray:
    return (1 << 16) // (1 + shown) ** 3


def module_text(numbers: Iterable[int]) -> str:
    lines = textwrap.fill(" ".join(map(str, numbers)), 100)
    return (
        '"""The numbers of the strongest random cases. `tools/cases/choose.py` writes this."""\n\n'
        f'NUMBERS = """\\\n{lines}\n"""\n'
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--write", action="store_true", help="replace the package's choice")
    write, status = parser.parse_args().write, 0
    for name, pool, count in (("puyo", boards, 700), ("dice", games, 100)):
        path = Path(puyodice.__file__).parent / "judge" / "_problems" / name / "chosen.py"
        text = module_text(strongest(*finalists(pool()), count))
        if write:
            path.write_text(text)
        status |= (differs := path.read_text() != text)
        print(f"{name}: the choice {'differs from' if differs else 'is'} the package's")
    return status


if __name__ == "__main__":
    sys.exit(main())
