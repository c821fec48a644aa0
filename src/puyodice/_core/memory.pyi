from typing import Any, TypeAlias, final

from numpy.typing import NDArray

_Buffer: TypeAlias = NDArray[Any] | bytes | bytearray

@final
class Borrowed: ...
