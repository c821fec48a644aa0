import itertools
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from puyodice import InputError, dice, fuzz, reference
from puyodice._core.dice import roller as native_dice
from puyodice._core.puyo import spaces

SIZE = {"width": 4, "height": 4, "colors": 3}
HISTOGRAM = [65_444_851, 116_880_918, 30_392_628, 1_638_204, 2280]
GAME = dice.Game([[1, 2, 0], [3, 0, 4]], (1, 1))


def by_reference(width, height, colors):
    stacks = (itertools.product("RGBPYA"[:colors], repeat=n) for n in range(height + 1))
    columns = ["".join(stack).rjust(height, ".") for stack in itertools.chain(*stacks)]
    boards = (zip(*board, strict=True) for board in itertools.product(columns, repeat=width))
    counts = Counter(reference.puyo_chains(["".join(row) for row in rows]) for rows in boards)
    return [counts[k] for k in range(max(counts) + 1)]


@pytest.mark.parametrize(
    "size",
    [(1, 1, 1), (1, 9, 2), (2, 4, 2), (3, 3, 2), (4, 2, 3), (7, 1, 2), (2, 2, 6), (2, 14, 1)],
)
def test_small_spaces_agree_with_the_reference(size):
    census = fuzz.exhaust(width=size[0], height=size[1], colors=size[2])
    assert census.histogram == by_reference(*size)
    assert {k: reference.puyo_chains(str(b).split()) for k, b in census.witnesses.items()} == {
        k: k for k, count in enumerate(census.histogram) if count
    }


@pytest.mark.parametrize("size", [(3, 4, 3), (5, 3, 2), (6, 2, 2), (2, 4, 5)])
def test_symmetry_gives_the_totals_of_the_whole_space(backend, size):
    options = dict(zip(SIZE, size, strict=True))
    verified = fuzz.exhaust(**options, verify=True)
    assert verified.ok
    assert set(verified.engines) == {backend, "flood"}
    assert fuzz.exhaust(**options).histogram == verified.histogram
    assert verified.cases == sum(size[2] ** n for n in range(size[1] + 1)) ** size[0]


def test_any_executor_gives_the_same_totals_and_witnesses():
    alone = fuzz.exhaust(**SIZE, threads=1)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        shared = fuzz.exhaust(**SIZE, executor=pool)
    assert (alone.cases, alone.histogram) == (214_358_881, HISTOGRAM)
    assert (shared.histogram, shared.witnesses) == (HISTOGRAM, alone.witnesses)


def test_a_difference_under_verify_ends_the_run(monkeypatch):
    monkeypatch.setattr(spaces, "visit_units", lambda *arguments: ({}, bytes([1] * 16)))
    census = fuzz.exhaust(**SIZE, verify=True)
    assert (census.ok, census.cases, census.counterexample.expected) == (False, 0, 1)


def test_every_walk_is_played_once():
    walks = [moves for n in range(1, 6) for moves in itertools.product([1, 2, 3, 4], repeat=n)]
    tops = Counter(reference.dice_run(GAME.grid, GAME.position, moves).faces[0] for moves in walks)
    census = fuzz.exhaust("dice", game=GAME, moves=5)
    assert (census.ok, census.histogram) == (True, [tops[top] for top in range(max(tops) + 1)])
    assert all(game.run().die.top == top for top, game in census.witnesses.items())


