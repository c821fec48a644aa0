"""What is said of a failure beside its diagnosis, and what must not be said."""

import itertools
import pickle
import re
from dataclasses import replace
from pathlib import Path

import pytest
from judge.imitated import check, outcome_of, running
from judge.running import needs, skip_without_sanitizers
from judge.wrong_programs import REMOVE, RIGHT, compiled_source, source_of

from puyodice import judge
from puyodice.judge import _runner
from puyodice.judge._findings import ORDER, worth_telling
from puyodice.judge._hints import inputs

needs_gcc = needs("g++")


@pytest.fixture(autouse=True)
def _however_busy_the_machine(monkeypatch):
    monkeypatch.setattr(_runner, "_EXPERIMENT_SECONDS", 1000)


def edited(problem, *edits):
    source = RIGHT[problem]
    for old, new in edits:
        assert source.count(old) == 1
        source = source.replace(old, new)
    return source


def hints(report):
    return {hint.name: hint.text for hint in reversed(report.hints)}


@pytest.fixture
def check_file(tmp_path, monkeypatch):
    """With real processes."""
    monkeypatch.setattr(_runner, "_SURVEY_CASES", 30)

    def check_file(problem, name, source):
        (tmp_path / name).write_text(source, encoding="utf-8")
        return judge.check(problem, tmp_path / name, time_limit=60)

    return check_file


def test_every_kind_of_hint_has_its_place_in_the_order():
    sources = (path.read_text("utf-8") for path in Path(judge.__file__).parent.rglob("*.py"))
    kinds = re.findall(r'(?:Hint\(\s*name=|at_line\(\s*|_placed\(\s*)"([\w-]+)"', "".join(sources))
    assert {"exception", "same-output"} < set(kinds) <= set(ORDER)


def test_the_cause_leads_and_what_it_makes_needless_is_left_out():
    kinds = ["suspicious-line", "exception", "diagnosis", "same-output", "extra-output"]
    assert worth_telling((kind, kind) for kind in kinds) == [
        "extra-output",
        "diagnosis",
        "exception",
    ]


@pytest.mark.parametrize(
    ("problem", "old", "new", "example"),
    [
        ("puyo", "chains += 1", "chains += 1; print('step', chains)", "'step 1'"),
        ("puyo", "chains += 1", "chains += 1; print(popped)", "'1'"),
        ("puyo", "print(chains)", "print('answer:', chains)", "'answer: 0'"),
        ("dice", "top, bottom = 1, 6", "top, bottom = 1, 6; print(n, m)", "such as '"),
    ],
)
def test_extra_output_is_told_from_a_wrong_answer(problem, old, new, example):
    report = check(problem, running(edited(problem, (old, new))))
    assert [hint.name for hint in report.hints] == ["extra-output", "otherwise-right"]
    assert example in report.hints[0].text
    assert (report.verdict, report.diagnosis) == ("WA", None)


def with_a_clock(source):
    clock = itertools.count(1000)
    return lambda text, _: outcome_of(source.replace("CLOCK", str(next(clock))), text)


@pytest.mark.parametrize("problem", RIGHT)
@pytest.mark.parametrize("printed", ["'elapsed:', CLOCK", "CLOCK / 7", "CLOCK"])
def test_extra_output_may_differ_from_run_to_run(problem, printed):
    report = check(problem, with_a_clock(f"{RIGHT[problem]}print({printed})"))
    assert (list(report.warnings), [hint.name for hint in report.hints]) == (
        [],
        ["extra-output", "otherwise-right"],
    )


def test_extra_output_does_not_hide_an_answer_that_varies():
    report = check("puyo", with_a_clock("print('answer:', CLOCK)"))
    assert "not deterministic" in report.warnings[0]


