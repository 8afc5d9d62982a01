"""Tracks one metric over a run: its best steady level, and its excursions from that level."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from logtriage.detect.metrics.data_point import DataPoint

WINDOW = 32
RECENT = 5
RECOVERED_AFTER = 3
# The line shown as the worst is the first to reach that level, not a later one that barely exceeds it.
CLEARLY_WORSE = 1.15
NOISY = 0.25


class Band(NamedTuple):
    """How far a metric may deviate from its level: by `share` of the level, and by `noise` times its usual scatter."""

    worse: int  # +1 where higher is worse, -1 where lower is.
    share: float
    noise: float


BANDS = {
    "loss": Band(+1, 0.5, 4),
    "step_seconds": Band(+1, 0.4, 3),
    "sync_seconds": Band(+1, 2.0, 3),
    "throughput": Band(-1, 0.3, 2),
    "entropy": Band(-1, 0.9, 0),
    "response_length": Band(-1, 0.8, 0),
    "reward": Band(-1, 0.5, 2),
}


@dataclass(slots=True)
class Excursion:
    """Consecutive values outside the band."""

    level: float
    scatter: float
    level_points: int  # How many values the level rests on.
    before: DataPoint
    onset: DataPoint
    worst: DataPoint
    points: int = 1
    back: int = 0  # Values inside the band since the last one outside.


@dataclass(slots=True)
class Series:
    """One metric's running statistics, from one value for each logged step."""

    latest: DataPoint
    points: int = 0
    start: float = 0.0  # The median of the first values.
    level: float = 0.0  # The best median of a window so far, so that a slow drift cannot hide.
    scatter: float = 0.0
    signed: bool = False
    usual: list[float] = field(default_factory=list)
    recent: list[float] = field(default_factory=list)
    current: Excursion | None = None
    past: Excursion | None = None  # The longest that ended.
    # A running total grows fast at first, and falls only once when an epoch resets it.
    is_no_total: bool = False

    @property
    def now(self) -> float:
        return median(self.recent[-min(RECENT, self.current.points) :] if self.current else self.recent[-RECENT:])

    @property
    def accumulates(self) -> bool:
        """Whether it grows by about the same each time, as a running total does."""
        rises = [after - before for before, after in pairwise(self.recent[-RECENT - 1 :])]
        return len(rises) > 1 and min(rises) > 0 and max(rises) < 3 * min(rises)

    def add(self, point: DataPoint, band: Band) -> bool:
        """Adds a value. Returns whether the diagnosis may have changed."""
        value, before = point.value, self.latest
        self.latest = point
        self.points += 1
        self.signed |= value < 0
        self.recent.append(value)
        del self.recent[: -2 * RECENT]
        if self.points <= RECENT:
            self.start = median(self.recent)
        if self.points >= 3 and not self.is_no_total:
            first, second, third = self.recent[-3:]
            self.is_no_total = first > second > third or (self.points == 3 and first <= third < 1.15 * first)
        if self.is_outlier(value, band):
            return self._add_outlier(point, before, band)
        self._update_level(value, band)
        if self.current is None:
            return False
        self.current.back += 1
        if self.current.back < RECOVERED_AFTER:
            return False
        ended, self.current = self.current, None
        if self.past is None or _size(ended) > _size(self.past):
            self.past = ended
            return True
        return ended.points > 1

    def is_outlier(self, value: float, band: Band) -> bool:
        worse_by = band.worse * (value - self.level)
        return worse_by > band.share * abs(self.level) and worse_by > band.noise * self.scatter and bool(self.usual)

    def _add_outlier(self, point: DataPoint, before: DataPoint, band: Band) -> bool:
        current = self.current
        if current is None:
            self.current = Excursion(self.level, self.scatter, len(self.usual), before, point, point)
            return False
        if current.back and self.scatter > NOISY * abs(self.level):
            # In and out of the band by turns is noise. Without these values, the band would only ever narrow.
            self._update_level(point.value, band)
        current.points += 1
        current.back = 0
        gain = band.worse * (point.value - current.worst.value)
        if gain > (CLEARLY_WORSE - 1) * min(abs(point.value), abs(current.worst.value)):
            current.worst = point
        return current.points <= 20 or current.points % 32 == 0

    def _update_level(self, value: float, band: Band) -> None:
        usual = self.usual
        usual.append(value)
        warming_up = len(usual) <= WINDOW // 2
        if not warming_up and self.points % (WINDOW // 4):
            return
        del usual[:-WINDOW]
        ordered = sorted(usual, reverse=band.worse < 0)
        # Of two middle values take the better: a first step is often slow.
        middle = ordered[(len(ordered) - 1) // 2]
        if warming_up or band.worse * (middle - self.level) < 0:
            self.level = middle
        # Scatter is measured on the good side too, since the band hides what lies beyond it on the bad side.
        tail = len(ordered) // 8
        self.scatter = max(abs(ordered[tail] - middle), abs(ordered[-1 - max(tail, len(ordered) > 1)] - middle))


def median(values: list[float]) -> float:
    """The median. Importing `statistics` would cost more than every call of this."""
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def _size(excursion: Excursion) -> float:
    return excursion.points * abs(excursion.worst.value - excursion.level)
