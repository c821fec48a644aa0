"""The line of a program that does not end. `HERE` marks it in each source."""

import pytest
from judge.imitated import finished
from judge.living import linux_only
from judge.running import first_cases, needs, program_of, runner_of, skip_without_sanitizers

from puyodice import judge
from puyodice.judge._hints import errors, runaway
from puyodice.judge._languages import braces
from puyodice.judge._trial import Trial

PYTHON = {
    "outer": """\
def scan():
    for row in range(500):
        for column in range(6):
            pass
for _ in range(3):
    while True:  # HERE
        scan()
""",
    "inner": """\
def search(queue):
    while queue:  # HERE
        cell = queue.pop()
        for step in 1, -1:
            queue.append(cell + step)
            print(cell)
while True:
    search([0])
""",
    "asleep": "import time\nfor _ in range(2):\n    time.sleep(600)  # HERE\n",
    "deep": """\
import sys, time
sys.setrecursionlimit(10**9)
def down(n):
    if n > 5000: time.sleep(600)
    down(n + 1)  # HERE
down(0)
""",
}
NATIVE = """\
#include <stdio.h>
int cells[72];
int scan(void) {
    for (int i = 0; i < 72; i++)
        for (int j = 0; j < 72; j++) cells[i] ^= j;
    return 1;
}
int main(void) {
    for (int round = 0; round < 2; round++) {
        while (scan()) { // HERE
            puts("while (1) {");
        }
    }
}
"""
JAVA = """\
import java.util.*;
public class Main {
    static void search(int start) {
        Queue<Integer> queue = new ArrayDeque<>(List.of(start));
        while (!queue.isEmpty()) { // HERE
            int cell = queue.poll();
            for (int step = -1; step <= 1; step += 2)
                if (cell + step >= 0 && cell + step < 6) queue.add(cell + step);
        }
    }
    public static void main(String[] args) {
        for (int i = 0; i < 6; i++) search(i);
    }
}
"""


def marked(source):
    return source[: source.index("HERE")].count("\n") + 1


def watched(folder, name, source):
    failure = Trial(first_cases("puyo", 1)[0], [0], finished("", exceeded="time"))
    with runner_of("puyo", program_of(folder, name, source)) as runner:
        return runaway.where_it_was(runner, failure)


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("a.py", PYTHON["outer"], "in this loop"),
        ("a.py", PYTHON["inner"], "in this loop"),
        ("a.py", PYTHON["asleep"], "running here"),
        ("a.py", PYTHON["deep"], "recurs"),
        pytest.param("a.c", NATIVE, "in this loop", marks=[linux_only, needs("gcc")]),
        pytest.param("a.cpp", NATIVE, "in this loop", marks=[linux_only, needs("g++")]),
        pytest.param("a.java", JAVA, "in this loop", marks=needs("javac")),
    ],
    ids=[*PYTHON, "c", "c++", "java"],
)
def test_the_loop_that_is_never_left_is_named(tmp_path, name, source, words):
    hint = watched(tmp_path, name, source)
    assert (hint.source_line, words in hint.text) == (marked(source), True)


def test_nothing_is_said_of_a_run_that_ends(tmp_path):
    assert watched(tmp_path, "a.py", "for _ in range(9): pass") is None


def test_a_time_out_leads_with_its_line(tmp_path):
    (tmp_path / "a.py").write_text(PYTHON["outer"])
    report = judge.check("puyo", tmp_path / "a.py", time_limit=0.3)
    assert report.verdict == "TLE"
    assert [(hint.name, hint.source_line) for hint in report.hints] == [("still-running", 6)]


RECURSIONS = {
    "a.py": "def near(n):\n    return n + 1\ndef down(n):\n    down(near(n))  # HERE\ndown(0)",
    "a.c": "int down(volatile int n) {\nreturn down(n + 1) ^ n; // HERE\n}\n"
    "int main() { return down(0); }",
    "a.java": "class Main { static void down() {\ndown(); // HERE\n}\n"
    "public static void main(String[] a) { down(); } }",
}


@pytest.mark.parametrize(
    "name",
    [
        "a.py",
        pytest.param("a.c", marks=[linux_only, needs("gcc")]),
        pytest.param("a.java", marks=needs("javac")),
    ],
)
def test_a_full_stack_is_blamed_on_the_call_that_filled_it(tmp_path, name):
    if name == "a.c":
        skip_without_sanitizers()
    (tmp_path / name).write_text(RECURSIONS[name])
    hint = judge.check("puyo", tmp_path / name, input="......\n" * 12, time_limit=60).hints[0]
    assert (hint.name, hint.source_line) == ("recursion", marked(RECURSIONS[name]))


@linux_only
@needs("gcc")
def test_a_wait_for_the_cpu_does_not_change_the_hint(tmp_path):
    """The sleep stands for a busy machine."""
    skip_without_sanitizers()
    source = "#include <unistd.h>\n" + RECURSIONS["a.c"].replace("{ return", "{ sleep(1); return")
    (tmp_path / "a.c").write_text(source)
    hint = judge.check("puyo", tmp_path / "a.c", input="......\n" * 12, time_limit=60).hints[0]
    assert (hint.name, hint.source_line) == ("recursion", marked(source))


@linux_only
@needs("g++")
def test_an_uncaught_cpp_exception_has_its_line(tmp_path):
    skip_without_sanitizers()
    source = "#include <vector>\nint main() {\nreturn std::vector<int>().at(1); // HERE\n}"
    with runner_of("puyo", program_of(tmp_path, "a.cpp", source)) as runner:
        hint = next(errors.of_instruments(runner, runner.alone(first_cases("puyo", 1)[0])))
    assert hint.source_line == marked(source)


def test_the_lines_of_loops_are_found_without_a_compiler():
    source = """for (;;)
        if (a) b("{");
        else { c(); } /* while (1) {
    */ do {
    } while (d);
    while (e) {"""
    assert list(braces.loops(source)) == [range(1, 4), range(4, 6), range(5, 6)]
