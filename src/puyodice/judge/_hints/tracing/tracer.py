"""A script that runs `traced.py`, and writes to `trace` its lines and its variables' changes.

It imports little, because it starts once for each input.
"""

import builtins
import dis
import marshal
import os
import sys
from collections import defaultdict, deque
from types import CodeType, FrameType, ModuleType

MOST_LINES = 60_000
MOST_VALUES = 400_000
"""Of all the copies together."""
LARGEST = 700
"""The most values in a variable that is followed: more than any board or map with a border."""

_FUNCTION = 1  # inspect.CO_OPTIMIZED, which is slow to import.
_ATOMS = frozenset({int, bool, float, str, type(None)})
_SEQUENCES = (list, tuple, set, frozenset, deque, bytes, bytearray)
_MUTATIONS = ("STORE_S", "DELETE_S", "STORE_ATTR", "LOAD_ATTR", "LOAD_METHOD")

Variable = tuple[str, str]


class Effects:
    """What a line can change. Looking at nothing else makes tracing several times as fast."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.mutates = False
        self.prints: int | None = None
        """The line itself, if it does."""


def effects_of(code: CodeType) -> dict[int | None, Effects]:
    """By line. Those of `None` are the call's."""
    lines: dict[int | None, Effects] = defaultdict(Effects)
    for step in dis.get_instructions(code):
        line = step.positions.lineno if step.positions else None
        effects = lines[line]
        if step.opname.startswith(_MUTATIONS):
            effects.mutates = True
        elif "STORE_" in step.opname:
            effects.names.update(step.argval if type(step.argval) is tuple else [step.argval])
        if step.opname != "LOAD_CONST" and step.argval in ("print", "write"):
            effects.prints = line
    lines[None].names, lines[None].mutates = set(code.co_varnames[: code.co_argcount]), True
    return lines


class Tracer:
    def __init__(self, path: str) -> None:
        self._path, self._output = path, f"{os.path.dirname(path)}/trace"  # noqa: PTH120
        self._lines: list[int] = []
        self._changes: list[tuple[str, str, int, int, object]] = []
        self._printing: set[int] = set()
        self._effects: dict[CodeType, dict[int | None, Effects]] = {}
        self._mutable: dict[Variable, object] = {}
        self._copies: dict[Variable, object] = {}
        self._writer = self._events = self._copied = self._room = 0

    def call(self, frame: FrameType, *_: object) -> object:
        code = frame.f_code
        # Only some versions give a comprehension a frame, so its work is its line's in all.
        if code.co_filename != self._path or code.co_name.endswith(("comp>", "<genexpr>")):
            return None
        if code not in self._effects:
            self._effects[code] = effects_of(code)
        lines = self._effects[code]
        last = lines[None]

        def event(frame: FrameType, kind: str, value: object) -> object:
            nonlocal last
            self._after(frame, last)
            if kind == "line":
                self._writer, last = frame.f_lineno, lines[frame.f_lineno]
                if not self._lines or self._lines[-1] != self._writer:
                    self._lines.append(self._writer)
            elif kind == "return" and (caller := frame.f_back):
                # A new board or die comes from its `return`, and anything else from the caller.
                is_state = type(value) in (list, tuple, dict)
                if not is_state and caller.f_code.co_filename == self._path:
                    self._writer = caller.f_lineno
            self._events += 1
            if self._events > MOST_LINES or self._copied > MOST_VALUES:
                self.save(is_whole=False, ended=False)
                os._exit(1)
            return event

        return event

    def save(self, *, is_whole: bool, ended: bool) -> None:
        with open(self._output, "wb") as file:  # noqa: PTH123
            marshal.dump((is_whole, ended, self._lines, self._printing, self._changes), file)

    def _after(self, frame: FrameType, effects: Effects) -> None:
        if effects.prints:
            self._printing.add(effects.prints)
        if effects.names:
            # In Python 3.12, a look at a module's locals wipes those of its comprehensions.
            local = frame.f_locals if frame.f_code.co_flags & _FUNCTION else {}
            for name in effects.names:
                if name in local:
                    self._note((frame.f_code.co_name, name), local[name])
                else:
                    self._note(("<module>", name), frame.f_globals.get(name))
        if effects.mutates:
            for variable, value in list(self._mutable.items()):
                self._note(variable, value)

    def _note(self, variable: Variable, value: object) -> None:
        new, old = value, self._copies.get(variable)
        if type(value) in _ATOMS:
            self._mutable.pop(variable, None)
            new = value if sys.getsizeof(value) <= LARGEST else None
        else:
            self._mutable[variable], self._room = value, LARGEST
            try:
                if type(value) is list and value == old:
                    return
                is_own = type(value).__module__ == "__main__" and not isinstance(value, _SEQUENCES)
                if is_own and variable[0][0] != ".":
                    for name, attribute in list(vars(value).items())[:LARGEST]:
                        self._note((f".{type(value).__name__}", name), attribute)
                    return
                new = self._copy(value, 3)
            except Exception:  # Comparing may run any code of the program's.
                new = None
            if new is None or type(value) is tuple:
                del self._mutable[variable]
            self._copied += LARGEST - self._room
        if new != old:
            self._copies[variable] = new
            self._changes.append((*variable, len(self._lines), self._writer, new))

    def _copy(self, value: object, depth: int) -> object:
        """As lists, tuples and dicts of atoms. Anything else is a `TypeError`."""
        if type(value) in _ATOMS:
            return value
        if hasattr(value, "tolist") and getattr(value, "size", LARGEST + 1) <= LARGEST:
            return self._copy(value.tolist(), depth)
        if not depth or not isinstance(value, (dict, *_SEQUENCES)) or len(value) > self._room:
            raise TypeError
        self._room -= len(value)
        if isinstance(value, dict):
            return {self._copy(k, 1): self._copy(v, depth - 1) for k, v in value.items()}
        kind = tuple if isinstance(value, tuple) else list
        if _ATOMS.issuperset(map(type, value)):
            return kind(value)
        return kind([self._copy(item, depth - 1) for item in value])


def main() -> None:
    path = f"{os.getcwd()}/traced.py"  # noqa: PTH109
    with open(path, "rb") as source:  # noqa: PTH123
        code = compile(source.read(), path, "exec")
    tracer, ended = Tracer(path), False
    program = sys.modules["__main__"] = ModuleType("__main__")
    vars(program).update(__file__=path, __builtins__=builtins)
    sys.settrace(tracer.call)  # type: ignore[arg-type]
    try:
        exec(code, vars(program))
        ended = True
    except SystemExit as end:
        ended = not end.code
        raise
    finally:
        # An error in the tracer, such as too deep a recursion, switches it off.
        is_whole = sys.gettrace() == tracer.call
        sys.settrace(None)
        tracer.save(is_whole=is_whole, ended=ended and is_whole)


if __name__ == "__main__":
    main()
