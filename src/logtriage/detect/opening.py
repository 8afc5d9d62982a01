"""Finds a stream's first line again after a crash. Whatever the program, that is how a launch of it begins."""

import re
from io import BytesIO
from itertools import islice

from logtriage.detect.block import Block
from logtriage.detect.metrics import read_metrics
from logtriage.detect.triggers import Triggers

_FIRST_LINES = 3
_MAX_BYTES = 300
_DIGITS = b"0123456789"
_WORDS = re.compile(rb"[^\d\r\n]{12,}")
_LETTERS = re.compile(rb"[A-Za-z]{3}")
# An empty line behind a prefix, with which every other line begins too.
_EMPTY = re.compile(rb"(?:[ \t]|[]:|>)])\r?\n$")
_ERROR = re.compile(r"(?i)error|exception|fail|^\s")
# A slow rank prints the same line with its own number.
_RANK = re.compile(r"(?i)rank\W{0,3}\d|NCCL INFO")


def opening_line(block: Block, lines_before: int, triggers: Triggers) -> bytes | None:
    """The first line with words in it; empty if that means something else, and None while there is none."""
    for line in islice(BytesIO(block.text), max(_FIRST_LINES - lines_before, 0)):
        head, text = line[:_MAX_BYTES], line[:_MAX_BYTES].decode(errors="replace")
        if _LETTERS.search(_longest_words(head.rstrip())) and b"\r" not in head.rstrip() and not _EMPTY.search(head):
            hits = triggers.hits_of(triggers.scan(line)[1])
            is_event = hits.may_be_event or _RANK.search(text)
            return b"" if _ERROR.search(text) or is_event or read_metrics(text) else head.rstrip()
    return None


def find_opening(opening: bytes, block: Block, position: int) -> int:
    """The start of the next line from `position` that differs from `opening` only in its digits, or the block's end."""
    words, shape = _longest_words(opening), opening.translate(None, _DIGITS)
    while (found := block.text.find(words, position)) >= 0:
        start, end = block.bounds(found)
        if block.text[start : min(end, start + 2 * _MAX_BYTES)].translate(None, _DIGITS).startswith(shape):
            return start
        position = end + 1
    return len(block.text)


def _longest_words(line: bytes) -> bytes:
    return max(_WORDS.findall(line), key=len, default=b"")
