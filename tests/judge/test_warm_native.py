"""C and C++ start warm in the styles that contestants use, and no verdict changes."""

import platform
import sys
import time
from itertools import islice

import pytest
from judge.running import first_cases, needs, program_of, runner_of
from judge.wrong_programs import compiled_source

from puyodice import judge
from puyodice._problems import problem_named
from puyodice.judge import _runner, _stages
from puyodice.judge._languages.native import is_disturbed
from puyodice.judge._process import warm
from puyodice.judge._search import Search

pytestmark = [
    pytest.mark.skipif(
        sys.platform != "linux" or platform.libc_ver()[0] != "glibc", reason="needs glibc on Linux"
    ),
    needs("gcc"),
    needs("g++"),
    needs("nm"),
]

# `answer()` gives the chains of `board`, and leaves it changed.
PUYO = r"""
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
char board[12][7], seen[12][6];
int chains;
int mark(int r, int c, char color, char with) {
    if (r < 0 || r > 11 || c < 0 || c > 5 || board[r][c] != color || seen[r][c] == with) return 0;
    seen[r][c] = with;
    return 1 + mark(r + 1, c, color, with) + mark(r - 1, c, color, with)
        + mark(r, c + 1, color, with) + mark(r, c - 1, color, with);
}
int answer(void) {
    for (;; chains++) {
        int popped = 0;
        memset(seen, 0, sizeof seen);
        for (int i = 0; i < 72; i++) {
            int r = i / 6, c = i % 6;
            if (board[r][c] != '.' && !seen[r][c] && mark(r, c, board[r][c], 1) > 3)
                popped = mark(r, c, board[r][c], 2);
        }
        if (!popped) return chains;
        for (int c = 0; c < 6; c++)
            for (int r = 11, to = 11; to >= 0; r--)
                if (r < 0 || seen[r][c] != 2) board[to--][c] = r < 0 ? '.' : board[r][c];
    }
}
void scan(void) { for (int r = 0; r < 12; r++) if (scanf("%s", board[r]) != 1) exit(9); }
"""

C_STYLES = {
    "exit": 'void end(void) { printf("%d", answer()); exit(0); } int main() { scan(); end(); }',
    "raw streams": """int main() {
        char text[999];
        if (read(0, text, 999) != 84) return 1;
        memcpy(board, text, 84);
        if (write(1, text, sprintf(text, "%d", answer()))) printf("never flushed");
        _exit(0); }""",
    "fread into a large global": """char text[1 << 24]; int main(int argc, char **argv) {
        assert(argc == 1 && !argv[1] && !text[0] && fread(text, 1, sizeof text, stdin) == 84);
        memcpy(board, text, 84);
        printf("%d", answer()); }""",
    "pages that earlier cases did not touch": """volatile char far[1 << 26]; int main() {
        scan();
        unsigned at = 0;
        for (int i = 0; i < 84; i++) at = (at * 31 + board[i / 7][i % 7]) % 61;
        volatile char *heap = calloc(1 << 22, 1), stack[1 << 20];
        assert(!far[at << 20]++ && !heap[at << 16]++ && !stack[at << 13]++);
        printf("%d", answer()); }""",
    "the library's own state": """int data = 7; __thread int local = 8;
        void late(void) { printf("%d", answer()); }
        int main() {
            int first = rand();
            srand(1);
            assert(first == rand() && data++ == 7 && local++ == 8 && !feof(stdin));
            scan();
            while (getchar() != EOF);
            fprintf(stderr, "debug");
            return atexit(late); }""",
    "deep recursion": """
        int down(int n) { volatile char pad[99] = {0}; return n ? down(n - 1) + pad[0] : 0; }
        int main() { scan(); printf("%d", down(20000) + answer()); }""",
}
CPP_STYLES = {
    "unsynchronised cin": """int main() {
        std::ios::sync_with_stdio(false), std::cin.tie(nullptr);
        for (auto &row : board) std::cin >> row;
        std::cout << std::hex << std::dec << answer(); std::cout << std::hex; }""",
    "constructors and exceptions": """std::vector<int> log_(3);
        struct Whole { Whole() { scan(); } ~Whole() { std::cout << answer() << std::endl; } } whole;
        int main() {
            static std::string once = "a string that is too long to be kept in place";
            assert((once += "!").size() == 46 && log_.size() == 3);
            try { log_.push_back(1), log_.at(9); } catch (std::exception &) { exit(0); }
            return 1; }""",
}


