"""Learns the prefix that a collector put on every line of a stream, and takes it off the lines that are parsed.

A prefix shows where it stands before text that programs print at the start of a line, and on the lines before that
too. Only lines that the parser reads anyway are looked at. All that is learned holds from a given offset on, so it
does not depend on where chunks end.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from logtriage.detect.prefix_patterns import has_counter, pattern_of, sender_in
from logtriage.detect.prefixes import SENDER, ProcessId, logged_rank, strip_prefixes
from logtriage.detect.timestamps import as_datetime, collector_time, second_timestamp_at, seconds_between, time_in
from logtriage.shapes import by_shape
from logtriage.sources.line_starts import FRAME, HEADER, TRACEBACK

# How many of a stream's first lines are looked at, with or without a trigger.
FIRST_LINES = 16
LINES_BEFORE = 6

_MAX_PREFIXES = 12
_MAX_PREFIX_CHARS = 240
_OWN_TIME_CHARS = 60
# After this many clean lines, or this many of any kind that taught nothing, only tracebacks are looked at.
_CLEAN_LINES, _LINES = 3, 600
_ZONE_SECONDS, _CLOCKS_AGREE_SECONDS = 900, 120

_LINE_START = re.compile(rf"(?P<frame>  {FRAME})|(?P<traceback>{TRACEBACK})|{HEADER}")
_find_line_start = by_shape(_LINE_START.search)
_COLLECTOR_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-][\d:]{4,5}):? (?:std(?:out|err) [PF](?: |$))?")
# srun's label, which the parser knows.
_TASK = re.compile(r"(?<=[ \t])(?:P\d+ )?\d{1,6}: $")
_TASK_AFTER_PREFIX = re.compile(r"(?:[\]|)>]|:\d\d(?:[.,]\d+)?Z?) (?= {0,5}\d{1,4}: )")
_NEVER_A_PREFIX = re.compile(r"Original|\\|logtriage|kernel:|%\||it/s|s/it|(?i:loss)[ :=]+\d")
# It reads like a message, so it must be on all the lines before.
_RARELY_A_PREFIX = re.compile(r"Error|Exception|[\"']|(?i:loss)|(?:\b[a-z]+ ){4}|[A-Za-z0-9]$")
_LEVEL = re.compile(r"\b(?:INFO|WARN(?:ING)?|DEBUG|ERROR)\b")


@dataclass(slots=True)
class Prefix:
    pattern: str
    since: int
    has_counter: bool = False
    # Its lines are left without a name, so a log from one sender reads as the plain log does.
    first_sender: str = ""
    # Set when it turned out to be the header of the program's own logger.
    until: int | None = None
    is_confirmed: bool = True

    def match(self, line: str) -> re.Match[str] | None:
        return _compiled(self.pattern).match(line, 0, 2 * _MAX_PREFIX_CHARS)


@dataclass(slots=True)
class LearnedPrefixes:
    prefixes: list[Prefix] = field(default_factory=list)
    # Where a line first had both the collector's time and its own.
    compared_at: int | None = None
    # What to add to the collector's time. None if the two clocks differ by more than a time zone.
    clock_shift: float | None = None
    clean_lines: int = 0
    lines: int = 0

    def read(self, line: str, offset: int, lines_before: Callable[[], list[str]]) -> str:
        """Learns from a line, and returns it as `plain` does. Lines must come in order."""
        if self.prefixes and not (last := self.prefixes[-1]).is_confirmed:
            last.is_confirmed, last.until = True, None if last.match(line) else offset
        is_searching = self._is_searching
        if is_searching or "Traceback (" in line or (self.prefixes and '", line ' in line):
            self.lines += is_searching
            self._learn(line, offset, lines_before)
        if not self.prefixes and not _COLLECTOR_TIME.match(line):
            return line
        if self.compared_at is None and (found := self._split(line, offset + 1)):
            self._compare_clocks(found[0], found[2], offset)
        return self.plain(line, offset + 1)

    @property
    def _is_searching(self) -> bool:
        return self.clean_lines < _CLEAN_LINES and self.lines < _LINES

    def settled_patterns(self) -> tuple[str, ...] | None:
        """The prefixes that hold for the lines to come. None while an ordinary line may change them."""
        if self._is_searching or (self.prefixes and not self.prefixes[-1].is_confirmed):
            return None
        return tuple([each.pattern for each in self.prefixes if each.until is None]) if self.prefixes else ()

    def plain(self, line: str, offset: int) -> str:
        """The line with its prefix replaced by the parts that matter, in a form that `strip_prefixes` reads."""
        if not (found := self._split(line, offset)):
            return line
        prefix, sender, text = found
        if sender:
            text = f"[{SENDER}{sender}] {text}"
        elif (task := _task_in(prefix)) is not None:
            text = f"{task}: {text}"
        shift = self.clock_shift if self.compared_at is not None and self.compared_at < offset else 0
        # A collector's time is when it got the line, which for buffered output is long after it was printed.
        if shift is None or _own_time(found[2]) or (time := collector_time(prefix)) is None:
            return text
        return f"{as_datetime(time + shift).isoformat()}Z {text}"

    def _split(self, line: str, offset: int) -> tuple[str, str, str] | None:
        """The prefix, its sender unless that is the first, and the rest."""
        patterns = tuple([each.pattern for each in self.prefixes]) if self.prefixes else ()
        for index, end in _prefixes_of(line[: 2 * _MAX_PREFIX_CHARS], patterns) if patterns else ():
            each, prefix = self.prefixes[index], line[:end]
            if each.since < offset and (each.until is None or offset <= each.until):
                sender = sender_in(prefix, has_counter=each.has_counter) if _task_in(prefix) is None else ""
                return prefix, "" if sender == each.first_sender else sender, line[end:]
        found = _COLLECTOR_TIME.match(line)
        return found and (found[0], "", line[found.end() :])

    def _learn(self, line: str, offset: int, lines_before: Callable[[], list[str]]) -> None:
        start = _find_line_start(line[: 2 * _MAX_PREFIX_CHARS])
        end = start.start() if start else None
        if not (start and strip_prefixes(line[:end], ProcessId())[1].strip()):
            self.clean_lines += bool(start)
            if start or not (end := _end_of_plain_prefix(line)):
                return
        prefix, known = _TASK.sub("", line[:end]), self._split(line, offset + 1)
        # Further spaces are the padding of srun's label, or the indentation of an inner traceback.
        prefix = re.sub(" +$", " ", prefix)
        is_known = known and not strip_prefixes(line[len(known[0]) : len(prefix)], ProcessId())[1].strip()
        is_full = len(self.prefixes) >= _MAX_PREFIXES
        if is_known or is_full or len(prefix) > _MAX_PREFIX_CHARS or _NEVER_A_PREFIX.search(prefix):
            return
        kind = start.lastgroup if start else None
        new, before = Prefix(pattern_of(prefix), offset), lines_before()
        if kind != "frame" and any(each.pattern == new.pattern for each in self.prefixes):
            return
        repeats = [found[0] for earlier in before if (found := new.match(earlier))]
        if len(repeats) >= _repeats_needed(prefix, kind, len(before)) and new.match(line):
            new.has_counter = has_counter([*repeats, prefix])
            new.is_confirmed = bool(before) and kind != "traceback"
            senders = (*(each.first_sender for each in self.prefixes), sender_in(prefix, has_counter=new.has_counter))
            new.first_sender = next(filter(None, senders), "")
            self.prefixes.append(new)

    def _compare_clocks(self, prefix: str, text: str, offset: int) -> None:
        if (own := _own_time(text)) and (ahead := seconds_between(collector_time(prefix), own)) is not None:
            zone = round(ahead / _ZONE_SECONDS) * _ZONE_SECONDS
            agree = abs(ahead - zone) < _CLOCKS_AGREE_SECONDS and abs(zone) <= 14 * 3600
            self.compared_at, self.clock_shift = offset, zone if agree else None


def without_prefix(line: str, patterns: tuple[str, ...]) -> str:
    return LearnedPrefixes([Prefix(pattern, since=0) for pattern in patterns]).plain(line, 1)


@by_shape
def _prefixes_of(head: str, patterns: tuple[str, ...]) -> list[tuple[int, int]]:
    """The index of each pattern that matches, the latest first, and where it ends."""
    matches = [(index, _compiled(pattern).match(head)) for index, pattern in enumerate(patterns)]
    return [(index, found.end()) for index, found in reversed(matches) if found and "kernel:" not in found[0]]


def _end_of_plain_prefix(line: str) -> int | None:
    """On an ordinary line, a prefix shows by a second timestamp, or by srun's label after it."""
    task = _TASK_AFTER_PREFIX.search(line, 0, _MAX_PREFIX_CHARS)
    end = task.end() if task else second_timestamp_at(line)
    if end is None or (task and _LEVEL.search(line, 0, end)):
        return None
    return end if strip_prefixes(line[:end], ProcessId())[1].strip() else None


def _repeats_needed(prefix: str, kind: str | None, lines_before: int) -> int:
    """On how many of the lines before it a prefix must stand too."""
    if _RARELY_A_PREFIX.search(prefix):
        return max(lines_before, 2)
    return min(1 if kind == "frame" else 2, lines_before)


def _task_in(prefix: str) -> int | None:
    """What a collector calls a rank is the node's where it starts one task on each, so it counts as srun's label."""
    return None if "pid=" in prefix else logged_rank(prefix)


def _own_time(text: str) -> float | None:
    return time_in(strip_prefixes(text, ProcessId())[1][:_OWN_TIME_CHARS]) if ":" in text else None


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)
