"""windows_kernel.py KERNEL FOLDER: compile it for each back end, by setup.py's code for Windows.

It runs in the project's folder, on Linux, with stand-ins for `cl.exe` and `clang-cl` on the path.
"""

import os
import sys
from pathlib import Path

from setuptools import Distribution
from setuptools._distutils.compilers.C.msvc import Compiler

sys.path.insert(0, "")
import setup

kernel, folder = sys.argv[1:]
os.environ["DISTUTILS_USE_SDK"] = "1"  # Take the tools from the path, not from Visual Studio.
build = setup.BuildOnAllCores(Distribution())
build.build_temp, build.plat_name, build.compiler = folder, "win-amd64", Compiler()
build.compiler.initialize(build.plat_name)
module = setup.extension("src/puyodice/_core/puyo/engine.pyx")
for backend in setup.BACKENDS:
    compiled = Path(build.compile_kernel(module, kernel, backend))
    compiled.rename(Path(folder, f"{backend}-{compiled.stem}.o"))
