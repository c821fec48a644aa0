"""The arguments that every generator shares."""

from puyodice._base.errors import InputError, whole_number

CASE_LIMIT = 2**63
MEMORY_LIMIT = 1 << 36


def checked_seed(seed: int) -> int:
    return whole_number("seed", seed, 0, 2**64 - 1)


def checked_cases(start: int, count: int, bytes_each: int = 0) -> tuple[int, int]:
    start = whole_number("start", start, 0, CASE_LIMIT - 1)
    count = whole_number("the number of cases", count, 0, CASE_LIMIT - start)
    if count * bytes_each > MEMORY_LIMIT:
        raise InputError(
            f"{count:,} cases pass the limit of {MEMORY_LIMIT >> 30} GiB at once: "
            "make them in parts, with start="
        )
    return start, count
