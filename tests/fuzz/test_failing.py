"""Runs that cannot go on, or must not."""

import threading
from collections import Counter

import pytest

from puyodice import InputError, fuzz, puyo, reference
from puyodice._base import parallel
from puyodice.fuzz._census import CoreCensus

SAMPLE = {"width": 6, "height": 12, "colors": 5, "sample": 100_000}


def test_ctrl_c_does_not_wait_for_other_threads_to_finish_their_cases(monkeypatch):
    real, calls, helping = reference.puyo_simulate, Counter(), threading.Event()

    def simulate(*arguments, **rules):
        calls[threading.get_ident()] += 1
        if len(calls) == 2:
            helping.set()
        helping.wait(60)
        return real(*arguments, **rules)

    def interrupted(future):
        helping.wait(60)
        raise KeyboardInterrupt

    monkeypatch.setattr(reference, "puyo_simulate", simulate)
    monkeypatch.setattr(parallel, "wait_for", interrupted)
    with pytest.raises(KeyboardInterrupt):
        fuzz.run("puyo", cases=10**8, backends=["flood"], reference_every=1, threads=2)
    assert len(calls) == 2
    assert max(calls.values()) < 7000  # A whole chunk has more.


@pytest.mark.parametrize(
    "call",
    [lambda: fuzz.exhaust(**SAMPLE, threads=2), lambda: fuzz.run("puyo", cases=10**6, threads=2)],
)
def test_threads_that_cannot_start_are_an_os_error(monkeypatch, call):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    with pytest.raises(OSError, match="fewer threads"):
        call()


@pytest.mark.parametrize(
    "outputs",
    [["--checkpoint=./game.txt"], ["--chart=game.txt"], ["--chart=a", "--checkpoint=./a"]],
)
def test_no_output_replaces_an_input(cli, tmp_path, outputs):
    (tmp_path / "game.txt").write_text(game := "1 2 0 0 1\n0 7\n1\n")
    result = cli("exhaust", "dice", "game.txt", "--moves=2", *outputs)
    assert (result.returncode, result.stdout, result.stderr.count(b"is also")) == (2, b"", 1)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"game.txt": game}


def test_a_chart_replaces_only_a_picture(cli, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    result = cli("exhaust", "--width=2", "--height=2", "--colors=2", "--chart=notes.txt")
    assert (result.returncode, result.stdout, notes.read_text()) == (2, b"", "mine")


@pytest.mark.parametrize("name", ["", "new/"])
@pytest.mark.parametrize(
    "command",
    [
        ["exhaust", "--width=2", "--height=2", "--colors=2", "--chart"],
        ["exhaust", "--width=2", "--height=2", "--colors=2", "--checkpoint"],
        ["check", "puyo", __file__, "--html"],
    ],
)
def test_an_output_must_be_the_name_of_a_file(cli, tmp_path, command, name):
    result = cli(*command, name)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (2, b"", [])
    assert b"give the name of a file" in result.stderr


def test_exhaust_runs_on_the_threads_that_it_is_given(monkeypatch):
    space = CoreCensus
    real, both, threads = space.visit, threading.Barrier(2), set()

    def visit(*arguments):
        if threading.get_ident() not in threads:
            threads.add(threading.get_ident())
            both.wait(60)
        return real(*arguments)

    monkeypatch.setattr(space, "visit", visit)
    assert fuzz.exhaust(**SAMPLE, threads=2).ok
    assert len(threads) == 2


@pytest.fixture
def dask(tmp_path, monkeypatch):
    """A scheduler with two workers, in this process, and on loopback."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=str(tmp_path),
    ) as local:
        yield local


def test_a_cluster_that_cannot_be_reached_is_status_2(cli):
    pytest.importorskip("distributed")
    result = cli("fuzz", "puyo", "--scheduler=nowhere://at:all")
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)


def test_a_function_is_tested_and_shrunk_on_a_cluster(dask):
    def capped(boards):
        return puyo.chains(boards).clip(0, 5)

    options = {"cases": 50_000, "engine": capped, "batch": True}
    with dask.get_client() as client:
        executor = client.get_executor(pure=False)
        found = fuzz.run("puyo", **options, executor=executor).counterexample
        with pytest.raises(InputError, match="shape"):
            fuzz.exhaust(**SAMPLE, engine=len, batch=True, executor=executor)
    assert found == fuzz.run("puyo", **options).counterexample
