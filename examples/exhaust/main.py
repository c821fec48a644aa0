"""Tests chains.c on every board within 4 x 3 of two colours, at each column, on all cores.

For another size: main.py WIDTH HEIGHT COLORS
"""

import ctypes
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from puyodice import fuzz, puyo

with tempfile.TemporaryDirectory() as folder:
    source, built = Path(__file__).with_name("chains.c"), f"{folder}/chains.so"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", built], check=True)
    library = ctypes.CDLL(built)


def in_c(boards):
    """The boards are a copy, which may be changed. ctypes releases the GIL for the call."""
    chains = np.empty(len(boards), np.int32)
    library.count_chains(boards.ctypes, ctypes.c_size_t(len(boards)), chains.ctypes)
    return {"chains": chains, "boards": boards}


width, height, colors = map(int, sys.argv[1:] or (4, 3, 2))
size = {"width": width, "height": height, "colors": colors}
with ThreadPoolExecutor(os.cpu_count()) as pool:
    census = fuzz.exhaust(**size, rules=puyo.BOJ, engine=in_c, batch=True, executor=pool)
print(census.counterexample or f"{census.cases:,} boards agree")
sys.exit(not census.ok)
