import _thread
import signal
import sys
import threading
import time

import pytest
from judge.living import wait_until

from puyodice import InputError, fuzz, judge
from puyodice._base.parallel import for_each_slice


@pytest.mark.parametrize("threads", [None, 1, 2, 7])
@pytest.mark.parametrize("total", [0, 1, 10, 11, 1000])
def test_every_index_is_visited_once(total, threads):
    seen = []
    for_each_slice(lambda part: seen.extend(range(part.start, part.stop)), total, 10, threads)
    assert sorted(seen) == list(range(total))


def test_slices_really_run_at_the_same_time():
    meeting = threading.Barrier(3, timeout=30)
    names = set()
    for_each_slice(lambda part: names.add((threading.get_ident(), meeting.wait())), 3, 1, 3)
    assert len({ident for ident, _ in names}) == 3


def test_the_earliest_error_wins_even_if_it_comes_last():
    later_failed = threading.Event()

    def work(part):
        if part.start == 0:
            later_failed.wait(30)
        later_failed.set()
        raise ValueError(f"slice {part.start}")

    with pytest.raises(ValueError, match="slice 0"):
        for_each_slice(work, 100, 1, 2)


@pytest.fixture
def _ctrl_c_is_heard():
    """A test run in the background inherits an ignored SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("_ctrl_c_is_heard")
def test_ctrl_c_ends_an_endless_batch_and_its_threads():
    def work(part):
        if part.start == 100:
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        for_each_slice(work, 2**62, 1, 3)
    for thread in threading.enumerate():
        if thread.name == "puyodice":
            thread.join(30)  # It was still starting when the interrupt came.
    assert "puyodice" not in [thread.name for thread in threading.enumerate()]


SLOW = """\
import pathlib, sys, time
pathlib.Path(sys.argv[1], "began").touch()
time.sleep(20)
pathlib.Path(sys.argv[1], "ended").touch()
"""


@pytest.mark.usefixtures("_ctrl_c_is_heard")
@pytest.mark.parametrize(
    "call",
    [
        lambda words: fuzz.run("puyo", engine=words, time_limit=60),
        lambda words: judge.check("puyo", words, time_limit=60),
        lambda words: judge.check("puyo", words, time_limit=60, input="......\n" * 12),
    ],
    ids=["fuzz", "check", "input"],
)
def test_ctrl_c_is_heard_though_it_wakes_no_wait(tmp_path, call):
    """Nor does a real signal that comes just before the wait, or to another thread."""

    def interrupt():
        wait_until((tmp_path / "began").exists)
        time.sleep(0.3)
        _thread.interrupt_main()

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        call([sys.executable, "-c", SLOW, str(tmp_path)])
    assert not (tmp_path / "ended").exists()


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2"])
def test_a_bad_thread_count_is_refused_even_for_no_work(threads):
    with pytest.raises(InputError, match="threads"):
        for_each_slice(print, 0, 1, threads)
