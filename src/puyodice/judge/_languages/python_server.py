"""A script that runs a Python program once for each request, in a fork that has seen no other.

Its arguments are the program, the modules to import ahead, and the two pipes of `_run/warm.py`.
"""

import builtins
import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import TextIO

assert sys.platform != "win32"  # Type checkers skip the rest on other systems.


def serve(file: str, imports: list[str], requests: int, replies: int) -> None:
    # pathlib would make every fork larger.
    path = f"{os.getcwd()}/{file}"  # noqa: PTH109
    with open(path, "rb") as source:  # noqa: PTH123
        code = compile(source.read(), path, "exec")
    for name in imports:
        __import__(name)
    main = sys.modules["__main__"] = type(sys)("__main__")
    names = vars(main)
    names.update(__file__=path, __cached__=None, __builtins__=builtins, __annotations__={})
    sys.argv[:] = [file]
    gc.freeze()

    failed = False
    while os.write(replies, bytes([failed])) and os.read(requests, 1):
        if child := os.fork():
            failed = os.waitpid(child, 0)[1] != 0
            continue
        failed = True
        try:
            os.close(requests)
            os.close(replies)
            failed = fails(code, names)
        finally:
            os._exit(failed)


def fails(code: "CodeType", names: dict[str, object]) -> bool:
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
    flush(sys.stdout)
    names.clear()
    gc.collect()
    flush(sys.__stdout__)
    flush(sys.stderr)
    return failed


def flush(stream: "TextIO | None") -> None:
    if stream is not None and not stream.closed:
        stream.flush()


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2:-2], int(sys.argv[-2]), int(sys.argv[-1]))
