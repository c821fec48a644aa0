"""A script that sees where a Python program is when it does not end, as watcher.py describes.

Its argument is the program, which runs at full speed until the watch begins.
"""

import _thread
import os
import runpy
import signal
import sys
import threading
import time
from collections import Counter
from types import FrameType
from typing import Any

WATCHED_SECONDS = 0.3
DEEP = 2000


class Watch:
    def __init__(self, file: str) -> None:
        self._file = file
        self._report = os.dup(2)
        self._reached: dict[FrameType, set[int]] = {}
        """The calls that were under way when the watch began, the outermost first."""

    def run(self) -> None:
        for stream in 1, 2:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        # Only a thread itself can start its tracing, so the main one is made to.
        signal.signal(signal.SIGTERM, self._begin)
        threading.Thread(target=self._watch, daemon=True).start()
        sys.argv[:] = [self._file]
        runpy.run_path(self._file, run_name="__main__")

    def _watch(self) -> None:
        time.sleep(float(os.environ["PUYODICE_WATCH"]))
        stack = max(map(self._calls, sys._current_frames().values()), key=len)  # noqa: SLF001
        lines = [call.f_lineno for call in stack]
        if len(lines) > DEEP:
            self._end("deep", [Counter(lines).most_common(1)[0][0]])
        _thread.interrupt_main(signal.SIGTERM)
        time.sleep(WATCHED_SECONDS)
        if moving := next(filter(None, self._reached.values()), None):
            self._end("moving", list(moving))
        self._end("still", lines[-1:])

    def _begin(self, _: int, frame: FrameType | None) -> None:
        self._reached = {call: set() for call in self._calls(frame)}
        for call in self._reached:
            call.f_trace = self._note
        sys.settrace(lambda *_: None)

    def _note(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            self._reached[frame].add(frame.f_lineno)
        return self._note

    def _calls(self, frame: FrameType | None) -> list[FrameType]:
        calls = []
        while frame:
            if frame.f_code.co_filename == self._file:
                calls.append(frame)
            frame = frame.f_back
        return calls[::-1]

    def _end(self, kind: str, lines: list[int]) -> None:
        os.write(self._report, f"puyodice-watch {kind} {' '.join(map(str, lines))}\n".encode())
        os._exit(0)


if __name__ == "__main__":
    Watch(sys.argv[1]).run()
