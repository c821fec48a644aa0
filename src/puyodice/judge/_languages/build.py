"""From a source file or a command to something that can be run."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from puyodice._base.errors import InputError, brief
from puyodice.judge._languages.java import java_names
from puyodice.judge._run.process import Command

Submission = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_MAX_SOURCE_BYTES = 4 << 20
_JUDGE_OPTIONS = ("-O2", "-DONLINE_JUDGE", "-DBOJ")
_UTF8_LOCALE = {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}
# Start-up is nearly all of a run.
_QUICK_JVM = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")


class Program(NamedTuple):
    run: Command
    build: Command | None = None
    copy: Path | None = None
    """Where the source was copied to, under a name that is safe for any tool."""
    name: str = ""

    def as_written(self, message: str) -> str:
        """`message` about the user's file instead of its copy."""
        if self.copy is None:
            return message
        places = (self.copy.resolve(), self.copy, self.copy.name)
        return re.sub(
            "|".join(re.escape(str(path)) for path in places), lambda _: self.name, message
        )


def prepare(solution: Submission, flags: Sequence[str], folder: Path) -> Program:
    """A path is a source file, to be built in `folder`. A list is a command."""
    flags = _words("flags", flags)
    if not isinstance(solution, str | os.PathLike):
        return _command(_words("a command", solution), flags)
    path = Path(solution)
    language = _language(path)
    if language is None:
        raise InputError(
            f"{path.name or str(path)!r} is not Python, C, C++ or Java source "
            f"({' '.join(_LANGUAGES)}); run any other program as a command, after --"
        )
    return language(path, flags, folder)._replace(name=path.name)


def names_source(word: str) -> bool:
    """Whether a command of this one word can only be meant as a source file."""
    return _language(Path(word)) is not None and shutil.which(word) is None


def _words(what: str, words: Sequence[str | os.PathLike[str]]) -> list[str]:
    if isinstance(words, list | tuple) and all(isinstance(w, str | os.PathLike) for w in words):
        return [os.fspath(word) for word in words]
    raise InputError(f"{what} must be a list of strings, not {brief(words)}")


def _command(words: list[str], flags: list[str]) -> Program:
    if not words:
        raise InputError("the command is empty")
    if flags:
        raise InputError("flags are for a source file; a command takes its own")
    executable = shutil.which(words[0])
    if executable is None:
        raise InputError(f"cannot run {words[0]!r}: no such program, or it is not executable")
    return Program(Command([executable, *words[1:]]))


def _python(path: Path, flags: list[str], folder: Path) -> Program:
    copy = _write(folder / "solution.py", _read(path))
    python = [sys.executable, "-I", "-X", "utf8", *flags]
    return Program(
        Command([*python, copy.name], folder),
        Command([*python, "-m", "py_compile", copy.name], folder),
        copy,
    )


def _c(path: Path, flags: list[str], folder: Path) -> Program:
    compiler = [_find("C", "gcc", "clang", "cc"), "-std=gnu11"]
    return _native(compiler, path, [*flags, "-lm"], folder / "solution.c")


def _cpp(path: Path, flags: list[str], folder: Path) -> Program:
    compiler = [_find("C++", "g++", "clang++", "c++"), "-std=gnu++17"]
    return _native(compiler, path, flags, folder / "solution.cpp")


def _native(compiler: list[str], path: Path, flags: list[str], copy: Path) -> Program:
    _write(copy, _read(path))
    binary = copy.with_suffix(".exe" if sys.platform == "win32" else "")
    headers = ["-iquote", str(path.absolute().parent)]
    words = [*compiler, *_JUDGE_OPTIONS, *headers, copy.name, "-o", binary.name, *flags]
    return Program(
        Command([str(binary)], copy.parent),
        Command(words, copy.parent, {"TMPDIR": str(copy.parent)}),
        copy,
    )


def _java(path: Path, flags: list[str], folder: Path) -> Program:
    javac = _find("Java", "javac")
    # The JVM beside the compiler can load what it makes; an older one on PATH might not.
    java = shutil.which("java", path=Path(javac).resolve().parent) or _find("Java", "java")
    source = _read(path)
    names = java_names(source)
    copy = _write(folder / names.file, source)
    jvm = [*_QUICK_JVM, "-Dfile.encoding=UTF-8"]
    compiler = [javac, *(f"-J{option}" for option in jvm), "-encoding", "UTF-8"]
    return Program(
        Command(
            [java, *jvm, "-Xss16m", "-Xmx512m", "-cp", ".", names.main_class], folder, _UTF8_LOCALE
        ),
        Command([*compiler, "-cp", ".", "-d", ".", *flags, copy.name], folder, _UTF8_LOCALE),
        copy,
    )


_Language = Callable[[Path, list[str], Path], Program]
_LANGUAGES: dict[str, _Language] = {
    ".py": _python,
    ".c": _c,
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++"), _cpp),
    ".java": _java,
}


def _language(path: Path) -> _Language | None:
    _, dot, suffix = path.name.rpartition(".")
    return _LANGUAGES.get(dot + suffix.lower())


def _find(language: str, *tools: str) -> str:
    for tool in tools:
        if found := shutil.which(tool):
            return str(Path(found).absolute())
    raise InputError(f"{language} source needs {' or '.join(tools)}, which is not on PATH")


def _read(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(_MAX_SOURCE_BYTES + 1)
    if len(content) > _MAX_SOURCE_BYTES:
        raise InputError(f"{path.name!r} is larger than {_MAX_SOURCE_BYTES >> 20} MiB")
    return re.sub(r"[^\0-\x7f]+", _spelled, content.decode("utf-8-sig", "surrogateescape"))


def _spelled(word: re.Match[str]) -> str:
    """What is not UTF-8 is spelt in hex, which every compiler takes even in a class name."""
    if re.search(r"[\udc80-\udcff]", word[0]):
        return "x" + word[0].encode(errors="surrogateescape").hex()
    return word[0]


def _write(copy: Path, source: str) -> Path:
    copy.write_bytes(source.encode())
    return copy
