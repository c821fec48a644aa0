import gc
import tracemalloc
from contextlib import contextmanager
from types import SimpleNamespace


@contextmanager
def traced():
    """Afterwards, `kept` is the bytes that the block left, and `peak` the most that it held."""
    used = SimpleNamespace()
    # Without the GIL, a collection itself takes memory, in proportion to all that pytest holds.
    gc.disable()
    tracemalloc.start()
    try:
        yield used
        used.kept, used.peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
