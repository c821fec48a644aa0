"""Outputs that would lose something, and streams that fail."""

import os
import stat
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's shell and devices")

INPUTS = {"puyo": "......\n" * 11 + "RRRR..\n", "dice": "1 2 0 0 1\n0 7\n1\n"}


@pytest.fixture
def shell(tmp_path):
    for name, text in INPUTS.items():
        (tmp_path / name).write_text(text)

    def run(command):
        script = f'puyodice() {{ "$PYTHON" -m puyodice "$@"; }}\n{command}'
        env = os.environ | {"PYTHON": sys.executable}
        return subprocess.run(["sh", "-c", script], cwd=tmp_path, env=env, capture_output=True)

    return run


def assert_refused(result, message):
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1), result
    assert message.encode() in result.stderr


@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize(
    "command",
    [
        "puyodice {0} {0} --html {0}",
        "puyodice {0} {0} --html ./{0}/",
        "ln -s {0} link; puyodice {0} {0} --html link",
        "ln {0} link; puyodice {0} link --html {0}",
        "puyodice {0} --html {0} < {0}",
        "puyodice {0} --html /dev/stdin < {0}",
    ],
)
def test_no_output_replaces_an_input(shell, tmp_path, name, command):
    assert_refused(shell(command.format(name)), "also an input")
    assert (tmp_path / name).read_text() == INPUTS[name]


@pytest.mark.parametrize("page", ["/dev/stdout", "log", "/dev/fd/3 3>> log"])
def test_a_stream_is_appended_to(shell, tmp_path, page):
    assert shell(f"echo old > log; puyodice puyo puyo --html {page} >> log").returncode == 0
    log = (tmp_path / "log").read_text()
    assert log.lower().startswith("old\n<!doctype")
    assert log.endswith("</html>\n1\n")


def test_a_file_keeps_its_mode(shell, tmp_path):
    assert shell("touch page; chmod 640 page; puyodice puyo puyo --html page").returncode == 0
    assert stat.S_IMODE((tmp_path / "page").stat().st_mode) == 0o640
    assert (tmp_path / "page").stat().st_size


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("puyodice puyo puyo --html /", "directory"),
        ("ln -s a b; ln -s b a; puyodice puyo puyo --html a", "link"),
        ("puyodice puyo puyo >&-", "closed"),
        ("puyodice dice dice --json >&-", "closed"),
        ("puyodice puyo puyo > /dev/full", "space"),
        ("puyodice --help > /dev/full", "space"),
        ("puyodice dice dice --explain > /dev/full", "space"),
        ("puyodice puyo puyo --html /dev/full", "space"),
        ("ulimit -f 8; export PYTHONUNBUFFERED=1; puyodice dice long > out", "too large"),
        ("ulimit -f 8; export PYTHONUNBUFFERED=1; puyodice dice long --json > out", "too large"),
    ],
)
def test_a_failed_write_is_one_line_and_status_2(shell, tmp_path, command, message):
    (tmp_path / "long").write_text("1 2 0 0 40000\n0 0\n" + "1 2 " * 20000)
    assert_refused(shell(command), message)


def test_notes_never_join_the_answer(shell):
    result = shell("echo RRRR.. | puyodice puyo 2>&-")
    assert (result.returncode, result.stdout) == (0, b"1\n")
    result = shell("echo RRRX.. | puyodice puyo 2> /dev/full")
    assert (result.returncode, result.stdout) == (2, b"")
