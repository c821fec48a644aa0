"""Telling the text beside a board from a row that cannot be read."""

import functools
import re
import unicodedata
from collections.abc import Container

from puyodice._base.pasted import DATE, fence_language
from puyodice.puyo._notation import EMOJI_STYLE, OTHER_SYMBOLS, written_codes
from puyodice.puyo._rules import GARBAGE, HARD, Rules, codes

_LETTERS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+")
_MARKUP = re.compile(rf"^\s*#+\s+(?=\S)|https?://(?:www\.)?|</?(?:pre|code)>|{DATE}")
_STROKES = r"\-=_~\u2010-\u2015\u2500-\u257f"
_RULER = re.compile(rf"[+|<>:]?[{_STROKES}]*[+|<>:]?")
_NUMBER = re.compile(
    rf"[{_STROKES}*(\[<>:/]*[#.]?\d+(?:[-/:.,]\d+)*(?![A-Za-z])\w?\.?[{_STROKES}*)\]>:/,!]*"
)


def is_mistyped_row(text: str, rules: Rules) -> bool:
    """Whether the line is about a row long, and mostly cells or just letters that spell nothing."""
    written, cells = _packed(_normalized(text)), _cells(rules).union(written_codes(rules))
    strangers = set(written) - cells
    is_wordless = len(strangers) <= 2 and "".join(strangers).isalnum()
    return abs(len(written) - rules.width) <= 1 and (is_wordless or _is_mostly(written, cells))


def holds_no_row(text: str, rules: Rules, *, spaces_are_cells: bool) -> bool:
    """Whether the line is certainly a fence, a ruler, or words with no room for a row among them.

    A row may be in symbols that nothing here knows, so whatever is not recognised counts as cells.
    """
    width, cells, text = rules.width, _cells(rules), _normalized(text)
    if (language := fence_language(text)) is not None and len(language) < width:
        has_room = len(text.strip()) == width or len(text.lstrip().lstrip("`~")) >= width
        return not (language and has_room and set(language) <= cells.union(written_codes(rules)))
    if _could_be_spaced_row(text, rules, spaces_are_cells):
        return False
    if not (rules.garbage and text.split()[:1] == [GARBAGE * width]):
        text = _MARKUP.sub("", text)
    written = _packed(text)
    if _is_decoration(written, rules) or ("\ufffd" in text and cells.isdisjoint(text)):
        return True
    if _is_mostly(written, cells):
        return False
    if len(gaps := _between_words(text, cells, ())) == 1:
        return len(written) + (len(set(written) - cells) <= 2) < width
    if any(_is_nearly_a_row(gap, rules) for gap in gaps):
        return False
    # A word may have swallowed the end of a row that is glued to it.
    swallowed = {*written_codes(rules), *"OoXx"}
    return not any(_has_room_for_row(gap, rules) for gap in _between_words(text, cells, swallowed))


def _could_be_spaced_row(text: str, rules: Rules, spaces_are_cells: bool) -> bool:
    """Among spaces, a single puyo is a row."""
    outside = set("".join(_between_words(text, _cells(rules), ())))
    if spaces_are_cells:
        return "  " in text or not outside.isdisjoint(written_codes(rules).keys() - {*" .0"})
    has_room = "  " in text or "\t" in text or (" " in text and len(text) == rules.width)
    return has_room and not outside.isdisjoint(rules.colors.upper())


def _between_words(text: str, cells: set[str], keep: Container[str]) -> list[str]:
    def masked(run: re.Match[str]) -> str:
        is_word = _is_word(run[0], cells)
        return "".join(letter if letter in keep or not is_word else "\0" for letter in run[0])

    return _LETTERS.sub(masked, text).split("\0")


def _is_nearly_a_row(gap: str, rules: Rules) -> bool:
    """Two cells may be spaces, or letters that seem part of the next word."""
    written = _packed(gap)
    has_colour = any(symbol.isalpha() and symbol in rules.colors.upper() for symbol in written)
    return has_colour and len(written) >= rules.width - 2 and _is_mostly(written, _cells(rules))


def _has_room_for_row(gap: str, rules: Rules) -> bool:
    """Beside its colours, a row may have two symbols: one for empty, and one for garbage."""
    written, width, cells = _packed(gap), rules.width, _cells(rules)
    windows = {written[start : start + width] for start in range(len(written) - width + 1)}
    return any(
        len(set(window) - cells) <= 2 or _is_mostly(window, cells) for window in windows
    ) and not all(_is_decoration(part, rules) for part in gap.split())


def _normalized(text: str) -> str:
    """Undoes full-width letters, and dots that an editor made an ellipsis."""
    return unicodedata.normalize("NFKC", text).replace(EMOJI_STYLE, "").rstrip("\r\n")


def _packed(text: str) -> str:
    return "".join(text.split())


@functools.lru_cache(maxsize=256)
def _cells(rules: Rules) -> set[str]:
    """The cells of any rules, less the other symbols that are common in words and numbers."""
    return {*codes(rules), GARBAGE, HARD} | set("".join(OTHER_SYMBOLS.values())) - set("Oo0")


def _is_mostly(written: str, cells: set[str]) -> bool:
    return 2 * sum(map(cells.__contains__, written)) > len(written)


def _is_word(letters: str, cells: set[str]) -> bool:
    """Letters with no more than two that are no colour could be cells, unless they can be said."""
    others = {letter.lower() for letter in letters if letter not in cells}
    if len(others) != 2:
        return len(others) > 2
    is_spoken = not letters.isascii() or (bool(others & set("aeiou")) and "x" not in others)
    return is_spoken and not any(2 * letter in letters.lower() for letter in others)


def _is_decoration(part: str, rules: Rules) -> bool:
    """Whether this is a ruler, the columns' numbers, or a number that is not a row long."""
    if _RULER.fullmatch(part):
        return True
    if _NUMBER.fullmatch(part) and set(part).isdisjoint(rules.colors):
        is_in_cells = written_codes(rules).keys() >= set(part)
        is_a_row_long = rules.width in map(len, [part] if is_in_cells else re.findall(r"\d+", part))
        return not is_a_row_long or part in "0123456789"
    if len(set(part)) > 1 or part[0].isalnum():
        return False
    return len(part) > rules.width + 2 or (part[0] == "*" and not rules.garbage)
