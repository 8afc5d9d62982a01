"""Keeps the metrics of one stream's latest run, in bounded memory."""

from dataclasses import dataclass, field, replace
from math import isfinite

from logtriage.detect.metrics.data_point import MAX_TEXT_BYTES, DataPoint, excerpt
from logtriage.detect.metrics.downsampling import DownsampledSeries
from logtriage.detect.metrics.learning_rate import LearningRateSweep
from logtriage.detect.metrics.names import is_total_loss
from logtriage.detect.metrics.rank_times import RankTimes, add_timings
from logtriage.detect.metrics.reading import Sample
from logtriage.detect.metrics.series import BANDS, Series
from logtriage.detect.metrics.step_order import Order, StepCounter, StepDeduplicator
from logtriage.detect.metrics.streak import Streak

REDIAGNOSE_EVERY = 64
MAX_WAITS = 32
# Log clocks tick in whole seconds, so step time is measured over at least this long.
MIN_TIMED_SECONDS = 10.0
TINY_LOSS_SCALE = 2.0**-10
# A scale that falls from here to 1 without once rising has collapsed. fairseq starts lower, and settles near 1.
HIGH_LOSS_SCALE = 256
MAX_STRAGGLER_REPORTS = 3
# An excursion of so many values has shown what it is.
ESTABLISHED = 24
# Times the usual gradient norm.
LARGE_GRADIENT = 30

_CAN_BE_NAN = ("loss", "grad_norm", "eval_loss")
_SPEEDS = ("step_seconds", "throughput")
_SCALES = frozenset(["loss_scale", "attempted_scale", "overflow"])
_POLICY_LOSSES = ("pg_", "policy", "actor", "surrogate", "grpo", "ppo", "rl_trainer")


@dataclass(slots=True)
class DataLoadTime:
    """How long one step waited for its data."""

    data: float
    step: float


