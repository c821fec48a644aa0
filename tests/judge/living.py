"""Whether processes that a test started are still there."""

import os
import sys
import time
from pathlib import Path

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs Unix processes")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def is_running(pid):
    try:
        if sys.platform == "win32":
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
            state = _winapi.WaitForSingleObject(handle, 0)
            _winapi.CloseHandle(handle)
            return state == _winapi.WAIT_TIMEOUT
        if sys.platform == "linux":
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] not in "ZX"
        os.kill(pid, 0)
    except OSError:
        return False
    return True


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_all_end(folder):
    """`folder` has a file for each process, named by its id."""
    pids = [int(path.name) for path in folder.iterdir()]
    assert pids
    wait_until(lambda: not any(map(is_running, pids)))
