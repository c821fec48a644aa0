"""A user's function as an engine: what it is given, and what it may return."""

import functools
import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from puyodice._base.arrays import integers
from puyodice._base.errors import InputError, brief, flag
from puyodice._base.source_file import FileFunction
from puyodice._problems.engines import (
    RAISED,
    Batch,
    BatchEngine,
    CaseEngine,
    Engine,
    NoAnswerError,
    Target,
)

USER = "your function"

_ABSENT = object()


@dataclass(frozen=True)
class UserFunction:
    """It is pickled for other processes."""

    function: Callable[..., object]
    batch: bool

    @classmethod
    def of(cls, function: Callable[..., object] | None, batch: bool) -> "UserFunction | None":
        if function is not None and not callable(function):
            raise InputError(f"engine must be a function, not {brief(function)}")
        return None if function is None else cls(function, flag("batch", batch))

    def engine(self, target: Target) -> Engine:
        if isinstance(self.function, FileFunction):
            self.function.load()  # A file that a worker lacks is no fault of the function.
        if self.batch:
            return BatchEngine(USER, functools.partial(self._on_batch, target), lenient=True)
        return CaseEngine(USER, functools.partial(self._answer, target, {}))

    def parameters(self) -> dict[str, object]:
        """What a checkpoint knows it by."""
        return {"engine": _name_of(self.function), "batch": self.batch}

    def _on_batch(self, target: Target, cases: Batch) -> dict[str, Any]:
        """It gets copies, which it may change."""
        return self._answer(target, target.keywords(cases), *(array.copy() for array in cases))

    def _answer(self, target: Target, keywords: dict[str, object], *cases: Any) -> dict[str, Any]:
        try:
            parts = self._parts(target, self.function(*cases, **keywords))
            return {what: self._tidied(target, what, part) for what, part in parts.items()}
        except NoAnswerError:
            raise
        except RAISED as error:
            raise NoAnswerError(target.output, _without_our_frames(error)) from None

    def _parts(self, target: Target, result: Any) -> dict[str, object]:
        main, others = target.output, target.other_outputs[self.batch]
        if isinstance(result, Mapping):
            names = [main, *others]
            unknown = [key for key in result if key not in names]
            if unknown or main not in result:
                fault = f"has the key {brief(unknown[0])}" if unknown else f"lacks {main!r}"
                rule = f"give {main!r}, and any of {', '.join(map(repr, others))}"
                raise NoAnswerError(
                    main, result, f"the mapping that {USER} returned {fault}: {rule}"
                )
            return {name: result[name] for name in names if name in result}
        if (first := getattr(result, main, _ABSENT)) is _ABSENT or callable(first):
            return {main: result}
        parts = {name: getattr(result, name, _ABSENT) for name in others}
        return {main: first} | {name: part for name, part in parts.items() if part is not _ABSENT}

    def _tidied(self, target: Target, what: str, part: Any) -> object:
        try:
            return integers(what, part) if self.batch else target.tidied(what, part)
        except (TypeError, InputError):
            form = "an array of integers" if self.batch else target.form(what)
            misuse = f"{USER} must return {what} as {form}, not {brief(part)}"
            raise NoAnswerError(what, part, misuse) from None


def _without_our_frames(error: BaseException) -> BaseException:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in (
        __name__,
        FileFunction.__module__,
    ):
        frames = frames.tb_next
    return error.with_traceback(frames)


def _name_of(function: object) -> str:
    """The same in every process and run, and as far as can be, different for another function."""
    if isinstance(function, FileFunction):
        return str(function)
    if isinstance(function, functools.partial):
        given = [*map(_described, function.args)]
        given += [f"{key}={_described(value)}" for key, value in function.keywords.items()]
        return f"{_name_of(function.func)}({', '.join(given)})"
    named = function if hasattr(function, "__name__") else type(function)
    name = f"{getattr(named, '__module__', '')}.{getattr(named, '__qualname__', named.__name__)}"
    if name.endswith("<lambda>") and (code := getattr(function, "__code__", None)):
        name += f" {_digest(code)}"  # All lambdas have one name.
    return name


def _described(value: object) -> str:
    if callable(value):
        return _name_of(value)
    return re.sub(r"(,? handle \w+)? at 0x[0-9a-fA-F]+", "", repr(value))


def _digest(code: Any) -> str:
    constants = [
        _digest(c) if hasattr(c, "co_code") else sorted(map(repr, c)) if type(c) is frozenset else c
        for c in code.co_consts
    ]
    text = repr((code.co_code, code.co_names, code.co_freevars, constants))
    return hashlib.sha256(text.encode()).hexdigest()[:8]
