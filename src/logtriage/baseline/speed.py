"""Measures a run's speed and peak memory from its step lines."""

import re
from collections import defaultdict

from logtriage.detect.metrics import Reading
from logtriage.detect.metrics.series import median
from logtriage.detect.timestamps import seconds_between, time_in

_MIN_SAMPLES = 2
_MEMORY = re.compile(
    r"(?i)(?:max[ _]allocated|max_ma|peak[ _]mem(?:ory)?|max[ _]mem(?:ory)?|\bmemory)(?: \((?P<stated>[GM])i?B\))?"
    r"[:= ]{1,4}(?P<size>\d{1,9}(?:\.\d+)?) ?(?:(?P<unit>[GM])i?B)?"
)
# Megatron gives the unit once, at the start of the line, and MMEngine and Detectron2 give none or only `M`.
_IN_MEGABYTES = re.compile(r"memory \(MB\)|data_time: ")
_BAR_RATE = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(it/s|s/it)")


class Measurements:
    """Of one run."""

    def __init__(self) -> None:
        self.peak_gib: float | None = None
        self._samples: dict[str, list[float]] = defaultdict(list)
        self._last_step: tuple[int, float] | None = None

    def speeds(self) -> dict[str, float]:
        """The median of each measure of speed that the log gives."""
        return {name: median(samples) for name, samples in self._samples.items() if len(samples) >= _MIN_SAMPLES}

    def read_step(self, reading: Reading, line: str) -> None:
        for name in ("step_seconds", "throughput"):
            if reading.values.get(name, 0) > 0:
                self._samples[name].append(reading.values[name])
        if (rate := _BAR_RATE.search(line)) and (value := float(rate[1])):
            self._samples["bar_seconds"].append(value if rate[2] == "s/it" else 1 / value)
        if reading.step is None or (time := time_in(line)) is None:
            return
        if self._last_step and reading.step > self._last_step[0]:
            seconds = seconds_between(self._last_step[1], time) or 0
            self._samples["clock_seconds"].append(seconds / (reading.step - self._last_step[0]))
        if not self._last_step or reading.step != self._last_step[0]:
            self._last_step = reading.step, time

    def read_memory(self, text: str) -> None:
        for found in _MEMORY.finditer(text) if "out of memory" not in text else ():
            if unit := found["unit"] or found["stated"] or ("M" if _IN_MEGABYTES.search(text) else None):
                gib = float(found["size"]) / (1024 if unit.upper() == "M" else 1)
                self.peak_gib = max(self.peak_gib or 0, gib)
