"""Finds the lines that a terminal, an editor or a mail program broke at a fixed width."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from logtriage.shapes import shape_of
from logtriage.sources.line_starts import FRAME, starts_a_line

_WIDTHS = range(40, 401)
_WIDEST_WORD_WRAP = 200
_START_CHARS = 7
_FRAME = re.compile(FRAME + r"\d*, in \S")
_LABEL = re.compile(r" *\d+: ")
# Tables, rules and progress bars fill the width by design.
_FILLS_THE_WIDTH = re.compile(r"[│|╮╯┃┓┛┐┘┤+]\s*$|[-=*#─━ ]{12}$|%\|")


class Wrapping(NamedTuple):
    width: int
    # By the index of each line that continues the one before: what the break replaced.
    breaks: dict[int, str]


def find_wrapping(lines: Sequence[str]) -> Wrapping | None:
    """It takes many different lines that end at one column, and are followed by text that starts no other line."""
    # A word wrap lets a long path stick out.
    width = max((len(line) for line in lines if " " in line.strip() and "\r" not in line), default=0)
    if width not in _WIDTHS:
        return None
    overflowing = [
        index
        for index in range(1, len(lines))
        if lines[index] and len(lines[index - 1]) + 1 + len(lines[index].partition(" ")[0]) > width
    ]
    full = [index for index in overflowing if len(lines[index - 1]) >= width - 1]
    by_word = _word_breaks(lines, overflowing, width)
    is_by_word = 2 * sum(len(lines[index - 1]) == width for index in by_word) < len(by_word)
    breaks = by_word if is_by_word else _column_breaks(lines, full, width)
    return Wrapping(width, breaks) if _is_convincing(lines, breaks, width, is_by_word) else None


def _column_breaks(lines: Sequence[str], full: list[int], width: int) -> dict[int, str]:
    # Copying from a terminal drops the space at the end of a row.
    is_trimmed = not any(line.endswith(" ") for line in lines)
    candidates = [index for index in full if len(lines[index - 1]) == width or is_trimmed]
    return {index: " " * (len(lines[index - 1]) < width) for index in _continuations(lines, candidates)}


def _word_breaks(lines: Sequence[str], overflowing: list[int], width: int) -> dict[int, str]:
    breaks = {}
    for index in _continuations(lines, overflowing):
        before, after = lines[index - 1], lines[index]
        is_long_word = len(before) == width < len(before.rpartition(" ")[2] + after.partition(" ")[0])
        if not after.startswith("  ") or before.endswith(" "):
            breaks[index] = "" if is_long_word or re.search(r"(?: |[a-z]-)$", before) else " "
    return breaks


def _continuations(lines: Sequence[str], candidates: list[int]) -> list[int]:
    """The candidates that do not begin as the lines after short ones do."""
    may_continue = set(candidates)
    starts = Counter(shape_of(line[:_START_CHARS]) for index, line in enumerate(lines) if index not in may_continue)

    has_labels = sum(bool(_LABEL.match(line)) for line in lines) > len(lines) / 4

    def is_own_line(index: int) -> bool:
        start = lines[index][:_START_CHARS]
        is_source = start.startswith("    ") and _FRAME.search(lines[index - 1])
        if is_source or (has_labels and _LABEL.match(lines[index])):
            return True
        return starts_a_line(lines[index]) or (len(start.strip()) == _START_CHARS and starts[shape_of(start)] > 0)

    return [index for index in candidates if not is_own_line(index)]


def _is_convincing(lines: Sequence[str], breaks: dict[int, str], width: int, is_by_word: bool) -> bool:
    pairs = [(lines[index - 1], glue, lines[index]) for index, glue in breaks.items()]
    if any(_FRAME.search(a + glue + b) and not _FRAME.search(a) and not _FRAME.search(b) for a, glue, b in pairs):
        return True
    pairs = [(before, glue, after) for before, glue, after in pairs if not _FILLS_THE_WIDTH.search(before)]
    different = len({shape_of(before[-30:]) for before, _, _ in pairs})
    # An excerpt has few different lines, but all the long ones end at the same column.
    in_a_sentence = sum(bool(re.fullmatch("[a-z ][a-z ]", a[-1:] + b[:1])) and len(b) < width - 1 for a, _, b in pairs)
    if not is_by_word and len(pairs) > len(lines) / 4 and in_a_sentence >= 2:
        return True
    if is_by_word:
        # Lines that all begin alike are the program's own, after a message that happens to be the longest line.
        is_varied = different >= 5 and len({shape_of(after[:3]) for _, _, after in pairs}) >= 3
        return width <= _WIDEST_WORD_WRAP and is_varied and len(pairs) > len(lines) / 6
    return different >= 3 and len({shape_of(after) for _, _, after in pairs if len(after) < width - 1}) >= 2
