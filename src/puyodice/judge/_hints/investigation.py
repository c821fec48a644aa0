"""The order of the experiments. Whatever hides the program's answers is taken away first."""

from collections.abc import Generator, Iterator
from dataclasses import replace

from puyodice._base.language import Message
from puyodice.judge._describe import cause
from puyodice.judge._diagnose import diagnose
from puyodice.judge._examiner import Trial
from puyodice.judge._hints import common, errors, inputs, loops, outputs
from puyodice.judge._report import Diagnosis, Hint
from puyodice.judge._runs import Runs, failed

Finding = Hint | Diagnosis

_ENOUGH_TIME_OUTS = 4


def investigate(runs: Runs, failure: Trial) -> Iterator[Finding]:
    """Findings about a failure that repeats, each as soon as it is made."""
    opening = runs.opening(failures=_ENOUGH_TIME_OUTS if failure.run.exceeded else None)
    if 2 * sum(map(failed, opening)) > len(opening) and (hint := inputs.other_problem(runs)):
        yield hint
    elif reading := inputs.file_read(runs, failure, opening):
        yield reading.hint
        if reading.mended:
            with runs.of(runs.program.variant(text=reading.mended)) as mended:
                if mended.build().succeeded and (left := (yield from _what_is_left(mended))):
                    yield from _of_output(mended, left, mended.opening(failures=_ENOUGH_TIME_OUTS))
    else:
        yield from _of_output(runs, failure, opening)


def _of_output(runs: Runs, failure: Trial, opening: list[Trial]) -> Iterator[Finding]:
    if extra := outputs.extra([failure, *opening]):
        yield extra.hint
        runs = replace(runs, trim=extra.trim)
        if not (left := (yield from _what_is_left(runs))):
            return
        failure = left
    yield from errors.of_crash(runs, failure)
    if not failure.run.exceeded and (diagnosis := diagnose(runs)):
        yield diagnosis
    else:
        yield from errors.of_instruments(runs, failure)
        yield from loops.reused_variable(runs, failure)
    if hint := outputs.pattern(runs.so_far()):
        yield hint
    else:
        yield from common.shared_traits(runs, failure)


def _what_is_left(runs: Runs) -> Generator[Hint, None, Trial | None]:
    """Says how the program does without its first fault, and returns a failure that remains."""
    survey = runs.survey()
    failure = next(filter(failed, survey), None)
    if failure is None:
        text = Message(
            "Apart from that, it was right on the {count:,} input that was tried.",
            "Apart from that, it was right on all {count:,} inputs that were tried.",
            count=len(survey),
        )
        yield Hint(name="otherwise-right", text=text)
    else:
        text = Message(
            "Apart from that, it still fails: on one input, {cause}. "
            "Any further finding is about this fault.",
            cause=cause(failure, runs.examiner.time_limit),
        )
        yield Hint(name="otherwise-wrong", text=text)
    return failure
