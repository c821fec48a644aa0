"""Names that a package imports on first use, so that single boards never wait for NumPy."""

import importlib
import sys
from collections.abc import Callable


def on_first_use(
    name: str, modules: dict[str, list[str]]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A `__getattr__` and a `__dir__` for a module, given the names in each of its package's."""
    homes = {name: module for module, names in modules.items() for name in names}
    namespace = vars(sys.modules[name])
    owner, package = name, namespace["__package__"]

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {owner!r} has no attribute {name!r}")
        namespace[name] = getattr(importlib.import_module(f"{package}.{homes[name]}"), name)
        return namespace[name]

    return load, lambda: sorted({*namespace, *homes})
