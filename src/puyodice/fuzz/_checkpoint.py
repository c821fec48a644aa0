"""The progress of an exhaustive run, and the file that keeps it."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from puyodice._base.errors import InputError, brief
from puyodice._base.files import write_atomically
from puyodice._problems.spaces import Tally

FORMAT = "puyodice exhaust checkpoint"
SAMPLE_FORMAT = "puyodice sample checkpoint"  # Its units are others, which no release may mistake.
VERSION = 1
_SIZE_LIMIT = 1 << 26


class Checkpoint(NamedTuple):
    """Every unit of work below `done` is in the tally, and no other."""

    done: int
    tally: Tally

    def extended(self, done: int, more: Tally) -> "Checkpoint":
        tally = dict(self.tally)
        for value, (count, witness) in more.items():
            before, first = tally.get(value, (0, witness))
            tally[value] = before + count, first
        return Checkpoint(done, tally)


def _digest(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def save(path: Path, parameters: dict[str, object], progress: Checkpoint) -> None:
    content = {
        "format": SAMPLE_FORMAT if "sample" in parameters else FORMAT,
        "version": VERSION,
        "parameters": parameters,
        "done": progress.done,
        "tally": [[value, *entry] for value, entry in sorted(progress.tally.items())],
    }
    write_atomically(path, json.dumps({**content, "sha256": _digest(content)}, indent=1) + "\n")


def load(path: Path, parameters: dict[str, object]) -> Checkpoint:
    """A missing or empty file is a fresh start. Any other that does not fit is left untouched."""
    try:
        with path.open("rb") as file:
            data = file.read(_SIZE_LIMIT)
    except FileNotFoundError:
        data = b""
    if not data:
        return Checkpoint(0, {})
    try:
        content = json.loads(data)
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") not in (FORMAT, SAMPLE_FORMAT):
        raise InputError(f"{path} is not a checkpoint")
    if content.get("version") != VERSION:
        version = brief(content.get("version"))
        raise InputError(f"{path} is a checkpoint of version {version}: it needs a newer puyodice")
    if content.pop("sha256", None) != _digest(content):
        raise InputError(f"{path} is a damaged checkpoint")
    for name in parameters | content["parameters"]:
        if (saved := content["parameters"].get(name)) != (value := parameters.get(name)):
            raise InputError(
                f"{path} is the checkpoint of another run: "
                f"its {name} is {brief(saved)}, not {brief(value)}"
            )
    return Checkpoint(
        content["done"], {value: (count, case) for value, count, case in content["tally"]}
    )
