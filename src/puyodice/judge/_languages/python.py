"""What is particular to Python: its coding line, and which programs can start warm."""

import ast
import re
import warnings
from collections.abc import Callable
from pathlib import Path

from puyodice.judge._run.process import Command, Run, WarmStart

_CODING_LINE = re.compile(
    r"\A((?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*)[-\w.]+",
    re.ASCII,
)

# Importing these does nothing that a program could notice, and they leave nothing to do at exit.
_QUIET_MODULES = re.compile(
    "__future__|abc|array|bisect|builtins|cmath|collections|contextlib|copy|dataclasses|datetime"
    "|decimal|enum|fractions|functools|heapq|io|itertools|json|math|numbers|operator|os|pathlib"
    "|platform|pprint|queue|random|re|statistics|string|sys|time|types|typing"
)
# They reach other processes, other modules, or the interpreter's start and end.
_DISTURBED_NAMES = re.compile(
    r"fork\w*|system|popen|\w*spawn\w*|exec(?:[lv]\w*)?|getppid|kill\w*|register_at_fork"
    r"|__import__|__del__|modules|_getframe|orig_argv|__loader__|__spec__"
)
# Each server has its own hashes of strings, and so its own order in a set of them.
_CASES_FOR_A_SERVER = 100


def declaring_utf8(text: str) -> str:
    """The copy is in UTF-8, whatever the original was."""
    return _CODING_LINE.sub(r"\1utf-8", text)


def warm_start(run: Command, build: Callable[[Command], Run]) -> WarmStart | None:
    assert run.folder
    *python, file = run.words
    path = run.folder / file
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError, RecursionError):
        return None
    if any(map(_is_disturbed, ast.walk(tree))):
        return None
    imports = [module for statement in tree.body for module in _imported(statement)]
    server = Path(__file__).with_name("python_server.py")
    words = [*python, str(server), file, *imports]
    return WarmStart(run._replace(words=words), _CASES_FOR_A_SERVER)


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return ["." * node.level + (node.module or "")] if isinstance(node, ast.ImportFrom) else []


def _is_disturbed(node: ast.AST) -> bool:
    match node:
        case (
            ast.Name(id=name)
            | ast.Attribute(attr=name)
            | ast.alias(name=name)
            | ast.FunctionDef(name=name)
        ):
            return bool(_DISTURBED_NAMES.fullmatch(name))
    return not all(_QUIET_MODULES.fullmatch(module.partition(".")[0]) for module in _imported(node))
