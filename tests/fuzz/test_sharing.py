"""Executors and checkpoints, which `fuzz.run` and `exhaust` have in common."""

import functools
import json
import multiprocessing
import shutil
import threading
import time
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from dataclasses import replace
from pathlib import Path

import functions
import numpy as np
import pytest
from memory import traced

from puyodice import InputError, dice, fuzz, puyo
from puyodice._core.puyo import spaces

MARKED = dice.Game([[1, 2, 0], [3, 0, 4]], (1, 1), die=(1, 2, 3, 4, 5, 6))
BOARDS = functools.partial(fuzz.exhaust, **functions.SIZE, batch=True)
RANDOM = functools.partial(fuzz.run, "puyo", cases=300_000, seed=5, batch=True)
WALKS = functools.partial(fuzz.exhaust, "dice", game=MARKED, moves=6, batch=True)
RIGHT = [(BOARDS, functions.right), (RANDOM, puyo.chains), (WALKS, dice.run)]
each_run = pytest.mark.parametrize(("run", "engine"), RIGHT, ids=["boards", "random", "walks"])


def timeless(report):
    return replace(report, seconds=0)


def processes():
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))


@pytest.fixture(scope="module", params=[processes, lambda: ThreadPoolExecutor(3)], ids="pt")
def pool(request):
    with request.param() as pool:
        yield pool


@pytest.mark.parametrize(
    ("run", "engine"),
    [
        *RIGHT,
        (BOARDS, functions.wrong_on_one_board),
        (functools.partial(RANDOM, start=0), functions.stops_at_8),
        (functools.partial(RANDOM, cases=20_000), None),
    ],
)
def test_the_report_is_the_same_however_the_work_is_shared(pool, run, engine):
    assert timeless(run(engine=engine, executor=pool)) == timeless(run(engine=engine))


def test_ranges_grow_and_the_report_stays_the_same(monkeypatch):
    class Counting(ThreadPoolExecutor):
        def submit(self, *task):
            tasks.append(task)
            return super().submit(*task)

    monkeypatch.setattr("puyodice.fuzz._ranges._RANGES_IN_FLIGHT", 2)
    monkeypatch.setattr("puyodice.fuzz._function.UserFunction.seconds_for_a_range", 1e6)
    monkeypatch.setattr("puyodice.fuzz._plans._CHUNK_CELLS", 1 << 16)
    tasks, options = [], {"engine": functions.wrong_on_one_board}
    with Counting(2) as pool:
        assert timeless(BOARDS(**options, executor=pool)) == timeless(BOARDS(**options))
    assert len(tasks) < 1_234_567 // 1024 // 4


def test_an_exception_that_cannot_be_unpickled_is_still_a_counterexample(pool):
    found = BOARDS(engine=functions.raises_stubbornly, executor=pool).counterexample
    assert isinstance(found.actual, Exception)
    assert "lost at 3" in str(found)


def test_a_function_that_cannot_be_pickled_is_refused():
    with processes() as pool, pytest.raises(InputError, match="top level of a module"):
        BOARDS(engine=lambda boards: 0, executor=pool)


def counting(engine, sizes):
    def counted(*batch, **keywords):
        sizes.append(len(batch[0]))
        return engine(*batch, **keywords)

    return counted


@each_run
def test_after_ctrl_c_each_case_runs_once(tmp_path, run, engine):
    def interrupt(done):
        if len(sizes) > 5:
            raise KeyboardInterrupt

    sizes, done = [], []
    options = {"engine": counting(engine, sizes), "checkpoint": tmp_path / "run.json"}
    with pytest.raises(KeyboardInterrupt):
        run(**options, progress=interrupt)
    resumed = run(**options, progress=done.append)
    assert timeless(resumed) == timeless(run(engine=engine)) == timeless(run(**options))
    assert sum(sizes) == resumed.cases + sum(resumed.extra.values())
    assert (done[-1], done) == (resumed.cases, sorted(done))


class Losing(Executor):
    """It runs every task at once, but for the third and the sixth."""

    count = 0

    def submit(self, function, *arguments):
        future, self.count = Future(), self.count + 1
        if self.count in (3, 6):
            future.set_exception(BrokenExecutor())
        else:
            future.set_result(function(*arguments))
        return future


@each_run
def test_ranges_that_overtook_a_lost_one_are_kept(tmp_path, run, engine):
    sizes = []
    options = {"engine": counting(engine, sizes), "checkpoint": tmp_path / "run.json"}
    with pytest.raises(BrokenExecutor):
        run(**options, executor=Losing())
    resumed = run(**options)
    assert timeless(resumed) == timeless(run(engine=engine))
    assert sum(sizes) == resumed.cases + sum(resumed.extra.values())


