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
