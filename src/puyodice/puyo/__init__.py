"""Puyo Puyo chains: single boards, batches, moves and search."""

import lazy_loader

# Each name in the stub is imported on first use, so that only batches wait for NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("RuledArray")  # It is here only because pickles of arrays name it.