def test_a_diagnosis_claims_only_the_behaviour_and_offers_its_causes():
    source = edited(
        "puyo", ("not seen[nr][nc] and board[nr][nc] == board[r][c]", "not seen[nr][nc]")
    )
    diagnosis = check("puyo", running(source)).diagnosis
    assert diagnosis.summary == "It behaves as if every puyo popped, however small its group."
    assert "compares a neighbour's colour" in diagnosis.advice


def test_what_is_left_beside_extra_output_is_diagnosed():
    report = check("dice", running(source_of("x-y-swapped") + "print(grid)"))
    assert [hint.name for hint in report.hints[:2]] == ["extra-output", "otherwise-wrong"]
    assert report.diagnosis.name == "x-y-swapped"


def test_a_number_for_an_ignored_command_is_not_a_debug_print():
    report = check("dice", running(source_of("prints-when-ignored")))
    assert (report.diagnosis.name, report.hints) == ("prints-when-ignored", ())


@pytest.mark.parametrize(
    ("problem", "source", "name"),
    [
        ("dice", source_of("no-separator"), "no-separator"),
        ("dice", edited("dice", ("print(d[top])", "pass")), "no-output"),
        ("puyo", "print(1)", "same-output"),
        ("dice", RIGHT["puyo"], "other-problem"),
        ("puyo", RIGHT["dice"], "other-problem"),
    ],
    ids=["joined", "silent", "constant", "puyo-as-dice", "dice-as-puyo"],
)
def test_a_plain_fault_gets_its_one_hint(problem, source, name):
    assert list(hints(check(problem, running(source)))) == [name]


def test_a_report_with_hints_is_pickled_under_public_names_and_an_older_one_has_none():
    report = check("puyo", running("print(1)"))
    assert pickle.loads(pickle.dumps(report)) == report
    assert b"._" not in pickle.dumps(report, 0).replace(b"copy_reg\n_", b"")
    older = replace(report)
    del vars(older)["hints"]
    assert pickle.loads(pickle.dumps(older)).hints == ()
    hint = replace(report.hints[0], source_line=3)
    del vars(hint)["source_line"]
    assert pickle.loads(pickle.dumps(hint)) == report.hints[0]


def test_an_exception_is_named_with_its_line(check_file):
    source = edited("puyo", ("seen[r][c] = True", "sen[r][c] = True"))
    report = check_file("puyo", "my sol.py", source)
    assert report.diagnosis is None
    assert hints(report)["exception"].startswith("Line 14: NameError: name 'sen' is not defined")
    assert hints(report)["exception"].endswith("\n    sen[r][c] = True")


def test_a_file_that_is_read_is_named_and_the_rest_is_tried(check_file):
    source = "import sys\n# sys.stdin = open('old.txt')\nsys.stdin = open('input.txt')\n"
    report = check_file("dice", "a.py", source + RIGHT["dice"])
    assert [hint.name for hint in report.hints] == ["reads-file", "otherwise-right"]
    assert report.hints[0].text.startswith("Line 3 opens the file input.txt.")
    assert [hint.source_line for hint in report.hints] == [3, None]


