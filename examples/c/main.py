"""Builds search.c as a shared library, and hands it the table of functions."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import puyodice
from puyodice import capi, puyo

with tempfile.TemporaryDirectory() as folder:
    source, built = Path(__file__).with_name("search.c"), f"{folder}/search.so"
    flags = ["-O2", "-shared", "-fPIC", f"-I{puyodice.get_include()}"]
    subprocess.run(["cc", *flags, source, "-o", built], check=True)
    library = ctypes.CDLL(built)

cells = np.asarray(puyo.Board.parse(".YG...\nRRYG..\nRYYGG.", rules=puyo.TSU))
queue = bytes(puyo.TSU.colors.index(color) + 1 for color in "YYBRRYYY")
print(library.longest_chain(ctypes.c_void_p(capi.address()), cells.ctypes, queue, len(queue) // 2))
