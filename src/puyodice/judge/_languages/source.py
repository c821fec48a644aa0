"""The text of a source file, whatever editor saved it."""

from codecs import BOM_UTF8
from pathlib import Path

from charset_normalizer import from_bytes

from puyodice._base.errors import InputError

_MAX_BYTES = 4 << 20
_NARROW = ["utf_8", "cp949", "utf_16"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be"]
# Latin letters, which every compiler takes in a comment, a literal or a name.
_LETTER_OF_STRAY_BYTE = {0xDC00 + byte: 0x100 + byte for byte in range(0x80, 0x100)}


def read_source(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise InputError(f"{path.name!r} is larger than {_MAX_BYTES >> 20} MiB")
    return _decoded(content.removeprefix(BOM_UTF8))


def _decoded(content: bytes) -> str:
    # Almost any bytes are valid UTF-16, but only code in it is a fifth zeros.
    encodings = _WIDE if 5 * content.count(0) > len(content) else _NARROW
    # Code looks like noise beside prose, so no reading is dropped for its looks.
    readings = from_bytes(content, cp_isolation=encodings, threshold=99, preemptive_behaviour=False)
    if not readings:
        return content.decode(errors="surrogateescape").translate(_LETTER_OF_STRAY_BYTE)
    return str(next((one for one in readings if one.encoding == "utf_8"), readings[0]))