def cpp(text):
    return f"#include <iostream>\n#include <vector>\n{PUYO}{text}"


def after_answer(statement):
    return PUYO + f'int main() {{ scan(); printf("%d", answer()); {statement} }}'


def search(folder, source, most, *, name="a.c", time_limit=60):
    """The number and the trial of the first failure, or else of the last case."""
    with runner_of("puyo", program_of(folder, name, source), time_limit=time_limit) as runner:
        for number, _, trial in Search(runner, most, time.monotonic() + 600).trials():  # noqa: B007
            if trial.verdict != "AC":
                break
    return number, trial


@pytest.mark.parametrize("style", [*C_STYLES, *CPP_STYLES])
def test_each_case_has_fresh_globals_heap_and_streams(tmp_path, fresh, style):
    if style in C_STYLES:
        number, trial = search(tmp_path, PUYO + C_STYLES[style], 600)
    else:
        number, trial = search(tmp_path, cpp(CPP_STYLES[style]), 600, name="a.cpp")
    assert (number, trial.verdict) == (600, "AC")
    assert len(fresh) < 12


def test_fresh_processes_keep_sampling(tmp_path, fresh):
    (tmp_path / "a.c").write_text(compiled_source("dice.c"))
    report = judge.check("dice", tmp_path / "a.c", cases=6000, time_limit=60, jobs=2)
    assert (report.verdict, report.cases) == ("AC", 6000)
    inputs = [f"{case}\n" for _, case in islice(problem_named("dice").judging().cases(0), 6000)]
    due = [*range(400, 2000, 100), *range(2000, 6001, 2000)]
    assert {inputs[number - 1] for number in due} <= set(fresh) <= set(inputs)
    assert len(fresh) < 60


def late_case():
    """A board that first comes in a batch, and is not due for a fresh process."""
    boards = [case for _, case in islice(problem_named("puyo").judging().cases(0), 1501)]
    assert boards[-1] not in boards[:-1]
    return boards[-1]


def on_late_case(statement):
    rows = "\\0".join(str(late_case()).split())
    return PUYO + (
        f'int main() {{ scan(); int is_late = !memcmp(board, "{rows}", 84);\n'
        f'printf("%d", answer()); if (is_late) {{ {statement} }} }}'
    )


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ('printf("1");', "WA"),
        ("_exit(0);", "WA"),
        ("return 3;", "RE"),
        ("assert(0);", "RE"),
        ("*(volatile int *)0 = 0;", "RE"),
        ("volatile char *p = board[0]; for (;;) *p++ = 1;", "RE"),
        ("int down(int n) { volatile int v = n; return down(v + 1) + v; } down(0);", "RE"),
        ('for (;;) puts("1");', "OLE"),
        ("for (volatile int i = 0;;) i++;", "TLE"),
    ],
)
def test_a_fault_in_a_batch_is_found_at_its_case(tmp_path, fresh, monkeypatch, fault, verdict):
    monkeypatch.setattr(_runner, "_SHORTEST_WAIT", 0.3 if verdict == "TLE" else 60)
    limit = 1 if verdict == "TLE" else 60
    number, trial = search(tmp_path, on_late_case(fault), 1800, time_limit=limit)
    assert (number, trial.case, trial.verdict) == (1501, late_case(), verdict)
    assert f"{trial.case}\n" in fresh


