"""What the single and the vector environment have in common, beside their games."""

import copy
import functools
import sys
import threading
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from puyodice.env._games import METADATA, checked_limit

P = ParamSpec("P")
T = TypeVar("T")
Env = TypeVar("Env", bound="Lockable")


class _NotGiven(int):
    """A default that can be told from the same number when a caller gives it."""


DEFAULT_STEPS = _NotGiven(500)
_MAKE = ("gymnasium.envs", "make")


def step_limit(max_steps: int | None, max_episode_steps: int | None) -> int:
    """The smaller of those that were given. As in Gymnasium, -1 episode steps are no limit."""
    own = checked_limit("max_steps", max_steps)
    if max_episode_steps is None:
        return own
    is_endless = isinstance(max_episode_steps, int) and max_episode_steps == -1
    other = checked_limit("max_episode_steps", None if is_endless else max_episode_steps)
    return other if isinstance(max_steps, _NotGiven) else min(own, other)


def unless_make_has_a_limit(max_steps: int | None) -> int | None:
    """No limit in place of the default, if `gymnasium.make` is the caller's caller and has one.

    `make` does not pass its limit on, so it is read from there. Registering the default instead
    would wrap a larger `max_steps` in a `TimeLimit` of 500.
    """
    maker = sys._getframe(1).f_back  # noqa: SLF001
    is_make = maker and (maker.f_globals.get("__package__"), maker.f_code.co_name) == _MAKE
    names = maker.f_locals if maker and is_make and isinstance(max_steps, _NotGiven) else {}
    registered = getattr(names.get("env_spec"), "max_episode_steps", None)
    if names.get("max_episode_steps") is None and registered is None:
        return max_steps
    names.get("env_spec_kwargs", {})["max_steps"] = None  # So that `env.spec` makes the same again.
    return None


def own_metadata() -> dict[str, Any]:
    """Gymnasium's wrappers write to it."""
    return copy.deepcopy(METADATA)


class Lockable:
    """The core runs without the GIL, so threads that share an environment must take turns."""

    def __init__(self) -> None:
        self._lock = threading.RLock()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())


def locked(method: Callable[Concatenate[Env, P], T]) -> Callable[Concatenate[Env, P], T]:
    @functools.wraps(method)
    def in_turn(self: Env, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._lock:
            return method(self, *args, **kwargs)

    return in_turn
