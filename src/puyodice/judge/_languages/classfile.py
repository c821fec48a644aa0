"""The table of constants in a JVM class file, which names all that the class can reach."""

import struct

_TEXT, _LONG, _DOUBLE, _CLASS = 1, 5, 6, 7
_MEMBERS = (9, 10, 11)
_SIZES = {
    **dict.fromkeys((7, 8, 16, 19, 20), 2),
    15: 3,
    **dict.fromkeys((3, 4, 9, 10, 11, 12, 17, 18), 4),
    **dict.fromkeys((_LONG, _DOUBLE), 8),
}


class ClassFile:
    """Raises `KeyError` for a kind of constant that is newer than this code."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self._count = self._number(8)
        self._offsets: dict[int, int] = {}
        index, offset = 1, 10
        while index < self._count:
            self._offsets[index] = offset
            tag = content[offset]
            offset += 1 + (2 + self._number(offset + 1) if tag == _TEXT else _SIZES[tag])
            index += 2 if tag in (_LONG, _DOUBLE) else 1
        self._end = offset
        self.name = self._text(self._field(self._number(offset + 2), 0))

    def members(self) -> dict[int, tuple[bytes, bytes]]:
        """The class and name of each field and method that is used, by the constant's index."""
        return {
            index: (
                self._text(self._field(self._field(index, 0), 0)),
                self._text(self._field(self._field(index, 1), 0)),
            )
            for index, offset in self._offsets.items()
            if self.content[offset] in _MEMBERS
        }

    def redirected(self, member: tuple[bytes, bytes], owner: bytes) -> bytes:
        """The file, using the member of that name in the class `owner` instead."""
        head = bytearray(self.content[: self._end])
        struct.pack_into(">H", head, 8, self._count + 2)
        for index, used in self.members().items():
            if used == member:
                struct.pack_into(">H", head, self._offsets[index] + 1, self._count + 1)
        added = struct.pack(f">BH{len(owner)}sBH", _TEXT, len(owner), owner, _CLASS, self._count)
        return bytes(head) + added + self.content[self._end :]

    def _number(self, offset: int) -> int:
        return int.from_bytes(self.content[offset : offset + 2])

    def _field(self, index: int, position: int) -> int:
        return self._number(self._offsets[index] + 1 + 2 * position)

    def _text(self, index: int) -> bytes:
        start = self._offsets[index] + 3
        return self.content[start : start + self._field(index, 0)]
