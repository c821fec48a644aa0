"""Output that is wrong in its form, whatever the program worked out."""

import re
from typing import NamedTuple

from puyodice._base.errors import brief
from puyodice._base.language import Message
from puyodice.judge._report import Hint, Verdict
from puyodice.judge._runner import Trim
from puyodice.judge._trial import Trial, as_text

_NUMBER = re.compile(rb"-?\d+")
_NUMBERS = re.compile(rb"\s*(?:-?\d+(?:\s+|$))*")


def _lines_of_numbers(trial: Trial) -> list[bytes]:
    lines = filter(_NUMBERS.fullmatch, trial.run.stdout.splitlines())
    return [word for line in lines for word in line.split()]


def _lone_numbers(trial: Trial) -> list[bytes]:
    return list(filter(_NUMBER.fullmatch, map(bytes.strip, trial.run.stdout.splitlines())))


def _numbers(trial: Trial) -> list[bytes]:
    return _NUMBER.findall(trial.run.stdout)


def _last_numbers(trial: Trial) -> list[bytes]:
    return _numbers(trial)[::-1][: len(trial.expected)][::-1]


def _first_numbers(trial: Trial) -> list[bytes]:
    return _numbers(trial)[: len(trial.expected)]


_TRIMS = (_lines_of_numbers, _lone_numbers, _numbers, _last_numbers, _first_numbers)


class Extra(NamedTuple):
    hint: Hint
    trim: Trim


def extra(trials: list[Trial]) -> Extra | None:
    """Output beside the answer, and how to leave it out."""
    ended = [trial for trial in trials if trial.verdict in (Verdict.AC, Verdict.WA)]
    wrong = [trial for trial in ended if trial.verdict is Verdict.WA]

    def right_with(trim: Trim, among: list[Trial]) -> list[Trial]:
        return [t for t in among if trim(t) == [b"%d" % number for number in t.expected]]

    # The later ways cut by the answer's length, which also hides real faults.
    scores = {trim: len(right_with(trim, ended)) for trim in _TRIMS}
    trim = next(trim for trim in _TRIMS if 3 * scores[trim] >= 2 * max(scores.values()))
    mended = [trial for trial in right_with(trim, wrong) if trial.expected]
    lines = (line for trial in wrong for line in trial.run.stdout.splitlines())
    example = next((line for line in lines if not _NUMBERS.fullmatch(line)), None)
    if not (any(map(trim, wrong)) if example else _too_many_numbers(wrong, mended)):
        return None
    if example is None:
        printed = mended[0].run.stdout.strip().splitlines()
        example = printed[-1 if trim is _first_numbers else 0]
    text = Message(
        "It prints more than the answer, such as {line}. Is a debug print left in?",
        line=brief(as_text(example).strip()),
    )
    return Extra(Hint(name="extra-output", text=text), trim)


def _too_many_numbers(wrong: list[Trial], mended: list[Trial]) -> bool:
    """They may be wrong answers instead, but then leaving them out mends few runs."""
    always = bool(mended) and all(
        len(trial.run.stdout.split()) > len(trial.expected) for trial in wrong
    )
    return always and 3 * len(mended) >= 2 * sum(bool(trial.expected) for trial in wrong)


def pattern(trials: list[Trial]) -> Hint | None:
    """What holds of every output."""
    ended = [trial for trial in trials if trial.verdict in (Verdict.AC, Verdict.WA)]
    if len({tuple(trial.expected) for trial in ended}) < 3:
        return None
    printed = {b" ".join(trial.run.stdout.split()) for trial in ended}
    if printed == {b""}:
        text = Message("It printed nothing on any input that was tried.")
        return Hint(name="no-output", text=text)
    if len(printed) == 1:
        text = Message(
            "It printed {output} on every input that was tried, whatever its answer.",
            output=brief(as_text(printed.pop())),
        )
        return Hint(name="same-output", text=text)
    if any(trial.verdict is Verdict.WA for trial in ended) and all(map(_right_if_split, ended)):
        text = Message("Its numbers are right, but it prints nothing between them.")
        return Hint(name="no-separator", text=text)
    return None


def _right_if_split(trial: Trial) -> bool:
    return b"".join(trial.run.stdout.split()) == b"".join(b"%d" % n for n in trial.expected)
