"""A user's function as an engine: what it is given, and what it may return."""

import contextlib
import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from puyodice._base.errors import InputError, brief
from puyodice._base.source_file import FileFunction
from puyodice.fuzz._compare import RAISED, BatchEngine, CaseEngine, Engine, NoAnswerError
from puyodice.fuzz._targets.target import C, Target

USER = "your function"

_ABSENT = object()


@dataclass(frozen=True)
class UserFunction:
    """It is pickled for other processes."""

    function: Callable[..., object]
    batch: bool
    time_limit: float

    name, bytes_at_once, seconds_for_a_range = USER, 0, 0.1

    def loaded(self) -> Callable[..., object]:
        return self.function.load() if isinstance(self.function, FileFunction) else self.function

    def in_use(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def engine(self, target: Target[C], returned: set[tuple[str, ...]]) -> Engine[C]:
        """It notes in `returned` which outputs the function gives."""
        answer = functools.partial(self._answer, target, returned)
        return BatchEngine(USER, answer, lenient=True) if self.batch else CaseEngine(USER, answer)

    def options(self) -> dict[str, object]:
        return {"engine": self.function, "batch": self.batch or None}

    def parameters(self) -> dict[str, object]:
        return {"engine": _name_of(self.function), "batch": self.batch}

    def _answer(
        self, target: Target[C], returned: set[tuple[str, ...]], given: Any
    ) -> dict[str, Any]:
        function = self.loaded()  # A module that a worker lacks is no fault of the function.
        try:
            result = (target.call if self.batch else target.call_one)(function, given)
            parts = self._parts(target, result)
            returned.add(tuple(parts))
            return {what: self._tidied(target, what, part) for what, part in parts.items()}
        except NoAnswerError:
            raise
        except RAISED as error:
            raise NoAnswerError(target.outputs[0], _without_our_frames(error)) from None

    def _parts(self, target: Target[C], result: Any) -> dict[str, object]:
        main, *others = names = [*(target.batch_outputs if self.batch else target.outputs)]
        outputs = _outputs_in(result, names)
        unknown = [key for key in outputs if key not in names]
        if unknown or main not in outputs:
            fault = f"has {brief(unknown[0])}, which is no output" if unknown else f"lacks {main!r}"
            rule = f"give {main!r}" + f", and any of {', '.join(map(repr, others))}" * bool(others)
            raise NoAnswerError(main, result, f"what {USER} returned {fault}: {rule}")
        return {name: outputs[name] for name in names if name in outputs}

    def _tidied(self, target: Target[C], what: str, part: Any) -> object:
        try:
            return target.tidied_batch(what, part) if self.batch else target.tidied(what, part)
        except (TypeError, InputError):
            form = target.batch_form if self.batch else target.form(what)
            misuse = f"{USER} must return {what} as {form}, not {brief(part)}"
            raise NoAnswerError(what, part, misuse) from None


def _without_our_frames(error: BaseException) -> BaseException:
    frames = error.__traceback__
    while frames and str(frames.tb_frame.f_globals.get("__name__")).startswith("puyodice.fuzz."):
        frames = frames.tb_next
    return error.with_traceback(frames)


def _outputs_in(result: Any, names: list[str]) -> Mapping[Any, object]:
    """All that it holds. Of the library's own results, only the outputs that can be compared."""
    if isinstance(result, Mapping):
        return result
    if isinstance(result, int | np.ndarray | np.generic | list):
        return {names[0]: result}
    kind: type = type(result)
    held = names if kind.__module__.startswith("puyodice.") else _attributes(kind)
    held = [*held, *(n for n in getattr(result, "__dict__", ()) if held is not names)]
    values = {name: getattr(result, name, _ABSENT) for name in held if name[0] != "_"}
    outputs = {n: v for n, v in values.items() if v is not _ABSENT and not callable(v)}
    is_record = names[0] in outputs or hasattr(result, "_fields")
    return outputs if is_record else {names[0]: result}


@functools.lru_cache(maxsize=16)
def _attributes(kind: type) -> list[str]:
    return [name for name in dir(kind) if name[0] != "_" and not callable(getattr(kind, name, 0))]


def _name_of(function: object) -> str:
    if isinstance(function, FileFunction):
        return f"{Path(function.path).name}:{function.name}"
    if isinstance(function, functools.partial):
        return _name_of(function.func)
    named = function if hasattr(function, "__name__") else type(function)
    return f"{getattr(named, '__module__', '')}.{getattr(named, '__qualname__', named.__name__)}"
