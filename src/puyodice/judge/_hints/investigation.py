"""The order of the experiments. Whatever hides the program's answers is taken away first."""

from collections.abc import Generator, Iterator

from puyodice._base.language import Message
from puyodice.judge._hints import errors, inputs, loops, outputs, traits
from puyodice.judge._hints.diagnosis import diagnose
from puyodice.judge._report import Diagnosis, Hint
from puyodice.judge._runner import Runner
from puyodice.judge._trial import Trial, cause, failed

Finding = Hint | Diagnosis

_ENOUGH_TIME_OUTS = 4


def investigate(runner: Runner, failure: Trial) -> Iterator[Finding]:
    """Findings about a failure that repeats, each as soon as it is made."""
    pretests = runner.pretests(failures=_ENOUGH_TIME_OUTS if failure.run.exceeded else None)
    if 2 * sum(map(failed, pretests)) > len(pretests) and (hint := inputs.other_problem(runner)):
        yield hint
    elif reading := inputs.file_read(runner, failure, pretests):
        yield reading.hint
        if reading.mended:
            with runner.beside(runner.program.variant(text=reading.mended)) as mended:
                if mended.compile().succeeded and (left := (yield from _what_is_left(mended))):
                    yield from _of_output(mended, left, mended.pretests(failures=_ENOUGH_TIME_OUTS))
    else:
        yield from _of_output(runner, failure, pretests)


def _of_output(runner: Runner, failure: Trial, pretests: list[Trial]) -> Iterator[Finding]:
    if extra := outputs.extra([failure, *pretests]):
        yield extra.hint
        runner.trim = extra.trim
        if not (left := (yield from _what_is_left(runner))):
            return
        failure = left
    yield from errors.of_crash(runner, failure)
    if not failure.run.exceeded and (diagnosis := diagnose(runner)):
        yield diagnosis
    else:
        yield from errors.of_instruments(runner, failure)
        yield from loops.reused_variable(runner, failure)
    if hint := outputs.pattern(runner.so_far()):
        yield hint
    else:
        yield from traits.shared_traits(runner, failure)


def _what_is_left(runner: Runner) -> Generator[Hint, None, Trial | None]:
    """Says how the program does without its first fault, and returns a failure that remains."""
    survey = runner.survey()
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
            cause=cause(failure, runner.time_limit),
        )
        yield Hint(name="otherwise-wrong", text=text)
    return failure
