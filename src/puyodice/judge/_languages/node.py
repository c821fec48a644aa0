"""Which JavaScript programs can start warm."""

import re
from collections.abc import Callable
from pathlib import Path

from puyodice.judge._process.command import Command, Run, WarmStart

# Every context has these, so the server cannot see them used, as it does the rest of Node.
_DISTURBED = re.compile(rb"\bimport\b|Atomics|WebAssembly|FinalizationRegistry|WeakRef")
# Old contexts are collected late.
_CASES_FOR_A_SERVER = 1000


def warm_start(run: Command, tool: str, build: Callable[[Command], Run]) -> WarmStart | None:
    assert run.folder
    *words, file = run.words
    if _DISTURBED.search((run.folder / file).read_bytes()):
        return None
    server = Path(__file__).with_name("node_server.cjs")
    return WarmStart(run._replace(words=[*words, str(server), file]), _CASES_FOR_A_SERVER)
