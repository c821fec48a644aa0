import json

import pytest
from click.testing import CliRunner

from puyodice import puyo
from puyodice.cli import play

EMPTY = puyo.Board.empty(rules=puyo.TSU)


def test_a_game_as_json_as_a_url_and_as_a_page(cli, tmp_path):
    result = cli("play", "--seed", 7, "--moves", 6, "--json", "--html", "game.html")
    assert (result.returncode, result.stderr) == (0, b"")
    game = json.loads(result.stdout)
    assert game["queue"] == list(puyo.Replay(EMPTY, puyo.game_pairs(7)[:6]).queue)
    replay = puyo.Replay.from_url(game["url"])
    assert [list(placement) for placement in replay.placements] == game["placements"]
    assert (str(replay.final).split(), replay.score) == (game["board"], game["score"])
    assert game["best"]["score"] == max(outcome.score for outcome in replay.outcomes) > 0
    assert "seed 7" in (tmp_path / "game.html").read_text(encoding="utf-8")


def test_after_ctrl_c_the_moves_so_far_are_reported(monkeypatch):
    answers = iter([[(puyo.Placement(0, 0), 0.0)]] * 2)

    def rank_twice(*_, **__):
        for answer in answers:
            return answer
        raise KeyboardInterrupt

    monkeypatch.setattr(puyo, "rank_moves", rank_twice)
    result = CliRunner().invoke(play.command, ["--seed", "1"])
    summary, url = result.stdout.splitlines()
    assert summary == "Played 2 moves; nothing was fired."
    assert puyo.Replay.from_url(url).placements == ((0, 0), (0, 0))
    assert result.exit_code != 0


@pytest.mark.parametrize("known", [1, 3])
def test_the_player_sees_nothing_of_the_future(monkeypatch, known):
    """Games whose pairs differ only out of sight must put the same questions to the player."""

    def questions(pairs):
        asked = []

        def rank(board, in_sight, **options):
            asked.append((board, [list(pair) for pair in in_sight], options))
            return [(puyo.Placement(len(asked), 0), 0.0)]

        monkeypatch.setattr(puyo, "rank_moves", rank)
        monkeypatch.setattr(puyo, "game_pairs", lambda *_, **__: pairs)
        assert not CliRunner().invoke(play.command, ["--moves=5", f"--known={known}"]).exit_code
        return asked

    dealt = puyo.game_pairs(7)
    other = dealt.copy()
    other[known + 2 :] = dealt[known + 2 :] % 5 + 1
    first, second = questions(dealt), questions(other)
    assert first[:3] == second[:3]
    assert first[3] != second[3]


@pytest.mark.parametrize("option", [("--seed", 65536), ("--html", "missing/game.html")])
def test_bad_options_are_refused_in_one_line(cli, option):
    result = cli("play", *option)
    assert (result.returncode, result.stdout, result.stderr.count(b"\n")) == (2, b"", 1)
