"""A script that runs a Python program once for each request, each time with fresh state.

Its arguments are the program, "fork" or "reset", the modules to import ahead, and the two pipes of
`_process/warm.py`. It imports little, because every module makes a fork slower.
"""

import builtins
import gc
import os
import sys
from io import TextIOWrapper
from types import CodeType, ModuleType

assert sys.platform != "win32"  # Type checkers skip the rest on other systems.


def serve(file: str, way: str, imports: list[str], requests: int, replies: int) -> None:
    path = f"{os.getcwd()}/{file}"  # noqa: PTH109
    with open(path, "rb") as source:  # noqa: PTH123
        code = compile(source.read(), path, "exec")
    for name in imports:
        __import__(name)
    sys.argv[:] = [file]
    gc.freeze()
    fails = fails_in_a_fork if way == "fork" else fails_and_resets
    failed = False
    while os.write(replies, bytes([failed])) and os.read(requests, 1):
        failed = fails(code)


def fails_in_a_fork(code: CodeType) -> bool:
    if child := os.fork():
        return os.waitpid(child, 0)[1] != 0
    failed = True
    try:
        failed = fails_as_main(code)
    finally:
        os._exit(failed)


def fails_and_resets(code: CodeType) -> bool:
    """For a program that can change nothing but its own names, its streams and this limit."""
    depth = sys.getrecursionlimit()
    sys.stdin, sys.stdout, sys.stderr = stream(0, "rb"), stream(1, "wb"), stream(2, "wb")
    try:
        return fails_as_main(code)
    finally:
        sys.setrecursionlimit(depth)


def stream(number: int, mode: str) -> TextIOWrapper:
    errors = "backslashreplace" if number == 2 else "surrogateescape"
    return TextIOWrapper(open(number, mode, closefd=False), "utf-8", errors)


def fails_as_main(code: CodeType) -> bool:
    main = sys.modules["__main__"] = ModuleType("__main__")
    names = vars(main)
    names.update(__file__=code.co_filename, __builtins__=builtins, __annotations__={})
    streams = [sys.stdout, sys.stderr]
    failed = False
    try:
        exec(code, names)
    except SystemExit as end:
        failed = not (end.code is None or (isinstance(end.code, int) and end.code == 0))
    except BaseException as error:
        failed = True
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
    # The interpreter's own exit takes longer than a case. This is what shows of it.
    flush()
    names.clear()
    gc.collect()
    flush()
    sys.stdout, sys.stderr = streams
    flush()
    return failed


def flush() -> None:
    for output in sys.stdout, sys.stderr:
        if output is not None and not output.closed:
            output.flush()


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2], sys.argv[3:-2], int(sys.argv[-2]), int(sys.argv[-1]))
