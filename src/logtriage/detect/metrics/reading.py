"""Reads the step and the metrics on one line."""

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from logtriage.detect.metrics.counters import BAR
from logtriage.detect.metrics.layout import Layout, layout_of
from logtriage.detect.metrics.straggler_report import MARKER, read_straggler_report
from logtriage.shapes import by_shape

# verl prints a step's hundred metrics on one line, with the timings last.
MAX_CHARS = 12_000
MAX_COUNT = 10**15

# A sign stays in the shape. The first digit stands apart so that `re` can skip ahead to it.
_NUMBER = re.compile(r"([0-9][0-9]*(?:,[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)")
_PADDING = re.compile(r"\s{3,}")
_BAR_FILL = re.compile(r"%\|[^|]*\|")


@dataclass(slots=True)
class Reading:
    """The step and metrics of one line. docs/metrics.md lists the names in `values`."""

    step: int | None = None
    total_steps: int | None = None
    values: dict[str, float] = field(default_factory=dict)
    is_progress: bool = False
    epoch: int | None = None
    # What the line calls its step and each of its values. Readings of one format share `keys`: do not change it.
    counter: str = ""
    keys: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Sample:
    """A reading, and where it came from."""

    reading: Reading
    source: str
    line: int
    text: str
    rank: int | None = None
    time: float | None = None


class _Numbers(NamedTuple):
    """Where a layout's numbers stand in a line."""

    layout: Layout
    # Each metric's name, its place unless it is NaN or Inf, and its scale.
    slots: list[tuple[str, slice | None, float]]
    step: slice | None
    total: slice | None
    epoch: slice | None
    # The parts of a bar's elapsed time, each with its unit in seconds.
    clock: list[tuple[int, slice]]


def read_metrics(text: str) -> Reading | None:
    """Parses one line, or one redraw of a progress bar. None where it says nothing about training."""
    text = text[:MAX_CHARS].replace("\0", "")
    if MARKER in text and (report := read_straggler_report(text)):
        return Reading(values=report)
    if "%|" in text:
        text = _BAR_FILL.sub("%||", text)
    if not (found := _find_numbers(text)):
        return None
    layout, slots, step, total, epoch, clock = found
    values = {name: scale * float(text[at].replace(",", "")) if at else scale for name, at, scale in slots}
    if step is None and epoch is None and len(slots) == 1 and (at := slots[0][1]) and text[at].isdigit():
        return None  # `z_loss: 0` is a setting: a measurement has decimals.
    if clock:
        values["elapsed_seconds"] = sum([seconds * _count(text[at]) for seconds, at in clock])
    reading = Reading(
        _count(text[step]) if step else None,
        _count(text[total]) if total else None,
        values,
        layout.is_progress,
        _count(text[epoch]) if epoch else None,
        layout.counter,
        layout.keys,
    )
    return _interpret(reading)


@by_shape
def _find_numbers(text: str) -> _Numbers | None:
    parts = _NUMBER.split(text)
    if not (layout := _layout_of("\0".join(parts[::2]))):
        return None
    ends = list(accumulate(map(len, parts)))

    def place(index: int) -> slice:
        return slice(ends[2 * index], ends[2 * index + 1])

    step, total, epoch = (None if each is None else place(each) for each in (layout.step, layout.total, layout.epoch))
    slots = [(name, None if index is None else place(index), scale) for name, _, index, scale, _ in layout.slots]
    clock = [(60**power, place(index)) for power, index in enumerate(reversed(layout.elapsed))]
    return _Numbers(layout, slots, step, total, epoch, clock)


@lru_cache(maxsize=512)
def _layout_of(gaps: str) -> Layout | None:
    shape = gaps.lower().replace("：", ":").replace("#", "*").replace("\0", "#")
    # Long padding would make the layout's patterns backtrack.
    return _layout_of_shape(_PADDING.sub("  ", shape).rstrip())


# Columns that are padded to a width give one shape many kinds of gaps.
_layout_of_shape = lru_cache(maxsize=512)(layout_of)


def _count(text: str) -> int:
    return int(text) if len(text) < 10 and text.isdigit() else int(min(float(text.replace(",", "")), MAX_COUNT))


def _interpret(reading: Reading) -> Reading | None:
    """Applies the rules that depend on the numbers themselves, and so cannot be part of the layout."""
    values = reading.values
    if reading.step == 0 and reading.counter == BAR:
        # A bar that has not moved yet shows placeholders, such as Lightning's `loss=nan`.
        if "eval_loss" in values:
            return None
        values.clear()
        reading.is_progress = False
    if "loss" not in values:
        # Megatron leaves the loss out when every step since its last line was skipped.
        if values.get("nan_steps"):
            values["loss"] = math.nan
        if values.get("skipped_steps"):
            values["overflow"] = 1.0
    return reading