def test_a_failure_only_when_warm_is_none(tmp_path, fresh):
    # The server's stack is smaller than the judge's.
    deep = "volatile char large[100 << 20]; large[0] = 0;"
    source = on_late_case("deep();").replace(
        "int main", f"__attribute__((noinline)) void deep(void) {{ {deep} }} int main"
    )
    number, trial = search(tmp_path, source, 1530)
    assert (number, trial.verdict) == (1530, "AC")
    assert f"{late_case()}\n" in fresh


def test_a_variable_that_was_never_set_is_garbage_when_warm_but_misleads_no_hint(tmp_path, fresh):
    source = PUYO + 'int main() { volatile int unset[3000]; printf("%d", unset[0]); }'
    with runner_of("puyo", program_of(tmp_path, "a.c", source)) as runner:
        assert runner._warm.run(b"", seconds=60).stdout != b"0"
        (trial,) = runner.experiment(first_cases("puyo", 1))
    assert (trial.confirmed, set(fresh)) == (True, {f"{trial.case}\n"})


def test_a_slow_pass_in_a_batch_is_left_to_a_fresh_process(tmp_path, fresh, monkeypatch):
    real, slow = warm._Server.run, f"{late_case()}\n"

    def run(server, texts, seconds):
        runs = zip(real(server, texts, seconds), texts, strict=False)
        return [run._replace(seconds=16) if text == slow.encode() else run for run, text in runs]

    monkeypatch.setattr(warm._Server, "run", run)
    assert search(tmp_path, after_answer(""), 1510)[0] == 1510
    assert slow in fresh


def test_the_report_is_that_of_a_plain_run(tmp_path, monkeypatch):
    monkeypatch.setattr(_stages, "investigate", lambda *_: ())
    (source := tmp_path / "a.c").write_text(after_answer("return chains == 14;"))
    reports = [judge.check("puyo", source, time_limit=60, jobs=jobs) for jobs in (1, 3)]
    monkeypatch.setattr(warm.WarmRuns, "_prepared", lambda _: None)
    assert reports == [judge.check("puyo", source, time_limit=60)] * 2
    assert reports[0].verdict == "RE"


@pytest.mark.parametrize(
    ("statement", "flags"),
    [
        ('fopen("a", "r");', []),
        ('__asm__("");', []),
        ("", ["-fsanitize=undefined"]),
        ("", ["-static"]),
    ],
)
def test_a_program_that_could_tell_runs_plainly(tmp_path, fresh, statement, flags):
    program = program_of(tmp_path, "a.c", after_answer(statement), flags)
    with _runner.Runner(problem_named("puyo"), program, jobs=1, time_limit=60) as runner:
        if not runner.compile().succeeded:
            pytest.skip("this compiler lacks the library")
        assert {trial.verdict for trial in runner.trials(first_cases("puyo", 5))} == {"AC"}
    assert len(fresh) == 5


@pytest.mark.parametrize(
    ("symbols", "disturbed"),
    [
        ("__isoc23_scanf __printf_chk _IO_getc getchar_unlocked sqrtl _Znwm _ZdlPvm _ZTIi", False),
        ("_ZNSirsERi _ZSt4endlIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_ _ZTVSd", False),
        ("freopen fclose close lseek fseek fstat mmap sbrk fork signal setjmp getenv clock", True),
        ("pthread_create __cxa_thread_atexit syscall quick_exit fesetround __asan_init", True),
        ("_ZNSt6thread4joinEv _ZNSo5seekpElSt12_Ios_Seekdir _ZN5boost1fEv _Z1fv", True),
        ("_ZNSt13basic_filebufIcSt11char_traitsIcEEC1Ev _ZNSt13random_device7_M_finiEv", True),
    ],
)
def test_which_functions_disturb(symbols, disturbed):
    found = {name: is_disturbed(["__libc_start_main", name]) for name in symbols.split()}
    assert found == dict.fromkeys(found, disturbed)
