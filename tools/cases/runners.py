"""Running a program on thousands of cases without starting a process for each."""

import io
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

_PYTHON_SECONDS = 0.1


class Suite:
    """Inputs with their answers, in memory and in a file."""

    def __init__(self, path: Path, examples: Iterable[tuple[str, str]]) -> None:
        self.path, self.examples = path, list(examples)
        path.write_text("".join(f"{text}\0{answer}\0" for text, answer in self.examples))


FirstFailure = Callable[[Suite], int | None]
"""The number of the first case that fails, from 1."""


def python_program(source: str, _: Path) -> FirstFailure | None:
    """None if it does not compile."""
    try:
        code = compile(source, "solution", "exec")
    except SyntaxError:
        return None
    passed = set()

    def passes(text: str, answer: str) -> bool:
        lines, output = iter(text.splitlines()), io.StringIO()
        sys.stdin = io.StringIO(text)
        signal.setitimer(signal.ITIMER_VIRTUAL, _PYTHON_SECONDS)
        try:
            with redirect_stdout(output):
                exec(code, {"input": lambda: next(lines)})
        except Exception:
            return False
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return output.getvalue().split() == answer.split()

    def first_failure(suite: Suite) -> int | None:
        signal.signal(signal.SIGVTALRM, _time_out)
        with mock.patch("sys.stdin"):
            for number, (text, answer) in enumerate(suite.examples, 1):
                if text not in passed and not passes(text, answer):
                    return number
                passed.add(text)
        return None

    return first_failure


def _time_out(*_: object) -> None:
    raise TimeoutError


def c_program(source: str, folder: Path) -> FirstFailure | None:
    """None if it does not compile. It replaces the last program that was built in `folder`."""
    harness, program = folder / "many_cases.o", folder / "program"
    if not harness.exists():
        subprocess.run(
            ["cc", "-c", Path(__file__).with_name("many_cases.c"), "-o", harness], check=True
        )
    command = ["cc", "-w", "-pipe", "-Dmain=solve", harness, "-xc", "-", "-o", program]
    if subprocess.run(command, input=source.encode(), capture_output=True).returncode:
        return None

    def first_failure(suite: Suite) -> int | None:
        passed = len(subprocess.run([program, suite.path], capture_output=True).stdout)
        return passed + 1 if passed < len(suite.examples) else None

    return first_failure


PROGRAMS = {".py": python_program, ".c": c_program}