def test_a_counterexample_is_found_again_from_its_checkpoint(tmp_path, pool):
    options = {"engine": functions.wrong_on_one_board, "checkpoint": tmp_path / "run.json"}
    first = BOARDS(**options, executor=pool)
    assert (first.ok, timeless(BOARDS(**options))) == (False, timeless(first))


def test_a_crash_of_a_worker_keeps_the_checkpoint(tmp_path, monkeypatch):
    (fuse := tmp_path / "fuse").touch()
    monkeypatch.setenv("FUSE", str(fuse))
    options = {"engine": functions.dies_once, "checkpoint": tmp_path / "run.json"}
    with processes() as pool, pytest.raises(BrokenExecutor):
        BOARDS(**options, executor=pool)
    saved = json.loads(options["checkpoint"].read_text())
    assert saved["done"] or saved["ahead"]
    assert timeless(BOARDS(**options)) == timeless(BOARDS(engine=functions.right))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (puyo.chains, functions.stops_at_8),
        (puyo.chains, None),
        (lambda b: puyo.chains(b), lambda b: puyo.chains(b) * 0),
        tuple(functools.partial(puyo.chains, settle=settle) for settle in (True, False)),
    ],
)
@pytest.mark.parametrize(
    "run",
    [
        functools.partial(fuzz.run, "puyo", cases=1, start=0),
        functools.partial(fuzz.exhaust, width=1, height=1, colors=1, rules=puyo.BOJ),
    ],
)
def test_a_checkpoint_refuses_another_engine(tmp_path, run, first, second):
    run(engine=first, batch=True, checkpoint=(path := tmp_path / "run.json"))
    text = path.read_text()
    with pytest.raises(
        InputError, match=r"another run: (its engine|its reference_every|the function)"
    ):
        run(engine=second, batch=bool(second), checkpoint=path)
    assert path.read_text() == text


@pytest.mark.parametrize(
    "other", [{"seed": 1}, {"start": 0}, {"cases": 2}, {"rules": puyo.TSU}, {"colors": 3}]
)
def test_a_checkpoint_of_fuzz_refuses_other_cases(tmp_path, other):
    options = {"cases": 1, "engine": puyo.chains, "batch": True, "checkpoint": tmp_path / "run"}
    fuzz.run("puyo", **options)
    with pytest.raises(InputError, match=f"another run: its {next(iter(other))}"):
        fuzz.run("puyo", **options | other)
    with pytest.raises(InputError, match="another run: one of fuzz"):
        BOARDS(engine=functions.right, checkpoint=options["checkpoint"])


STORED = {
    "sample": lambda **more: fuzz.exhaust(
        width=6, height=12, colors=5, sample=300_001, seed=3, **more
    ),
    "dice": functools.partial(WALKS, batch=False),
    "engine": functools.partial(BOARDS, engine=functions.right),
    "fuzz": functools.partial(RANDOM, engine=functions.stops_at_8, start=0, kind="stable"),
}


@pytest.mark.parametrize("name", STORED)
def test_a_stored_checkpoint_of_each_kind_resumes(tmp_path, name):
    stored = Path(__file__).parents[1] / "stored" / f"checkpoint-{name}-1.json"
    assert json.loads(stored.read_text())["done"] > 0
    resumed, straight = STORED[name](checkpoint=shutil.copy(stored, tmp_path)), STORED[name]()
    assert replace(resumed, seconds=0, engines={}) == replace(straight, seconds=0, engines={})


def test_memory_does_not_grow_with_the_cases():
    def peak(cases):
        with traced() as used:
            fuzz.exhaust(**functions.SIZE, sample=cases, engine=functions.right, batch=True).check()
        return used.peak

    peak(1)  # The first run of a process asks for a large block, which it never touches.
    np.testing.assert_allclose(peak(1 << 20), peak(1 << 23), rtol=0.1)


def test_a_range_that_was_halted_is_not_taken_for_finished(tmp_path, monkeypatch):
    def visit(engine, first, stop, verify, halt):
        while first and not halt[0]:
            started.set()
            time.sleep(0.001)
        return real(engine, first, stop, verify, halt)

    def interrupt(done):
        started.wait(60)
        raise KeyboardInterrupt

    real, started = spaces.visit_units, threading.Event()
    options = functions.SIZE | {"checkpoint": tmp_path / "run.json"}
    with monkeypatch.context() as patched:
        patched.setattr(spaces, "visit_units", visit)
        with pytest.raises(KeyboardInterrupt):
            fuzz.exhaust(**options, threads=2, progress=interrupt)
    assert timeless(fuzz.exhaust(**options)) == timeless(fuzz.exhaust(**functions.SIZE))


def test_with_an_executor_the_function_runs_nowhere_else():
    def engine(boards):
        threads.add(threading.current_thread())
        return functions.stops_at_8(boards)

    threads = set()
    with ThreadPoolExecutor(2) as pool:
        assert RANDOM(engine=engine, executor=pool).counterexample.shrunk
    assert threading.current_thread() not in threads
