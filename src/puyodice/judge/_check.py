"""A check from start to end."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from pathlib import Path
from tempfile import TemporaryDirectory

from puyodice._base.errors import InputError, brief, whole_number
from puyodice._base.language import Message
from puyodice._base.parallel import thread_count
from puyodice._base.seeds import checked_seed
from puyodice._problems import problem_named
from puyodice._problems.judging import DEFAULT_CASES, Case
from puyodice._problems.problem import Problem
from puyodice.judge._examiner import Examiner
from puyodice.judge._inquiry import Inquiry
from puyodice.judge._languages.build import Submission, prepare
from puyodice.judge._report import Interrupted, Report, Verdict
from puyodice.judge._runs import Runs

DEFAULT_TIME_LIMIT = 2.0

_MOST_JOBS = 256
_MOST_SECONDS = 10**7


class Unrunnable(InputError):
    """What is wrong lies with this one program, such as that its compiler is missing."""


def check(
    problem: str | int,
    solution: Submission,
    *,
    cases: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    time_limit: float = DEFAULT_TIME_LIMIT,
    jobs: int | None = None,
    flags: Sequence[str] = (),
    input: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> Report:
    """Test a program on `"puyo"` (11559) or `"dice"` (14499). This is not a sandbox.

    `solution` is the path of a source file, built with `flags`, or a command as a list of words.
    It is run on directed cases and then on random ones from `seed`, `jobs` at a time, for
    `time_limit` seconds each. The search ends at the first failure, after `cases` cases or after
    `seconds`; with neither, after the default number of cases. `progress` is called with the
    number of cases judged. A failure is then shrunk and explained. With `input`, the text of one
    case, there is no search: the verdict is about that case alone.

    Ctrl-C after a failure raises `Interrupted`, a `KeyboardInterrupt` that holds the report.
    """
    named, seed = problem_named(problem), checked_seed(seed)
    if input is not None and (cases, seconds) != (None, None):
        raise InputError("a given input is the only case: leave out cases and seconds")
    given = None if input is None else _given_case(named, input)
    cases = case_budget(cases, seconds)
    seconds = math.inf if seconds is None else _duration("seconds", seconds)
    time_limit = _duration("the time limit", time_limit)
    jobs = min(thread_count(None), 8) if jobs is None else whole_number("jobs", jobs, 1, _MOST_JOBS)

    with TemporaryDirectory(prefix="puyodice-", ignore_cleanup_errors=True) as folder:
        with _about_the_program():
            program = prepare(solution, flags, Path(folder).absolute())
        examiner = Examiner(named.judging(), program, jobs=jobs, time_limit=time_limit)
        inquiry = Inquiry(Runs(named, program, examiner, seed))
        try:
            with examiner:
                with _about_the_program():
                    built = inquiry.builds()
                if not built:
                    failure = None
                elif given is None:
                    failure = inquiry.search(cases, seconds, progress)
                else:
                    failure = inquiry.try_given(given)
                if failure:
                    inquiry.explain(failure)
        except KeyboardInterrupt:
            if inquiry.report.verdict is Verdict.AC:
                raise
            inquiry.warn(
                Message("The check was interrupted before it had shrunk and diagnosed this.")
            )
            raise Interrupted(inquiry.report) from None
    if examiner.left_children:
        inquiry.warn(Message("The program left processes running. They were stopped."))
    return inquiry.report


def case_budget(cases: int | None, seconds: float | None) -> int | None:
    """The most cases to run, or `None` when only the clock ends the search."""
    if cases is None:
        return DEFAULT_CASES if seconds is None else None
    return whole_number("cases", cases, 1, 10**9)


@contextmanager
def _about_the_program() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise Unrunnable(str(error)) from None


def _given_case(problem: Problem, text: str) -> Case:
    """A program owes nothing to an input that the judge would never give."""
    case = problem.read(text).case
    try:
        problem.judging().refuse_beyond_limits(case)
    except InputError as error:
        raise InputError(f"the judge never gives this input: {error}") from None
    return case


def _duration(name: str, seconds: float) -> float:
    if isinstance(seconds, Real) and 0 < float(seconds) <= _MOST_SECONDS:
        return float(seconds)
    raise InputError(f"{name} must be above 0 and at most {_MOST_SECONDS:,}, not {brief(seconds)}")
