import json

from known import lines

BOARD = "......\n" * 9 + lines("G...../RGG.../RRRGY.")
GAME = lines("1 4 0 0 4/0 7 8 9/1 1 1 1")
COMMANDS = ["puyo", "dice", "check", "gen", "fuzz", "exhaust", "solve"]
PUZZLE = "https://ips.karou.jp/simu/pn.html?g008g09g0_c1"


def outcome(result):
    return result.returncode, result.stdout, result.stderr


def test_solve(cli):
    found = json.loads(cli("solve", PUZZLE + "__u02", "--json").stdout)
    assert found["queue"] == ["RG"]
    assert found["solutions"]
    assert {solution["chains"] for solution in found["solutions"]} == {2}
    assert cli("solve", PUZZLE, "--chains=3").stdout.strip() == b"No solution exists."
    assert (
        b"1 solution (the limit)"
        in cli("solve", "--queue=RR,RR", "--empty", "--clear=all", "--limit=1").stdout
    )
    assert b"2 chains" in cli("solve", "--queue", "RG RG RG RG", "--empty").stdout
