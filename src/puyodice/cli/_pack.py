"""Inputs with their answers, for use with other testers."""

from pathlib import Path

from puyodice._base.files import write_atomically


def write_test(folder: Path, name: str, text: str, answer: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # Testers pass any program on an input that has no answer, so the answer comes first.
    write_atomically(folder / f"{name}.out", answer)
    write_atomically(folder / f"{name}.in", text)
