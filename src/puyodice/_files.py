"""Writing files so that a crash leaves the old content or the new, never a part."""

import os
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    """Replace `path` with `text`, as UTF-8 with LF line ends."""
    content = text.encode(errors="replace")
    if path.exists() and not path.is_file() and not path.is_dir():
        path.write_bytes(content)  # A pipe or a device must not be replaced.
        return
    target = path.resolve()
    draft = target.with_name(f".puyodice-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
