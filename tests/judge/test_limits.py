"""The judge's limits and refusals, and failures that do not repeat: no AC is lost, or silent."""

import pytest
from judge.living import linux_only, posix_only
from judge.running import needs, program_of
from judge.wrong_programs import RIGHT

from puyodice import judge
from puyodice._problems import problem_named
from puyodice._problems.judging import Limits
from puyodice.judge._languages.build import prepare
from puyodice.judge._languages.table import BY_SUFFIX, Allowance
from puyodice.judge._process import process, warm

EMPTY = "......\n" * 12


@pytest.mark.parametrize(
    ("suffix", "puyo", "dice"),
    [
        (".cpp", (1, 256), (2, 512)),
        (".java", (3, 528), (5, 1040)),
        (".kt", (3, 528), (5, 1040)),
        (".py", (5, 544), (8, 1056)),
        (".js", (5, 512), (8, 1024)),
    ],
)
def test_the_judges_limits(suffix, puyo, dice):
    stated = [problem_named(name).judging().limits for name in ("puyo", "dice")]
    assert list(map(BY_SUFFIX[suffix].allowance.of, stated)) == [puyo, dice]


def test_memory_is_the_looser_of_the_two(tmp_path):
    (path := tmp_path / "a.py").touch()
    assert prepare(path, [], tmp_path, Limits(1, 256)).run.memory is None
    assert prepare(path, [], tmp_path, Limits(2, 512)).variant().run.memory == 1056 << 20


@pytest.mark.parametrize(
    ("name", "needed", "limit", "verdict", "said"),
    [
        ("a.py", 4, None, "AC", ""),
        ("a.py", 6, None, "TLE", "it was still running after 5 s"),
        ("a.py", 4, 2, "TLE", "it was still running after 2 s"),
        ("a.py", 6, 9, "AC", "One case took 6.00 s here, and the judge allows 5 s."),
        pytest.param(
            *("a.c", 1.5, None, "AC", "One case took 1.50 s here, and the judge allows 1 s."),
            marks=needs("gcc"),
        ),
    ],
)
def test_time_is_the_looser_of_the_two_unless_it_is_given(
    tmp_path, monkeypatch, name, needed, limit, verdict, said
):
    real = process.run

    def run(command, text, *, seconds, cancelled):
        outcome = real(command, text, seconds=60, cancelled=cancelled)
        return outcome._replace(seconds=needed, exceeded="time" if needed > seconds else None)

    monkeypatch.setattr(process, "run", run)
    monkeypatch.setattr("puyodice.judge._stages.investigate", lambda *_: ())
    (tmp_path / name).write_text("print(0)" if name == "a.py" else 'int main() { puts("0"); }')
    flags = [] if name == "a.py" else ["-include", "stdio.h"]
    report = judge.check("puyo", tmp_path / name, input=EMPTY, time_limit=limit, flags=flags)
    assert report.verdict == verdict
    assert ("".join(report.warnings) if report.ok else report.message) == said


@linux_only
def test_more_memory_than_the_judge_allows_is_a_warning(tmp_path, monkeypatch):
    monkeypatch.setitem(
        BY_SUFFIX, ".py", BY_SUFFIX[".py"]._replace(allowance=Allowance(60, 0, 0, 40))
    )
    (tmp_path / "a.py").write_text("import time; x = b'x' * (60 << 20); time.sleep(0.3); print(0)")
    report = judge.check("puyo", tmp_path / "a.py", input=EMPTY)
    assert report.ok
    assert report.warnings[0].endswith("of memory here, and the judge allows 40 MB.")


def test_numpy_runs_with_a_warning(tmp_path):
    (tmp_path / "a.py").write_text("import numpy as np\nprint(np.int8(0))")
    report = judge.check("puyo", tmp_path / "a.py", input=EMPTY, time_limit=60)
    assert report.ok
    assert "The judge would refuse it: numpy is not in the standard library." in report.warnings


MAIN = "{ public static void main(String[] a) {} }"


@pytest.mark.parametrize(
    ("suffix", "source", "causes"),
    [
        (".py", "import sys\ndef f():\n from numpy.linalg import det", ["numpy"]),
        (".py", "try:\n import numpy\nexcept ImportError: pass\n# import scipy", []),
        (".java", f"package week.one;\npublic class Main {MAIN}", ["package week.one;"]),
        (".java", f"package a; class Puyo {MAIN}", ["package a;", "Puyo"]),
        (".java", f"public class Cell {{}} class Main {MAIN}", ["Cell"]),
        (".java", f"// package a;\nclass Cell {{}} class Main {MAIN}", []),
        (".cpp", '#if A\n#endif\r\n # include "mine.h"\n#include "stdio.h"', ["mine.h"]),
        (".c", '#ifdef LOCAL\n#include "mine.h"\n#endif\n/*\n#include "mine.h"\n*/', []),
    ],
)
def test_what_the_judge_would_refuse(tmp_path, suffix, source, causes):
    (tmp_path / "mine.h").touch()
    refusals = list(BY_SUFFIX[suffix].refusals(source, tmp_path))
    assert len(refusals) == len(causes)
    assert all(cause in refusal for cause, refusal in zip(causes, refusals, strict=True))


@posix_only
@pytest.mark.parametrize("is_slow", [False, True])
@pytest.mark.parametrize("wrong_at", [4, None])
def test_a_wrong_warm_answer_is_never_dropped(tmp_path, fresh, monkeypatch, wrong_at, is_slow):
    """Every warm run is wrong. Of the fresh runs of that case, only the fourth is, or none."""
    real, real_warm, doubted = process.run, warm._Server.run, []

    def run_warm(server, texts, seconds):
        doubted.append(texts[0].decode())
        return [real_warm(server, texts, seconds)[0]._replace(stdout=b"99", seconds=50 * is_slow)]

    def run(command, text, **options):
        outcome = real(command, text, **options)
        is_wrong = text in doubted and fresh.count(text) == wrong_at
        return outcome._replace(stdout=b"99") if is_wrong else outcome

    monkeypatch.setattr(process, "run", run)
    monkeypatch.setattr(warm._Server, "run", run_warm)
    monkeypatch.setattr("puyodice.judge._runner._RETRIES", 5)
    monkeypatch.setattr("puyodice.judge._stages.shrink", lambda case, *_: case)
    source = program_of(tmp_path, "a.py", RIGHT["puyo"]).source
    report = judge.check("puyo", source, cases=3, jobs=1, time_limit=60)
    if wrong_at:
        assert (report.verdict, report.input, report.actual) == ("WA", doubted[0], "99")
        assert "not deterministic" in report.warnings[0]
    else:
        assert report.ok
        assert "but is 99" in report.warnings[-1]
        assert report.warnings[-1].endswith(doubted[0].rstrip())
