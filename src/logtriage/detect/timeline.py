"""A stream's history: its attempts, and in each the bursts of errors between training steps."""

from dataclasses import dataclass, field
from typing import NamedTuple

from logtriage.detect.block import Tail
from logtriage.detect.collectives import Collectives
from logtriage.detect.completion import is_last_step, trains_again
from logtriage.detect.finding_builder import add_finding, finding_of_trace
from logtriage.detect.findings import Finding, Findings, Line
from logtriage.detect.launch import Exit, ProcessTable
from logtriage.detect.metrics import MetricHistory, Sample
from logtriage.detect.stages import Stages
from logtriage.detect.timestamps import seconds_between
from logtriage.detect.tracebacks import Trace
from logtriage.signatures.matching import Catalogue

MAX_ATTEMPTS = 50
MAX_OPEN_TRACES = 20_000
_MAX_BURSTS = 16
# Other ranks may log one more step after a rank has died. They cannot log two.
_STEPS_TO_RECOVER = 2
# A slow node may still be starting this long after another has crashed.
_START_UP_SECONDS = 180


@dataclass(slots=True)
class ErrorBurst:
    """The errors printed between two training steps, or up to a launcher's report of a failed worker."""

    before: Sample | None = None
    findings: Findings = field(default_factory=Findings)
    traces: dict[str, Trace] = field(default_factory=dict)
    collectives: Collectives = field(default_factory=Collectives)
    exits: dict[str, Exit] = field(default_factory=dict)
    # What was printed just before the first echo: it holds the last output of a rank that went silent.
    preceding_lines: Tail | None = None
    died: bool = False
    closed: bool = False

    def close_trace(self, key: str, catalogue: Catalogue) -> None:
        if finding := finding_of_trace(self.traces.pop(key), catalogue):
            add_finding(self.findings, finding, catalogue.get(finding.signature))

    def all_findings(self, catalogue: Catalogue) -> Findings:
        """Returns a copy of the findings, with those of the tracebacks that are still open."""
        findings = Findings()
        findings.merge(self.findings)
        for trace in self.traces.values():
            if finding := finding_of_trace(trace, catalogue):
                add_finding(findings, finding, catalogue.get(finding.signature))
        return findings


class Recurrence(NamedTuple):
    """How often the job has trained on after one kind of traceback, and how far it had come at the last."""

    survivals: int
    progress: int


@dataclass(slots=True)
class Attempt:
    """One stream's part of one attempt."""

    number: int = 0
    metric_history: MetricHistory = field(default_factory=MetricHistory)
    latest: Sample | None = None
    # Errors with no training step after them.
    bursts: list[ErrorBurst] = field(default_factory=list)
    # The errors last recovered from. They are kept whole: buffered output can make a crash look like a recovery.
    survived: list[ErrorBurst] = field(default_factory=list)
    warnings: Findings = field(default_factory=Findings)
    completion_lines: dict[str, Line] = field(default_factory=dict)
    # A copy from when the attempt failed; a restart may place ranks elsewhere.
    process_table: ProcessTable | None = None
    stages: Stages = field(default_factory=Stages)
    first_step: int | None = None
    # The line that began it, unless only its steps show that it is a new attempt.
    launch: Line | None = None
    began_at: float | None = None
    # Between two steps, by the log's clock.
    longest_pause: float = 0
    # That line came from outside the job's script, so this is not the script's next stage.
    was_restarted: bool = False
    # Its last lines and exit status, where a later launch follows.
    tail: Tail | None = None
    exit_status: int | None = None
    # Its own timer ended it.
    exited_early: bool = False
    # `logtriage run` is killing it, so the errors that follow say nothing.
    is_stopping: bool = False
    # Since its errors or its finish, a line suggested another launch. Steps after it would confirm that.
    may_have_relaunched: bool = False
    # For `recurring`: the tracebacks before it starts to compare them, their kinds, and where the last counted ends.
    tracebacks: int = 0
    recurrences: dict[str, Recurrence] = field(default_factory=dict)
    counted_to: int = 0

    @property
    def has_finished(self) -> bool:
        """Whether the stream said so, or logged the last of a known number of steps."""
        if self.completion_lines:
            return True
        return self.latest is not None and is_last_step(self.latest, self.first_step, self.stages, self.metric_history)

    def crashes(self, catalogue: Catalogue) -> list[Finding]:
        """The uncaught exceptions that no step has followed."""
        return [each for burst in self.bursts for each in burst.all_findings(catalogue).all() if each.uncaught]


