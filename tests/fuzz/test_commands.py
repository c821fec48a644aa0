import json
import subprocess
import sys

import pytest
from known import lines

BOARD = "......\n" * 9 + lines("G...../RGG.../RRRGY.")
GAME = lines("1 4 0 0 4/0 7 8 9/1 1 1 1")
COMMANDS = ["puyo", "dice", "check", "gen", "fuzz", "exhaust", "solve"]
PUZZLE = "https://ips.karou.jp/simu/pn.html?g008g09g0_c1"


def outcome(result):
    return result.returncode, result.stdout, result.stderr


def test_fuzz(cli):
    report = json.loads(cli("fuzz", "11559", "--cases=3000", "--rules=tsu", "--json").stdout)
    assert (report["ok"], report["engines"]["flood"], sum(report["histogram"])) == (
        True,
        3000,
        3000,
    )
    status, output, errors = outcome(cli("fuzz", "dice", "--cases=1", "--start=99"))
    assert (status, errors) == (0, b"")
    assert b"No difference in 1 case " in output


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_difference_is_status_1_with_its_replay(options):
    planted = (
        "from puyodice import cli, reference\nreal = reference.puyo_simulate\n"
        "reference.puyo_simulate = lambda rows, **rules: real(rows, pop=5)\ncli.main()"
    )
    result = subprocess.run(
        [sys.executable, "-c", planted, "fuzz", "puyo", *options], capture_output=True
    )
    assert result.returncode == 1
    assert b"puyodice fuzz puyo --seed 0 --start" in result.stdout


def test_exhaust(cli):
    census = json.loads(
        cli("exhaust", "--width=4", "--height=1", "--colors=2", "--verify", "--json").stdout
    )
    assert (census["boards"], census["histogram"], census["witnesses"]) == (
        81,
        [79, 2],
        ["....", "RRRR"],
    )
    assert cli("exhaust", "dice", "--moves=3", stdin=GAME).stdout.startswith(
        b"84 sequences to visit."
    )