@pytest.mark.parametrize("call", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_a_breakpoint_on_the_last_line_is_named(check_file, call):
    report = check_file("puyo", "a.py", f"# breakpoint()\n{RIGHT['puyo']}{call}\n")
    assert [(hint.name, hint.source_line) for hint in report.hints] == [
        ("breakpoint", RIGHT["puyo"].count("\n") + 2),
        ("otherwise-right", None),
    ]


READS_THE_LAST_LINE = edited(
    "dice",
    (
        "commands = list(map(int, input().split()))",
        "commands = list(map(int, __import__('sys').stdin.read().split('\\n')[-1].split()))",
    ),
)


def test_a_failure_on_the_final_newline_is_named_and_the_rest_is_tried(check_file):
    report = check_file("dice", "a.py", READS_THE_LAST_LINE)
    assert (report.verdict, list(hints(report))) == ("WA", ["otherwise-right", "final-newline"])
    report = check_file("dice", "a.py", READS_THE_LAST_LINE.replace("grid[nx][ny] = 0", "pass"))
    assert list(hints(report))[-2:] == ["otherwise-wrong", "final-newline"]
    assert report.diagnosis.name == "cell-not-cleared"


def test_a_file_that_is_not_read_is_not_blamed(check_file):
    source = "import sys\nif len(sys.argv) > 1: sys.stdin = open('input.txt')\nprint(len(input()))"
    assert list(hints(check_file("puyo", "a.py", source))) == ["same-output"]


def test_a_module_beside_the_source_is_named(check_file, tmp_path):
    (tmp_path / "helpers.py").write_text("")
    report = check_file("puyo", "a.py", "import helpers")
    assert hints(report)["imports-module"].startswith("It imports helpers,")


def test_a_loop_variable_is_blamed_only_if_another_name_mends_it(check_file):
    source = edited("puyo", (REMOVE, 'for r, c in group: board[r][c] = "."'))
    report = check_file("puyo", "a.py", source)
    assert "line 55 overwrites c, r" in hints(report)["loop-variable"]
    report = check_file("puyo", "a.py", source.replace("print(chains)", "print(9)"))
    assert "loop-variable" not in hints(report)


def test_a_syntax_error_is_named_with_its_line(check_file):
    report = check_file("dice", "a.py", "x = 1\nwhile\n")
    assert hints(report) == {"compile-error": "Line 2: SyntaxError: invalid syntax\n    while"}


@needs_gcc
@pytest.mark.parametrize(
    ("name", "source", "hint"),
    [
        ("a.c", "#include <cstdio>\nint main() {}", "cpp-in-c-file"),
        ("a.cpp", "consteval int f() { return 0; }\nint main() { return f(); }", "newer-standard"),
        (
            "a.cpp",
            "#include <vector>\nusing namespace std;\nint size;\nint main() { return size; }",
            "older-standard",
        ),
        ("a.c", "int main() { return missing; }", "compile-error"),
    ],
)
def test_a_compile_error_gets_the_change_that_mends_it(check_file, name, source, hint):
    report = check_file("puyo", name, source)
    assert (report.verdict, list(hints(report))) == ("CE", [hint])


@needs_gcc
def test_a_missing_return_is_found_by_the_compiler(check_file):
    source = (
        "#include <cstdio>\nint seen;\nbool visit() { seen++; }\n"
        "int main() { for (int c; (c = getchar()) > 0;) if (c > 64 && visit()) seen = -1;\n"
        'printf("%d", seen); }'
    )
    report = check_file("puyo", "a.cpp", source)
    assert report.diagnosis is None
    assert re.match("Line 3: the compiler warns: .*non-void", hints(report)["compiler-warning"])


@needs_gcc
def test_an_index_out_of_range_is_found_by_the_sanitizer(check_file):
    skip_without_sanitizers()
    report = check_file("dice", "a.c", compiled_source("dice.c").replace("[20][20]", "[20][10]"))
    # GCC sees the later use of a cell, and clang already the taking of its address.
    assert re.match(r"Line [12]1: a sanitizer found: index 1\d out of", hints(report)["sanitizer"])


@pytest.mark.parametrize(
    ("name", "source", "hint"),
    [
        ("a.py", "def f():\n    raise KeyboardInterrupt\nf()", "Line 2: KeyboardInterrupt"),
        pytest.param(
            "a.js", "let a;\na.b.c = 1;", "Line 2: TypeError: Cannot read prop", marks=needs("node")
        ),
    ],
)
def test_any_exception_is_placed(check_file, monkeypatch, name, source, hint):
    monkeypatch.setattr(_runner, "PRETESTS", 1)
    monkeypatch.setattr(inputs, "other_problem", lambda runs: None)
    assert hints(check_file("puyo", name, source))["exception"].startswith(hint)
