"""Why a program that has passed here may still fail on the judge."""

from collections.abc import Iterator

from puyodice._base.language import Message
from puyodice.judge._runner import Runner


def of_a_pass(runner: Runner) -> Iterator[str]:
    if trial := next(iter(runner.failed_warm.values()), None):
        yield Message(
            "It failed once in a process that had run other cases ({cause}), but passed that input "
            "each time in a new one. Look for uninitialised variables, indices out of range, and "
            "a reliance on the order of a set. The input was:\n{input}",
            cause=runner.cause(trial),
            input=str(trial.case),
        )
    if (limits := runner.program.limits) is None:
        return
    slowest = runner.slowest_pass
    if slowest and slowest.run.seconds > limits.seconds:
        # Other runs may have slowed it down.
        seconds = min(slowest.run.seconds, runner.alone(slowest.case).run.seconds)
        if seconds > limits.seconds:
            yield Message(
                "One case took {seconds:.2f} s here, and the judge allows {limit:g} s.",
                seconds=seconds,
                limit=limits.seconds,
            )
    if runner.peak_memory >> 20 > limits.megabytes:
        yield Message(
            "One case used {size:,} MB of memory here, and the judge allows {limit:,} MB.",
            size=runner.peak_memory >> 20,
            limit=limits.megabytes,
        )
