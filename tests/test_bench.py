"""The manual's figures are those in bench/results. No test here times anything."""

import runpy
from pathlib import Path

import pytest

pages = runpy.run_path(str(Path(__file__).parents[1] / "bench" / "pages.py"))
GENERATED = pages["up_to_date"]()


@pytest.mark.parametrize("path", GENERATED, ids=lambda path: path.name)
def test_the_figures_are_up_to_date(path):
    assert path.read_text(encoding="utf-8") == GENERATED[path], "run bench/pages.py"


def test_each_result_stands_once():
    files = map(pages["read"], pages["RESULTS"].glob("*.json"))
    measured = {name for file in files for name in file["results"]}
    page = GENERATED[pages["ROOT"] / "docs" / "performance.md"]
    places = [name for _, name, _ in pages["PLACE"].findall(page)]
    assert {name: places.count(name) for name in measured} == dict.fromkeys(measured, 1)
