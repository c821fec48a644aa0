"""Another engine, loaded from a shared library that the caller names.

The library exports these C functions. Cells are as in puyodice, with at most four colours.

    const char *peer_name(void);
    void *peer_load(const uint8_t *cells, size_t count, int height);
    void peer_free(void *boards);
    void peer_chains(void *boards, uint16_t *chains);
    void peer_simulate(void *boards, uint16_t *chains, int64_t *scores);
    void peer_expand(void *boards, int pivot, int child, uint16_t *chains, int64_t *scores);

`peer_load` converts to the peer's own layout, and is not timed. `peer_expand` writes 22 results for
each board, by column and then rotation.
"""

import ctypes
import weakref
from pathlib import Path

import numpy as np


class Peer:
    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path.resolve()))
        self.library.peer_name.restype = ctypes.c_char_p
        self.library.peer_load.restype = ctypes.c_void_p
        self.name = self.library.peer_name().decode()


class PeerBoards:
    def __init__(self, peer: Peer, boards: np.ndarray) -> None:
        self.library, self.count = peer.library, len(boards)
        loaded = self.library.peer_load(boards.ctypes, ctypes.c_size_t(self.count), boards.shape[1])
        self.handle = ctypes.c_void_p(loaded)
        weakref.finalize(self, self.library.peer_free, self.handle)

    def chains(self) -> np.ndarray:
        chains = np.empty(self.count, np.uint16)
        self.library.peer_chains(self.handle, chains.ctypes)
        return chains

    def scores(self) -> np.ndarray:
        chains, scores = np.empty(self.count, np.uint16), np.empty(self.count, np.int64)
        self.library.peer_simulate(self.handle, chains.ctypes, scores.ctypes)
        return scores

    def child_scores(self, pivot: int, child: int) -> np.ndarray:
        chains, scores = np.empty(22 * self.count, np.uint16), np.empty(22 * self.count, np.int64)
        self.library.peer_expand(self.handle, pivot, child, chains.ctypes, scores.ctypes)
        return scores
