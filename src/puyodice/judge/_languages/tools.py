"""Finding a compiler."""

import shutil
from pathlib import Path

from puyodice._base.errors import InputError


def find_tool(language: str, *tools: str) -> str:
    for tool in tools:
        if found := shutil.which(tool):
            return str(Path(found).absolute())
    raise InputError(f"{language} source needs {' or '.join(tools)}, which is not on PATH")
