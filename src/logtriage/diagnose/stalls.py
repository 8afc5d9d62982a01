"""Notices a job that has stopped making progress, before its watchdog would."""

import re
from dataclasses import dataclass, field, replace
from itertools import islice

from logtriage.detect.metrics import Sample, read_metrics
from logtriage.detect.metrics.series import median
from logtriage.detect.prefixes import ProcessId
from logtriage.diagnose.attempt.context import AttemptContext
from logtriage.diagnose.draft import EvidenceLine, IncidentDraft
from logtriage.signatures.loader import fixes_for

MIN_STALL_SECONDS = 120
USUAL_STEPS_TO_STALL = 10
_GAPS_KEPT = 31
GAPS_TO_KNOW = 3
_LINES_SEARCHED = 20_000
_BAR_BYTES = 400
_BAR_COUNTS_KEPT = 32
# How far a progress bar or a counter of batches has come. A redraw changes its clock, and not this.
_BAR_COUNT = re.compile(
    rb"(?<![\d.])[\d.]{1,12}[kMG]?(?:/[\d.]{1,12}[kMG]?|it| examples) \[(?=[\d=>.])"  # tqdm, Keras 2
    rb"|(?<!\d)\d{1,9}/\d{1,9} (?=\xe2\x94|\xe2\x80\xa2|\d+:\d\d)"  # Keras 3, Rich
    rb"|(?i:\b(?:eval|val|test|predict|generat|sampl))[^\r\n/]{0,40}?(?<![\d/])\d{1,9} ?(?:/|of) {0,9}\d"
)
# A part of each of those, which is many times quicker to look for.
_MAY_COUNT = re.compile(rb"/[ \d.]|of *\d|it \[|examples \[|O[Ff] *\d")


@dataclass(slots=True)
class StepTiming:
    """When progress arrived, by the caller's clock."""

    progressed_at: float | None = None
    output_at: float | None = None
    died_at: float | None = None
    step: int | None = None
    gaps: list[float] = field(default_factory=list)
    # Evaluation and checkpoints pause a job regularly.
    longest_pause: float = 0
    # The user's own limit.
    fixed_timeout: float | None = None
    # An evaluation may show nothing but a progress bar. These are since the last step.
    bar_moved_at: float | None = None
    bar_counts: list[str] = field(default_factory=list)

    def output(self, now: float, chunk: bytes) -> None:
        """Looks only at the chunk's end, where the latest drawing of a bar is."""
        self.output_at = now
        end = chunk[-_BAR_BYTES:]
        counts = _BAR_COUNT.findall(end) if _MAY_COUNT.search(end) else []
        if counts and (count := counts[-1].decode(errors="replace")) not in self.bar_counts:
            self.bar_moved_at, self.bar_counts = now, [*self.bar_counts[1 - _BAR_COUNTS_KEPT :], count]

    def progress(self, now: float, step: int | None) -> None:
        # Every rank logs the same step, a moment apart.
        is_new, self.step = step is None or step != self.step, step
        if is_new and self.progressed_at is not None and now > self.progressed_at:
            self.gaps = [*self.gaps[1 - _GAPS_KEPT :], now - self.progressed_at]
            if self.died_at is None:
                self.longest_pause = max(self.longest_pause, now - self.progressed_at)
        self.progressed_at, self.died_at = now, None
        self.bar_moved_at, self.bar_counts = None, self.bar_counts[-1:]

    def usual_step(self, logged_gaps: list[float]) -> float | None:
        """A backlog arrives faster than it was written, so the log's own clock counts where it is slower."""
        known = [median(gaps) for gaps in (self.gaps, logged_gaps) if len(gaps) >= GAPS_TO_KNOW]
        return max(known, default=None)

    def stall_timeout(self, usual_step: float) -> float:
        """Counted from the last step. The time for which a progress bar has moved since then is added."""
        if self.fixed_timeout:
            return self.fixed_timeout
        busy = self.bar_moved_at - self.progressed_at if self.bar_moved_at and self.progressed_at else 0
        return busy + max(MIN_STALL_SECONDS, USUAL_STEPS_TO_STALL * usual_step, min(1.5 * self.longest_pause, 1800))


def stall(context: AttemptContext, quiet_for: float, usual_step: float) -> IncidentDraft:
    draft = replace(
        IncidentDraft("slowdown", "The job has stopped making progress", 0.6, "correlation", is_fatal=False),
        step=context.last_step,
        time=context.last_step_time,
        sentences=[f"No step was logged for over {quiet_for:.0f} s, and they usually come every {usual_step:.3g} s."],
        fixes=fixes_for("inspect-stall"),
        evidence=[EvidenceLine.of(context.latest)] if context.latest else [],
    )
    steps = _last_steps(context) if context.silence_counts else {}
    furthest = max((sample.reading.step or 0 for sample in steps.values()), default=0)
    behind = [rank for rank, sample in steps.items() if (sample.reading.step or 0) < furthest]
    if len(behind) != 1 or len(steps) < max(context.topology.world_size or 0, 2):
        return draft
    rank, last = behind[0], steps[behind[0]]
    draft = replace(draft, ranks={rank}, affected=set(steps), evidence=[EvidenceLine.of(last, rank), *draft.evidence])
    text = f"Rank {rank} went quiet first, at step {last.reading.step}; the others reached {furthest}."
    return draft.with_sentences(text)


def _last_steps(context: AttemptContext) -> dict[int, Sample]:
    steps: dict[int, Sample] = {}
    for stream, attempt in context.parts:
        source, default = stream.origin.source, ProcessId.of(stream.origin)
        owner = context.topology.rank_of(source, default)
        if owner is not None and attempt.latest:
            steps[owner] = attempt.latest
        elif attempt.latest:
            for line in islice(stream.backwards(stream.tail), _LINES_SEARCHED):
                rank = context.rank_of(line)
                if rank is not None and rank not in steps and (reading := read_metrics(line.text)) and reading.step:
                    steps[rank] = Sample(reading, source, line.number, line.text, rank, None)
    return steps
