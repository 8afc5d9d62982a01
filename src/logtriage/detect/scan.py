"""Finds phrases in blocks of bytes with Hyperscan, so that Python never loops over ordinary lines."""

import re
from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

import hyperscan

from logtriage.cache import cached

_FIRST_WINDOW_BYTES = 500


class Trigger(NamedTuple):
    """A Hyperscan regex: no look-arounds, and no open end, which would report once a byte."""

    expression: str
    ignore_case: bool = False
    once: bool = False

    @classmethod
    def phrase(cls, text: str, *, once: bool = False) -> "Trigger":
        """A literal, in any case."""
        return cls(re.escape(text), ignore_case=True, once=once)


class Scanner:
    """A compiled set of triggers."""

    def __init__(self, triggers: Sequence[Trigger]) -> None:
        inputs = [repr(triggers).encode()]
        self._database = cached("scanner", inputs, lambda: _compile(triggers), hyperscan.dumpb, _load)
        # A database has one scratch space.
        self._lock = Lock()

    def hits(self, block: bytes | memoryview) -> list[tuple[int, int]]:
        """Where each match ends and the index of its trigger, in order."""
        return sorted(zip(*self.ends_and_indexes(block), strict=True))

    def ends_and_indexes(self, block: bytes | memoryview) -> tuple[list[int], list[int]]:
        """The same as two lists, which are quicker to build and to search."""
        ends: list[int] = []
        indexes: list[int] = []

        def add(index: int, _start: int, end: int, _flags: int, _context: object) -> None:
            ends.append(end)
            indexes.append(index)

        self._scan(block, add)
        # Hyperscan reports a match late if it had to look at the byte after it.
        if (ordered := sorted(ends)) != ends:
            indexes = [index for _, index in sorted(zip(ends, indexes, strict=True))]
        return ordered, indexes

    def first_line(self, text: bytes, start: int, end: int) -> int | None:
        """Where the first line with a match starts, of the whole lines from `start` to `end`."""
        # Hyperscan reads all that it is given before it reports some matches, so it is given little at first.
        size = _FIRST_WINDOW_BYTES
        while start < end:
            stop = text.find(b"\n", start + size, end) + 1 or end
            if (found := self._first(memoryview(text)[start:stop])) is not None:
                return text.rfind(b"\n", 0, start + found - 1) + 1
            start, size = stop, size * 8
        return None

    def line_starts(self, text: bytes, start: int, end: int) -> list[int]:
        """Where each line with a match starts, of the whole lines from `start` to `end`."""
        starts: list[int] = []
        line_end = 0
        for found in self.ends_and_indexes(memoryview(text)[start:end])[0]:
            if (at := start + found - 1) >= line_end:
                starts.append(text.rfind(b"\n", 0, at) + 1)
                line_end = text.find(b"\n", at) + 1
        return starts

    def _first(self, block: memoryview) -> int | None:
        ends: list[int] = []

        def stop(_index: int, _start: int, end: int, _flags: int, _context: object) -> bool:
            ends.append(end)
            return True

        try:
            self._scan(block, stop)
        except hyperscan.ScanTerminated:
            return ends[0]
        return None

    def _scan(self, block: bytes | memoryview, on_match: object) -> None:
        if block:
            with self._lock:
                self._database.scan(block, match_event_handler=on_match)  # type: ignore[arg-type, type-var]


def _compile(triggers: Sequence[Trigger]) -> hyperscan.Database:
    database = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
    database.compile(
        expressions=[trigger.expression.encode() for trigger in triggers],
        ids=list(range(len(triggers))),
        flags=[
            hyperscan.HS_FLAG_CASELESS * trigger.ignore_case | hyperscan.HS_FLAG_SINGLEMATCH * trigger.once
            for trigger in triggers
        ],
    )
    return database


def _load(stored: bytes) -> hyperscan.Database:
    try:
        database = hyperscan.loadb(stored, hyperscan.HS_MODE_BLOCK)
        database.scratch = hyperscan.Scratch(database)
    except hyperscan.error as error:
        # Damaged, or compiled by another release or for another processor: nodes share home folders.
        raise ValueError(str(error)) from error
    return database
