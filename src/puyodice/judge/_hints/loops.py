"""A Python loop that overwrites the variable of a loop round it."""

import ast
from collections.abc import Iterator

from puyodice._base.language import Message
from puyodice.judge._report import Hint
from puyodice.judge._runner import Runner
from puyodice.judge._trial import Trial, failed

_MOST_LOOPS = 3
_MOST_CASES = 20


def reused_variable(runner: Runner, failure: Trial) -> Iterator[Hint]:
    """Such loops are common and mostly harmless, so one is named only if renaming mends it."""
    if runner.program.language != "Python" or not runner.program.text:
        return
    source = runner.program.text
    failures = [failure.case, *(trial.case for trial in runner.so_far() if failed(trial))]
    cases = list(dict.fromkeys(failures))[:_MOST_CASES]
    for index in range(min(len(list(_reuses(ast.parse(source)))), _MOST_LOOPS)):
        tree = ast.parse(source)
        loop, names = list(_reuses(tree))[index]
        inside = (node for part in (loop.target, *loop.body) for node in ast.walk(part))
        for node in inside:
            if isinstance(node, ast.Name) and node.id in names:
                node.id += "_of_the_inner_loop"
        with runner.beside(runner.program.variant(text=ast.unparse(tree))) as renamed:
            mended = renamed.compile().succeeded and not any(
                map(failed, renamed.experiment(cases, failures=1))
            )
        if mended:
            text = Message(
                "The loop on line {line} overwrites {names}, which a loop round it still needs. "
                "With another name there, the failing inputs that were tried again all passed.",
                line=loop.lineno,
                names=", ".join(sorted(names)),
            )
            yield Hint(name="loop-variable", text=text, source_line=loop.lineno)
            return


def _reuses(
    node: ast.AST, taken: frozenset[str] = frozenset()
) -> Iterator[tuple[ast.For, frozenset[str]]]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        taken = frozenset()
    if isinstance(node, ast.For):
        names = {name.id for name in ast.walk(node.target) if isinstance(name, ast.Name)} - {"_"}
        if reused := taken & names:
            yield node, reused
        taken |= names
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _reuses(child, taken)
