import json
import math
import pickle
import xml.etree.ElementTree as ET
from concurrent.futures import Executor, Future

import pytest

from puyodice import InputError, dice, fuzz

REAL = {"width": 6, "height": 12, "colors": 5}
PINNED = [434, 3691, 3447, 1619, 604, 160, 35, 9, 2]
GAME = dice.Game([[1, 2, 0], [3, 0, 4]], (1, 1))


def sizes(width, height, colors):
    return {"width": width, "height": height, "colors": colors}


@pytest.mark.parametrize(
    "space",
    [
        *(sizes(*size) for size in [(6, 1, 2), (4, 3, 3), (3, 3, 4), (2, 4, 5), (1, 13, 2)]),
        *(sizes(*size) for size in [(4, 2, 1), (7, 2, 2), (2, 3, 6), (1, 14, 2)]),
        {"problem": "dice", "game": GAME, "moves": 4},
    ],
    ids=str,
)
def test_a_sample_agrees_with_the_whole_space(space):
    whole, sample = fuzz.exhaust(**space), fuzz.exhaust(**space, sample=200_001, seed=8)
    assert sample.cases == sum(sample.histogram) == 200_001
    for seen, (share, exact) in zip(sample.histogram, whole.intervals, strict=True):
        assert share == exact
        assert abs(seen - share * sample.cases) <= 4 * math.sqrt(sample.cases * share * (1 - share))


def test_the_intervals_hold_the_truth_19_times_in_20():
    space = sizes(3, 3, 2)
    truth = [count / 3375 for count in (1555, 1684, 136)]
    runs = [fuzz.exhaust(**space, sample=2000, seed=seed, threads=1) for seed in range(200)]
    held = [
        low <= p <= high for r in runs for p, (low, high) in zip(truth, r.intervals, strict=True)
    ]
    assert 0.92 < sum(held) / len(held) < 0.985


@pytest.mark.parametrize(("count", "total"), [(81, 263), (1, 29), (3, 10**10)])
def test_each_end_of_an_interval_is_where_the_count_becomes_unlikely(count, total):
    census = fuzz.Census(total, {}, [count, total - count], 0, None, {}, sampled=True)
    for share in census.intervals[0]:
        deviation = math.sqrt(total * share * (1 - share))
        assert (abs(count - total * share) - 0.5) / deviation == pytest.approx(1.959964)


class Pickling(Executor):
    def submit(self, *task):
        function, *arguments = pickle.loads(pickle.dumps(task))
        future = Future()
        future.set_result(function(*arguments))
        return future


def test_a_sample_never_changes(backend):
    census = fuzz.exhaust(**REAL, sample=10_001, seed=2**64 - 1, threads=3)
    assert census.histogram == PINNED
    assert {k: board.chains() for k, board in census.witnesses.items()} == {
        k: k for k, count in enumerate(PINNED) if count
    }
    other = fuzz.exhaust(**REAL, sample=10_001, seed=2**64 - 1, verify=True, executor=Pickling())
    assert (other.ok, other.histogram, other.witnesses) == (True, PINNED, census.witnesses)


def test_a_sample_resumes_and_no_other_run_takes_its_checkpoint(tmp_path):
    def interrupt(done):
        if done > 30_000:
            raise KeyboardInterrupt

    path, options, done = tmp_path / "run.json", sizes(4, 4, 3) | {"sample": 100_000}, []
    with pytest.raises(KeyboardInterrupt):
        fuzz.exhaust(**options, checkpoint=path, progress=interrupt, threads=1)
    assert json.loads(path.read_text())["done"] > 0
    for other in [{"sample": None}, {"sample": 100_001}, {"seed": 1}]:
        with pytest.raises(InputError, match="another run"):
            fuzz.exhaust(**options | other, checkpoint=path)
    resumed = fuzz.exhaust(**options, checkpoint=path, progress=done.append)
    straight = fuzz.exhaust(**options)
    assert done[0] > 30_000
    assert (resumed.histogram, resumed.witnesses) == (straight.histogram, straight.witnesses)


def test_walks_on_a_huge_map_use_only_what_they_reach():
    row = bytes(range(1, 9)) * 512
    huge = dice.Game([row] * 4096, (4094, 2001))
    small = dice.Game([row[1997:2006]] * 6, (4, 4))
    census = fuzz.exhaust("dice", game=huge, moves=4)
    assert census.histogram == fuzz.exhaust("dice", game=small, moves=4).histogram
    assert all(game.run().die.top == top for top, game in census.witnesses.items())
    assert all(game.position == huge.position for game in census.witnesses.values())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample": 0}, "sample must be"),
        ({"sample": 2**63}, "sample must be"),
        ({"sample": 1e6}, "whole number"),
        ({"sample": 1, "seed": -1}, "seed must be"),
        ({"seed": 1}, "only to a sample"),
        ({}, "--sample"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        fuzz.exhaust(**REAL, **options)


def test_the_command_gives_intervals_and_a_chart(cli, tmp_path):
    size = [f"--{name}={value}" for name, value in REAL.items()]
    result = cli("exhaust", *size, "--sample=5000", "--seed=3", "--chart=chart.svg", "--json")
    report, census = json.loads(result.stdout), fuzz.exhaust(**REAL, sample=5000, seed=3)
    assert (report["boards"], report["histogram"]) == (5000, census.histogram)
    assert list(map(tuple, report["intervals"])) == census.intervals
    bars = ET.parse(tmp_path / "chart.svg").findall(".//{*}rect/{*}title")
    assert [bar.text for bar in bars] == [
        f"{k}: {n:,}" for k, n in enumerate(census.histogram) if n
    ]
