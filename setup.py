"""The compiled extensions. Everything else is in pyproject.toml."""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = Path("src/puyodice")
KERNELS = PACKAGE / "_kernels"
INCLUDE = PACKAGE / "include"

# Free-threaded Python has no stable ABI. The variable lets bench/ measure what abi3 costs.
LIMITED_API = not (sysconfig.get_config_var("Py_GIL_DISABLED") or os.getenv("PUYODICE_FULL_API"))

# No instruction-set flags: each back end asks for its own in its source, and is chosen at run time.
# Python's own -fwrapv keeps loops over int indices from being vectorised.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-fno-wrapv", "-fvisibility=hidden"]


def paths(*patterns: str) -> list[str]:
    return sorted(path.as_posix() for pattern in patterns for path in PACKAGE.glob(pattern))


def extension(source: str) -> Extension:
    name = Path(source).stem
    return Extension(
        f"puyodice._core.{name}",
        [source, *(paths("_kernels/*.c") if name == "engine" else [])],
        include_dirs=[KERNELS.as_posix(), INCLUDE.as_posix()],
        depends=paths("_kernels/*.h", "include/*.h"),
        extra_compile_args=FLAGS,
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if LIMITED_API else [],
        py_limited_api=LIMITED_API,
    )


setup(
    ext_modules=cythonize(
        [extension(source) for source in paths("_core/*.pyx")],
        build_dir="build/cython",
        include_path=["src"],
        compiler_directives={
            "language_level": 3,
            "always_allow_keywords": False,
            "auto_pickle": False,
            "binding": False,
            "boundscheck": False,
            "cdivision": True,
            "embedsignature": True,
            "embedsignature.format": "clinic",
            "freethreading_compatible": True,
            "wraparound": False,
        },
    ),
    options={
        "build_ext": {"parallel": os.cpu_count()},
        "bdist_wheel": {"py_limited_api": "cp311"} if LIMITED_API else {},
    },
)
