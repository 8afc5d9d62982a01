"""Decides what an attempt's failure is: usually its primary error, unless that misleads or there is none."""

from dataclasses import replace

from logtriage.diagnose.attempt.context import ObservedError
from logtriage.diagnose.culprit.correlation import correlate
from logtriage.diagnose.culprit.direct import same_failure
from logtriage.diagnose.culprit.places import locate
from logtriage.diagnose.draft import EvidenceLine, IncidentDraft
from logtriage.diagnose.failure import FailureContext, draft_from_error, draft_from_failure
from logtriage.diagnose.root_cause.ranking import primary_error
from logtriage.diagnose.rules import Rule, Skip, first_match
from logtriage.signatures.loader import fixes_for, fixes_of

_START_UP_WAITS = {"rendezvous", "device_setup"}
_RETRIES = 3
_NEAR_LINES = 20


def stopped_while_waiting(facts: FailureContext, primary: ObservedError | None) -> IncidentDraft | Skip:
    """The scheduler ended the job before its first step, while it kept saying what it was waiting for."""
    context = facts.context
    if not primary or primary.category != "scheduler" or context.latest or context.completion_lines:
        return Skip("the scheduler did not end the job before its first step")
    for wait in context.warnings:
        is_last = wait.stream is primary.stream and primary.line.number - wait.finding.last_line.number < _NEAR_LINES
        if wait.category in _START_UP_WAITS and wait.finding.count >= _RETRIES and is_last:
            draft = draft_from_error(wait, [wait], context)
            evidence = [*draft.evidence, EvidenceLine.of(primary.line)]
            draft = replace(draft, confidence=min(draft.confidence, 0.7), evidence=evidence)
            return draft.with_sentences("It was still waiting when the scheduler ended it.")
    return Skip("the job was not retrying anything")


def hang_after_caught_error(facts: FailureContext, primary: ObservedError | None) -> IncidentDraft | Skip:
    """A rank that caught its error and then waited like the rest is not at fault, if another never came."""
    if not (primary and primary.is_cause and primary.is_raised and primary.finding.frames) or primary.finding.uncaught:
        return Skip("the primary error is not a caught exception")
    if not primary.ranks or not primary.ranks <= facts.context.victims:
        return Skip("the rank that caught the error did not wait afterwards")
    caught = set(same_failure(primary, facts.errors))
    others = [error for error in facts.errors if error not in caught]
    echo = primary_error(others)
    hang = draft_from_failure(echo, others, facts.context) if echo and echo.is_victim_error else None
    return hang if hang and hang.ranks and not hang.ranks & primary.ranks else Skip("no other rank is missing")


def fatal_error(facts: FailureContext, primary: ObservedError | None) -> IncidentDraft | Skip:
    return draft_from_failure(primary, facts.errors, facts.context) if primary else Skip("no error is fatal")


def unfinished_collective(facts: FailureContext, _primary: ObservedError | None) -> IncidentDraft | Skip:
    """Flight recorder dumps show a hang that no log reports."""
    context = facts.context
    if not context.dumps or context.completion_lines or not context.ended:
        return Skip("there are no dumps of an unfinished job")
    draft = correlate(context.hang, IncidentDraft("collective_timeout", "A collective did not finish", 0))
    return locate(draft, [], context) if draft.confidence else Skip("the dumps show no hang")


def truncated_traceback(facts: FailureContext, _primary: ObservedError | None) -> IncidentDraft | Skip:
    context = facts.context
    if not context.ended or not context.cut_off_traces or context.has_finished:
        return Skip("the log does not end inside a traceback")
    first = context.cut_off_traces[0].first
    text = "The log ends before the exception's own line: it is incomplete, or the process was killed."
    draft = IncidentDraft("unknown", "A traceback is cut off", 0.2, sentences=[text], fixes=fixes_for("keep-errors"))
    return replace(draft, step=context.last_step, evidence=[EvidenceLine.of(first, context.rank_of(first))])


def exit_status(facts: FailureContext, _primary: ObservedError | None) -> IncidentDraft | Skip:
    """The job failed and printed no error."""
    context, status = facts.context, facts.context.exit_status
    if not status:
        return Skip("the exit status is 0 or unknown")
    signal = -status if status < 0 else status - 128
    if known := next((each for each in context.catalogue.signatures.values() if each.signal == signal), None):
        draft = IncidentDraft(known.category, known.title, 0.6, action=known.action, signature=known.id)
    else:
        draft = IncidentDraft("unknown", f"Exited with status {status}", 0.3, "correlation")
    ending = f"was ended by signal {signal}" if 0 < signal < 65 else f"exited with status {status}"
    last_lines = (line for part in context.parts[:2] for line in part.last_lines(1))
    return replace(
        draft.with_sentences(f"The job {ending}, and its output does not say why."),
        step=context.last_step,
        time=context.last_step_time,
        fixes=fixes_of(known) if known else fixes_for("keep-errors"),
        evidence=[EvidenceLine.of(line) for line in last_lines],
    )


# The first that applies wins.
FAILURE_RULES: list[Rule[FailureContext, ObservedError | None, IncidentDraft]] = [
    stopped_while_waiting,
    hang_after_caught_error,
    fatal_error,
    unfinished_collective,
    truncated_traceback,
    exit_status,
]


def select_failure(facts: FailureContext) -> IncidentDraft | None:
    draft, trace = first_match(FAILURE_RULES, facts, primary_error(facts.errors))
    return draft and replace(draft, trace=[trace[-1], *draft.trace])