def test_a_planted_fault_in_the_roller_is_found(monkeypatch):
    def run(*arguments):
        valid = real(*arguments)
        arguments[-2][arguments[-2] == 3] = 0
        return valid

    real = native_dice.run
    monkeypatch.setattr(native_dice, "run", run)
    assert fuzz.exhaust("dice", game=GAME, moves=6).counterexample.actual[-1] == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"width": 6, "height": 12, "colors": 5}, r"has 807,793,\S+ boards.*fuzz"),
        ({"width": 32, "height": 256, "colors": 16}, r"about 10\^"),
        ({"width": 21, "height": 1, "colors": 7}, "9,223,372,036,854,775,808 boards"),
        ({"problem": "dice", "game": GAME, "moves": 32}, "sequences.*fuzz"),
        ({"problem": "dice", "game": GAME, "moves": 10**20}, "sequences.*fuzz"),
        ({"width": 2}, "give width, height and colors"),
        ({"problem": "dice", "moves": 0}, "moves must"),
        ({**SIZE, "moves": 2}, "game and moves apply to dice, not to puyo"),
        ({"problem": "dice", "game": GAME, "moves": 2, "colors": 2}, "apply to puyo, not to dice"),
        ({**SIZE, "progress": 1}, "progress must be a function"),
        ({**SIZE, "executor": 4}, "executor must be"),
        ({**SIZE, "checkpoint": 1}, "checkpoint must be a path"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        fuzz.exhaust(**options)


def interrupt(done):
    if done > 10**8:
        raise KeyboardInterrupt


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_loses_nothing(tmp_path, threads):
    path, first = tmp_path / "run.json", []
    with pytest.raises(KeyboardInterrupt):
        fuzz.exhaust(**SIZE, checkpoint=path, progress=interrupt, threads=threads)
    resumed = fuzz.exhaust(**SIZE, checkpoint=path, progress=first.append)
    assert first[0] > 10**8 if first else threads > 1  # Threads may have finished the rest by then.
    assert (resumed.histogram, resumed.witnesses) == (HISTOGRAM, fuzz.exhaust(**SIZE).witnesses)
    assert fuzz.exhaust(**SIZE, checkpoint=path, progress=pytest.fail).histogram == HISTOGRAM


def test_a_checkpoint_of_version_1_keeps_opening(tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "stored" / "checkpoint-1.json", tmp_path)
    assert fuzz.exhaust(**SIZE, checkpoint=path).histogram == HISTOGRAM


@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("", "", {"colors": 1}, "another run: its colors is 2, not 1"),
        ("", "", {"verify": True}, "another run: its verify"),
        ('"version": 2', '"version": 3', {}, "newer puyodice"),
        ('"done": ', '"done": 1', {}, "damaged"),
        ("{", "my notes", {}, "not a checkpoint"),
    ],
)
def test_another_file_is_refused_and_left_alone(tmp_path, old, new, options, message):
    path, small = tmp_path / "run.json", {"width": 2, "height": 2, "colors": 2}
    fuzz.exhaust(**small, checkpoint=path)
    path.write_text(text := path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        fuzz.exhaust(**small | options, checkpoint=path)
    assert path.read_text() == text


LONG_RUN = ["exhaust", "--width=4", "--height=4", "--colors=3", "--json", "--checkpoint=run.json"]


def held_command(*options):
    """The command, which saves after each range, and after the first waits for a line of input."""
    script = """
import contextlib, sys
from puyodice import cli
from puyodice.cli import exhaust
from puyodice.fuzz import _ranges

def hold(done, first=iter([True])):
    if next(first, False):
        print("held", file=sys.stderr, flush=True)
        input()

exhaust.progress = lambda *_: contextlib.nullcontext(hold)
_ranges._SECONDS_BETWEEN_SAVES = -1
cli.main()
"""
    return [sys.executable, "-c", script, *LONG_RUN, *options]


PIPES = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)


def test_kill_9_loses_nothing(tmp_path, cli):
    with subprocess.Popen(held_command("--threads=1"), cwd=tmp_path, **PIPES) as process:
        assert process.stderr.readline().strip() == b"held"
        process.kill()
    tally = json.loads((tmp_path / "run.json").read_text())["tally"]
    assert 0 < sum(count for _, count, _ in tally) < sum(HISTOGRAM)
    assert json.loads(cli(*LONG_RUN).stdout)["histogram"] == HISTOGRAM


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGKILL")
def test_a_dask_cluster_survives_a_killed_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, silence_logs=50, **options
    ) as cluster:
        command = held_command(f"--scheduler={cluster.scheduler_address}")
        with subprocess.Popen(command, cwd=tmp_path, **PIPES) as process:
            assert process.stderr.readline().strip() == b"held"
            # However fast it is, a worker has ranges or results that the command still needs.
            workers = cluster.scheduler.workers.values()
            busiest = max(workers, key=lambda one: len(one.processing) + len(one.has_what))
            assert busiest.processing or busiest.has_what
            os.kill(cluster.workers[busiest.name].pid, signal.SIGKILL)
            output, _ = process.communicate(b"\n", timeout=300)
    assert json.loads(output)["histogram"] == HISTOGRAM