@dataclass(slots=True)
class Timeline:
    attempts: list[Attempt] = field(default_factory=lambda: [Attempt()])
    forgotten_attempts: int = 0
    steps_since_error: int = 0
    error_time: float | None = None
    error_offset: int = 0
    failed_agents: list[str] = field(default_factory=list)

    @property
    def attempt(self) -> Attempt:
        return self.attempts[-1]

    def record_error(self, line: Line) -> ErrorBurst:
        """Records an error line, and returns its burst."""
        attempt = self.attempt
        if attempt.is_stopping:
            return ErrorBurst()
        bursts = attempt.bursts
        if not bursts or (bursts[-1].closed and len(bursts) < _MAX_BURSTS):
            bursts.append(ErrorBurst(attempt.latest))
        self.steps_since_error, self.error_offset = 0, line.offset
        self.error_time = line.time or self.error_time
        return bursts[-1]

    def progress(self, sample: Sample, catalogue: Catalogue) -> bool:
        """Records a training step. Returns whether that changes what earlier lines mean."""
        attempt, previous = self.attempt, self.attempt.latest
        attempt.latest = sample
        if attempt.first_step is None and not attempt.bursts:
            attempt.first_step = sample.reading.step
        if previous and previous.reading.step == sample.reading.step is not None:
            return False
        if previous and not attempt.bursts:
            attempt.longest_pause = max(attempt.longest_pause, seconds_between(previous.time, sample.time) or 0)
        had_finished = bool(attempt.completion_lines) and self._resumes_after_finish(sample, previous)
        if had_finished:
            attempt.completion_lines.clear()
            attempt.exited_early = attempt.may_have_relaunched = False
        waited = seconds_between(self.error_time, sample.time)
        if not attempt.bursts or (waited is not None and -3600 < waited < 0):
            return had_finished
        self.steps_since_error += 1
        if self.steps_since_error >= _STEPS_TO_RECOVER:
            self._recover_or_restart(sample, (previous or sample).reading.step, catalogue)
        return True

    def worker_failed(self, burst: ErrorBurst, agent: str | None) -> None:
        """Records a torchrun agent's report of a failed worker, which closes the burst."""
        if agent and not self.attempt.is_stopping and self.is_restart(failed_agent=agent):
            self.attempt.bursts.pop()
            time = self.error_time
            self.restart()
            self.attempt.bursts.append(burst)
            self.error_time = time
        if agent and len(self.failed_agents) < MAX_OPEN_TRACES:
            self.failed_agents.append(agent)
        burst.closed = True

    def worker_listed(self, exit_: Exit) -> None:
        """Begins an attempt if the summary before this one listed the same worker, as a restarted container's does."""
        attempt, worker = self.attempt, exit_.line.process
        if len(attempt.bursts) < 3 or worker.rank is None:
            return
        # The report that closes a burst comes between a launch's traceback and its summary.
        first, second = attempt.bursts[-3:-1]
        listed = second.exits.get(worker.key)
        if not listed or listed.line.process != worker:
            return
        reports = [{each.line.text for each in burst.exits.values()} for burst in (first, second)]
        if len(attempt.bursts) == 3 and reports[0] <= reports[1]:
            return  # The same time too: it may be one crash that was logged twice.
        moved, latest, time = attempt.bursts[-2:], attempt.latest, self.error_time
        del attempt.bursts[-2:]
        self.restart()
        self.attempt.bursts, self.attempt.was_restarted, self.error_time = moved, True, time
        self.attempt.process_table, self.attempt.latest = attempt.process_table, latest

    def retract(self, process: str, offset: int) -> None:
        """Discards one process's findings after `offset`."""
        attempt = self.attempt
        for burst in attempt.bursts:
            if process in burst.traces and burst.traces[process].last_offset > offset:
                del burst.traces[process]
            burst.findings.retract(process, offset)
        attempt.warnings.retract(process, offset)
        attempt.bursts = [burst for burst in attempt.bursts if burst.traces or burst.findings.all()]

    def is_restart(self, *, step: Sample | None = None, failed_agent: str | None = None) -> bool:
        """Whether a new attempt has begun, at a training step, an agent's failure report or else a restart message."""
        bursts = self.attempt.bursts
        if failed_agent:
            # An agent reports one failure an attempt, so a second shows that it restarted its workers silently.
            return failed_agent in self.failed_agents and len(bursts) > 1
        if any(burst.died for burst in bursts):
            return True
        # With no report from a launcher, it takes an uncaught exception and a sign of another launch.
        before = bursts[0].before if bursts else None
        went_back = step and before and (step.reading.step or 0) < (before.reading.step or 0)
        is_announced = self.attempt.may_have_relaunched or self.attempt.stages.changed_stage
        is_new = went_back or (step and is_announced)
        if went_back and any(wait.timed_out for burst in bursts for wait in burst.collectives.waits.values()):
            return True
        return bool(is_new) and any(finding.uncaught for burst in bursts for finding in burst.findings.all())

    def is_relaunch(self, banner: Line, catalogue: Catalogue, *, is_alone: bool) -> bool:
        """Whether a launcher's first line begins a new attempt, and is not from a node that was slow to start.

        `is_alone`: no other process of the same launch can have printed it.
        """
        attempt = self.attempt
        died = any(burst.died for burst in attempt.bursts)
        if not (died or attempt.crashes(catalogue)):
            return False
        waited = seconds_between(self.error_time or attempt.began_at, banner.time)
        is_late = waited is not None and waited > _START_UP_SECONDS
        signatures = (catalogue.get(each.signature) for burst in attempt.bursts for each in burst.findings.all())
        was_stopped = any(each and each.category == "scheduler" and each.role == "cause" for each in signatures)
        return is_alone or is_late or was_stopped or attempt.latest is not None

    def restart(self) -> None:
        self.failed_agents.clear()
        self.error_time = None
        self.attempts.append(Attempt(self.attempt.number + 1, stages=self.attempt.stages.advanced()))
        if len(self.attempts) > MAX_ATTEMPTS:
            del self.attempts[0]
            self.forgotten_attempts += 1

    def _resumes_after_finish(self, sample: Sample, previous: Sample | None) -> bool:
        """Whether training goes on after a finish. A slower rank's last steps, or a summary, do not count."""
        finish = next(iter(self.attempt.completion_lines.values()))
        if self.attempt.stages.training_line > finish.number:
            return True
        by_another_rank = None not in (sample.rank, finish.process.rank) and sample.rank != finish.process.rank
        return not by_another_rank and trains_again(sample, previous, finish.number)

    def _recover_or_restart(self, sample: Sample, first_step: int | None, catalogue: Catalogue) -> None:
        attempt = self.attempt
        for burst in attempt.bursts:
            for key in list(burst.traces):
                burst.close_trace(key, catalogue)
        if self.is_restart(step=sample):
            attempt.latest = attempt.bursts[0].before
            self.restart()
            self.attempt.latest, self.attempt.first_step = sample, first_step
            self.attempt.began_at = sample.time
            return
        for burst in attempt.survived:
            for finding in burst.findings.all():
                finding.step = burst.before.reading.step if burst.before else None
            attempt.warnings.merge(burst.findings)
        attempt.survived, attempt.bursts = attempt.bursts, []
        attempt.stages, attempt.may_have_relaunched = attempt.stages.advanced(), False
        attempt.first_step = first_step if attempt.first_step is None else attempt.first_step
        self.error_time = None