@dataclass
class MetricHistory:
    """Accumulates samples in the order printed. `diagnose.anomalies` interprets them."""

    step_counter: StepCounter = field(default_factory=StepCounter)
    deduplicators: dict[str, StepDeduplicator] = field(default_factory=dict)
    series: dict[str, Series] = field(default_factory=dict)
    # Keys: the names in _CAN_BE_NAN, `loss_part`, `zero_loss`, `overflow`, `scale_floor` and `large_gradient`.
    streaks: dict[str, Streak] = field(default_factory=dict)
    plot: DownsampledSeries = field(default_factory=DownsampledSeries)
    # The latest of the values that only give context, such as `learning_rate` and `loss_scale`.
    last: dict[str, float] = field(default_factory=dict)
    waits: list[DataLoadTime] = field(default_factory=list)
    longest_wait: DataPoint | None = None
    timed_from: tuple[int, float] | None = None
    samples: int = 0
    healthy_lines: int = 0
    runs: int = 1
    is_rl: bool = False
    rank_times: dict[int, RankTimes] = field(default_factory=dict)
    straggler_reports: list[Sample] = field(default_factory=list)
    learning_rate_sweep: LearningRateSweep = field(default_factory=LearningRateSweep)

    def add(self, sample: Sample) -> bool:
        """Adds a sample. Returns whether the diagnosis may have changed."""
        reading = sample.reading
        values = reading.values
        if "max_time_rank" in values:
            report = replace(sample, reading=replace(reading, step=self.step_counter.step), rank=None)
            self.straggler_reports = [*self.straggler_reports[1 - MAX_STRAGGLER_REPORTS :], report]
            return True
        moves = reading.is_progress or not values
        if moves and not self.step_counter.advance(reading, training="loss" in self.deduplicators):
            return False
        self.samples += 1
        self.is_rl |= "rl_figure" in values
        changed = self.samples % REDIAGNOSE_EVERY == 0
        if "batch_size" in values and values["batch_size"] != self.last.get("batch_size", 0):
            for name in _SPEEDS:  # A batch size ramp changes the speed on purpose.
                self.series.pop(name, None)
        if "stage" in values and values["stage"] > self.last.get("highest_stage", 0):
            self.last["highest_stage"] = values["stage"]
            self.series.pop("loss", None)  # The next stage of a curriculum has a loss level of its own.
        for name in _CAN_BE_NAN:
            if name in values:
                changed |= self._check(name, sample)
        for name in values:
            if name in BANDS and name != "loss" and isfinite(values[name]):
                changed |= self._track(name, self._point(name, values[name], sample), sample)
        if "loss" in values and "learning_rate" in values:
            self.learning_rate_sweep.add(values["learning_rate"])
        if not _SCALES.isdisjoint(values):
            changed |= self._check_scale(sample) | self._check_scale_floor(sample)
        add_timings(self.rank_times, sample)
        changed |= self._derive_step_time(sample)
        self.healthy_lines += "loss" in values and "overflow" not in values and all(map(isfinite, values.values()))
        self.last.update(values)
        return changed

    def is_surprising(self, sample: Sample) -> bool:
        """Whether its loss begins something whose onset, or whose length, the lines before it would show."""
        loss, series = sample.reading.values.get("loss"), self.series.get("loss")
        if loss is None or series is None:
            return False
        if not isfinite(loss) or loss == 0:
            streak = self.streaks.get("loss" if loss else "zero_loss")
            return not (streak and streak.ongoing)
        is_established = series.current is not None and series.current.points >= ESTABLISHED
        return not is_established and series.is_outlier(loss, BANDS["loss"])

    def loss_points(self) -> list[tuple[int, float]]:
        """Step and loss of the latest run, downsampled but with its peaks, and ending in NaN if the run did."""
        return self.plot.points()

    def _point(self, name: str, value: float, sample: Sample) -> DataPoint:
        reading, text = sample.reading, sample.text
        key = reading.keys.get(name) or ("lm loss" if name == "loss" else "")
        if len(text) > MAX_TEXT_BYTES // 3:
            text = excerpt(text, key)
        counter, counted = self.step_counter, reading.step is not None
        step = reading.step if counted else counter.step
        at = (counter.epoch, counter.bar_passes, step or 0)
        return DataPoint(key, value, at, step, counted, sample.source, sample.line, text, sample.rank, sample.time)

    def _streak(self, name: str) -> Streak:
        return self.streaks.get(name) or self.streaks.setdefault(name, Streak())

    def _check(self, name: str, sample: Sample) -> bool:
        reading = sample.reading
        value = reading.values[name]
        point = self._point(name, value, sample)
        if name == "loss":
            return self._check_loss(point, sample)
        if name == "grad_norm" and "loss" not in self.deduplicators:
            self._is_new_step(name, point, sample)
        streak = self._streak(name)
        if isfinite(value):
            return streak.add_good(point) | (name == "grad_norm" and self._check_gradient_size(point))
        changed = streak.add_bad(point)
        loss = self.series.get("loss")
        if streak.onset and point.counted and streak.onset.at == point.at and loss and loss.latest.line == point.line:
            streak.onset = point  # Of the pipeline stages that log this step, show the one with the real loss.
        return changed

    def _check_loss(self, point: DataPoint, sample: Sample) -> bool:
        reading, value = sample.reading, point.value
        if not isfinite(value) and self._is_side_term(point):
            return self._streak("loss_part").add_bad(point)
        is_new = self._is_new_step("loss", point, sample)
        if self.deduplicators["loss"].lines == 1:
            self.is_rl |= any(word in point.key for word in _POLICY_LOSSES)
        if not isfinite(value):
            if is_new:
                self.plot.add(point.step, value)
            return self._streak("loss").add_bad(point)
        if value < 0 and value.is_integer():
            return False  # Pipeline stages that compute no loss print -1, or a multiple of it.
        if value == 0:
            # It ends no NaN streak: the Hugging Face Trainer and idle pipeline stages both print 0 for "no value".
            return reading.is_progress and self._streak("zero_loss").add_bad(point)
        changed = self._streak("loss").add_good(point)
        for name in ("zero_loss", "overflow"):
            if name in self.streaks and "overflow" not in reading.values:
                changed |= self._add_good(name, point)
        if "loss_part" in reading.values:
            changed |= self._streak("loss_part").add_bad(self._point("loss_part", reading.values["loss_part"], sample))
        elif "loss_part" in self.streaks:
            changed |= self._add_good("loss_part", point)
        # A placeholder from another stage may have opened this step.
        series = self.series.get("loss")
        deduplicator = self.deduplicators["loss"]
        is_current_step = point.at == deduplicator.steps[-1] and not deduplicator.other_format_lines
        if is_new or (is_current_step and (not series or series.latest.at < point.at)):
            self.plot.add(point.step, value)
            changed |= self._extend("loss", point)
        return changed

    def _is_side_term(self, point: DataPoint) -> bool:
        """Whether this is one term of a loss whose total has lines of its own."""
        series = self.series.get("loss")
        return series is not None and is_total_loss(series.latest.key) and not is_total_loss(point.key)

    def _add_good(self, name: str, point: DataPoint) -> bool:
        streak = self.streaks[name]
        if name == "zero_loss" or streak.latest is None:
            return streak.add_good(point)
        return streak.add_good(replace(point, key=streak.latest.key))

    def _is_new_step(self, name: str, point: DataPoint, sample: Sample) -> bool:
        """Whether the point is of a new step. Clears what an earlier run or another format left."""
        deduplicator = self.deduplicators.get(name) or self.deduplicators.setdefault(name, StepDeduplicator())
        order = deduplicator.place(point, f"{sample.reading.counter} {point.key}")
        broken = self.streaks.get("loss")
        if order is Order.RESTART and name == "loss" and broken and broken.ongoing and not isfinite(point.value):
            # The count started again and the NaN did not: an epoch that no line names, or a resume from bad weights.
            self.step_counter.bar_passes += 1
            point.at = deduplicator.steps[-1] = (point.at[0], self.step_counter.bar_passes, point.at[2])
        elif order is Order.RESTART and name in _CAN_BE_NAN:
            self.deduplicators, self.series, self.streaks, self.last = {name: deduplicator}, {}, {}, {}
            self.plot, self.waits, self.longest_wait, self.timed_from = DownsampledSeries(), [], None, None
            self.runs += 1
        elif order in (Order.RESTART, Order.FORMAT_CHANGE):
            self.series.pop(name, None)
            if name == "loss":
                self.plot = DownsampledSeries()
        return order is not Order.STALE

    def _track(self, name: str, point: DataPoint, sample: Sample) -> bool:
        self.is_rl |= name in ("reward", "response_length", "sync_seconds")
        if (name in _SPEEDS and point.value <= 0) or not self._is_new_step(name, point, sample):
            return False
        wait = sample.reading.values.get("data_seconds")
        # The first step also waits for the loader's workers to start.
        if name == "step_seconds" and wait is not None and 0 <= wait <= point.value and name in self.series:
            self.waits = [*self.waits[1 - MAX_WAITS :], DataLoadTime(wait, point.value)]
            longest = self.longest_wait
            if longest is None or wait > longest.value or all(kept.data != longest.value for kept in self.waits):
                self.longest_wait = self._point("data_seconds", wait, sample)
        return self._extend(name, point)

    def _extend(self, name: str, point: DataPoint) -> bool:
        series = self.series.get(name) or self.series.setdefault(name, Series(point))
        return series.add(point, BANDS[name])

    def _check_scale(self, sample: Sample) -> bool:
        values = sample.reading.values
        scale = values.get("loss_scale", values.get("attempted_scale"))
        scale = scale if scale and scale > 0 else None  # 0 and -1 mean that there is no scaler.
        if "overflow" not in values and not (scale and scale < TINY_LOSS_SCALE):
            if scale and "overflow" in self.streaks and scale > self.last.get("loss_scale", scale):
                del self.streaks["overflow"]
                return True
            return False
        point = self._point("loss_scale", float("inf") if scale is None else scale, sample)
        point.key = "loss scale"
        streak = self._streak("overflow")
        if streak.latest is not None and point.value > streak.latest.value:
            streak = self.streaks["overflow"] = Streak()  # The scale grew in between, so steps succeeded.
        if streak.last_good is None and "loss" in self.series:
            streak.last_good = self.series["loss"].latest
        return streak.add_bad(point)

    def _check_scale_floor(self, sample: Sample) -> bool:
        """For a scaler that prints no message: follows a logged scale that only ever falls."""
        scale = sample.reading.values.get("loss_scale", 0)
        if not scale > 0:
            return False
        if scale > self.last.get("loss_scale", 0):
            self.last["peak_scale"] = scale
            return self.streaks.pop("scale_floor", None) is not None
        if scale > 1 or self.last.get("peak_scale", 0) < HIGH_LOSS_SCALE:
            return False
        return self._streak("scale_floor").add_bad(self._point("loss_scale", scale, sample))

    def _derive_step_time(self, sample: Sample) -> bool:
        """Where no line states the time of a step, takes it from a bar's elapsed time or from timestamps."""
        reading = sample.reading
        is_stated = "step_seconds" in self.deduplicators or "throughput" in self.deduplicators
        if is_stated or reading.step is None or not reading.is_progress:
            return False
        now = reading.values.get("elapsed_seconds", sample.time if "loss" in reading.values else None)
        if now is None or ("elapsed_seconds" in self.last) != ("elapsed_seconds" in reading.values):
            return False
        step, then = self.timed_from or (reading.step, now)
        if self.timed_from is None or reading.step < step or now < then:
            self.timed_from = (reading.step, now)
        if reading.step <= step or now - then < MIN_TIMED_SECONDS:
            return False
        self.timed_from = (reading.step, now)
        point = self._point("step_seconds", (now - then) / (reading.step - step), sample)
        point.key = "bar" if "elapsed_seconds" in reading.values else ""
        if "step_seconds" in self.series and self.series["step_seconds"].latest.key != point.key:
            del self.series["step_seconds"]  # A bar need not count what the other lines do: it may count epochs.
        return self._extend("step_seconds", point)

    def _check_gradient_size(self, point: DataPoint) -> bool:
        usual = self.last.get("usual_grad_norm", 0)
        if usual and point.value >= LARGE_GRADIENT * usual:
            return self._streak("large_gradient").add_bad(point)
        self.last["usual_grad_norm"] = 0.8 * usual + 0.2 * point.value if usual else point.value
        return self.streaks.pop("large_gradient", None) is not None
