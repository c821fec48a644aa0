"""What is particular to Python: its coding line, its imports, the warm start and the watcher."""

import ast
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from puyodice._base.language import Message
from puyodice.judge._languages.watcher import Watcher
from puyodice.judge._process.command import Command, Run, WarmStart

_CODING_LINE = re.compile(
    r"\A((?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*)[-\w.]+",
    re.ASCII,
)

# A program that keeps to these, and to its own attributes, leaves the interpreter as it was.
_STATELESS_MODULES = re.compile(
    "__future__|array|bisect|collections|copy|dataclasses|enum|functools|heapq|itertools|math"
    "|operator|pprint|queue|re|string|sys|time|typing"
)
_STATELESS_IN_SYS = re.compile("stdin|stdout|stderr|exit|maxsize|[gs]etrecursionlimit")
_STATEFUL_NAMES = re.compile(
    r"open|eval|globals|locals|vars|[gs]etattr|delattr|detach|raw"
    r"|__(?!(?:name|init|eq|lt|hash|repr|str)__)\w+__"
)
# These can be changed, but leave nothing to do at exit, so a fork is as good as a new process.
_FORKABLE_MODULES = re.compile(
    f"{_STATELESS_MODULES.pattern}|abc|builtins|contextlib|datetime|decimal|fractions|io|json|os"
    "|pathlib|platform|random|statistics|types"
)
# They reach other processes, other modules, or the interpreter's start and end.
_UNFORKABLE_NAMES = re.compile(
    r"fork\w*|system|popen|\w*spawn\w*|exec(?:[lv]\w*)?|getppid|kill(?:pg)?|register_at_fork"
    r"|__import__|__del__|modules|_getframe|orig_argv|__loader__|__spec__"
)
# Each server has its own hashes of strings, and so its own order in a set of them.
_CASES_FOR_A_SERVER = 100


def declaring_utf8(text: str) -> str:
    """The copy is in UTF-8, whatever the original was."""
    return _CODING_LINE.sub(r"\1utf-8", text)


def refusals(source: str, home: Path) -> Iterator[str]:
    """An import under an `if` or a `try` may never be needed, and is let pass."""
    nodes: list[ast.AST] = [tree] if (tree := _parsed(source)) else []
    for node in nodes:
        if not isinstance(node, ast.If | ast.Try | ast.expr):
            nodes += ast.iter_child_nodes(node)
    packages = (module.partition(".")[0] for node in nodes for module in _imported(node))
    for package in dict.fromkeys(packages):
        if package and package not in sys.stdlib_module_names:
            yield Message(
                "The judge would refuse it: {name} is not in the standard library.", name=package
            )


def _loops(source: str) -> Iterator[range]:
    for node in ast.walk(tree) if (tree := _parsed(source)) else ():
        if isinstance(node, ast.For | ast.While):
            yield range(node.lineno, (node.end_lineno or node.lineno) + 1)


WATCHER = Watcher(
    "python_watcher.py",
    [],
    _loops,
    lambda run: run._replace(words=[*run.words[:-1], "python_watcher.py", run.words[-1]]),
)


def _parsed(source: str | bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return None


def warm_start(run: Command, tool: str, build: Callable[[Command], Run]) -> WarmStart | None:
    assert run.folder
    *python, file = run.words
    tree = _parsed((run.folder / file).read_bytes())
    if not tree or not (way := way_to_start(tree)):
        return None
    imports = [module for statement in tree.body for module in _imported(statement)]
    server = Path(__file__).with_name("python_server.py")
    words = [*python, str(server), file, way, *imports]
    return WarmStart(run._replace(words=words), _CASES_FOR_A_SERVER)


def way_to_start(tree: ast.Module) -> str | None:
    """How python_server.py can give the program fresh state, if it can."""
    nodes = list(ast.walk(tree))
    modules = {module.partition(".")[0] for node in nodes for module in _imported(node)}
    names = {name for node in nodes if (name := _name(node))}
    if not all(map(_FORKABLE_MODULES.fullmatch, modules)):
        return None
    if any(map(_UNFORKABLE_NAMES.fullmatch, names)):
        return None
    is_stateless = (
        all(map(_STATELESS_MODULES.fullmatch, modules))
        and not any(map(_STATEFUL_NAMES.fullmatch, names))
        and not any(map(_may_leave_state, nodes))
    )
    return "reset" if is_stateless else "fork"


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return ["." * node.level + (node.module or "")] if isinstance(node, ast.ImportFrom) else []


def _name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.alias(name=name) | ast.FunctionDef(name=name):
            return name
    return None


def _may_leave_state(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(value=ast.Name(id="self")):
            return False
        case ast.Attribute(ctx=ast.Store() | ast.Del()):
            return True
        case ast.Attribute(value=ast.Name(id="sys"), attr=name):
            return not _STATELESS_IN_SYS.fullmatch(name)
        case ast.Attribute():
            return node.attr.startswith("_") and node.attr != "__init__"
        case ast.ImportFrom(module="sys"):
            return not all(_STATELESS_IN_SYS.fullmatch(alias.name) for alias in node.names)
        case ast.alias(name="sys", asname=str()):
            return True
    # `sys` itself is only ever followed by a dot.
    return any(
        isinstance(child, ast.Name) and child.id == "sys" for child in ast.iter_child_nodes(node)
    )
