import os

import pytest

from puyodice._base.files import write_atomically


def test_an_interrupted_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    write_atomically(tmp_path / "kept", "old\n")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "kept", "new\n")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("kept", b"old\n")]


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError) as error:
        write_atomically(tmp_path / "absent" / "page.html", "")
    assert error.value.filename == str(tmp_path / "absent" / "page.html")


def test_a_file_that_the_user_cannot_write_is_not_replaced(tmp_path, monkeypatch):
    (page := tmp_path / "page").write_text("old")
    monkeypatch.setattr(os, "access", lambda path, mode: path != page)  # Root may write anything.
    with pytest.raises(PermissionError):
        write_atomically(page, "new")
    assert page.read_text() == "old"
