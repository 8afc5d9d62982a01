"""Builds the draft of an incident from a primary error or from an anomaly."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from logtriage.classifier import Classifier
from logtriage.detect.findings import Line
from logtriage.diagnose.anomalies import Anomaly
from logtriage.diagnose.attempt.context import AttemptContext, ObservedError
from logtriage.diagnose.culprit.correlation import correlate
from logtriage.diagnose.culprit.direct import attribute_error, same_failure
from logtriage.diagnose.culprit.places import is_everywhere, locate
from logtriage.diagnose.draft import EvidenceLine, IncidentDraft
from logtriage.diagnose.hardware import failed_link
from logtriage.diagnose.root_cause.unmatched_errors import last_error_lines
from logtriage.diagnose.rules import record
from logtriage.diagnose.signature_analyses import ANALYSES
from logtriage.diagnose.skew.callers import package_values
from logtriage.ranks import name_ranks
from logtriage.signatures.loader import fixes_for, fixes_of

_CONFIDENCE_BY_PRECEDENCE = {0: 0.97, 2: 0.92, 3: 0.6, 4: 0.7, 5: 0.75, 6: 0.3}
_WRAPPER_CONFIDENCE = 0.4
_CLAIMS_SUCCESS = re.compile(
    r"(?i)exit(?:ed)?[ _](?:with )?(?:exit )?(?:code|status)[ :=]{1,3}0\b|Successfully completed\."
)
_MAX_OTHER_LINES = 5
_UNMATCHED = "{{who}} raised an error that no signature matches: {{message}}"


@dataclass(frozen=True)
class FailureContext:
    """What the rules that select and refine an attempt's failure may read."""

    context: AttemptContext
    # The fatal ones, from the job's logs and the kernel's.
    errors: list[ObservedError]
    classifier: Callable[[], Classifier]
    fatal_anomaly: IncidentDraft | None

    @cached_property
    def unmatched_lines(self) -> list[Line]:
        return last_error_lines(self.context)


def draft_from_error(primary: ObservedError, errors: list[ObservedError], context: AttemptContext) -> IncidentDraft:
    """What the error's signature says, about the ranks that it concerns."""
    signature, finding, same = primary.signature, primary.finding, same_failure(primary, errors)
    values = {"message": finding.message, **finding.values} if primary.is_raised else dict(finding.values)
    values = package_values(finding) | values
    if signature and signature.analysis:
        arguments = {key: value for stream, _ in context.parts for key, value in stream.process_table.arguments.items()}
        values |= ANALYSES[signature.analysis](finding.values, finding, arguments)
    before = primary.burst.before if primary.burst and primary.burst.before else context.latest
    stated_step, first = finding.values.get("step", ""), _evidence_line(same, primary)
    ranks, trace = attribute_error(primary, same, errors, context)
    return IncidentDraft(
        primary.category,
        signature.title if signature else "Unrecognised error",
        _CONFIDENCE_BY_PRECEDENCE.get(primary.precedence, _WRAPPER_CONFIDENCE),
        action=signature.action if signature else "investigate",
        primary=primary,
        reporters=first.ranks,
        signature=finding.signature,
        ranks=ranks,
        time=primary.line.time or (before.time if before else None),
        step=int(stated_step) if stated_step.isdecimal() else context.step_at(primary),
        location=site.location if primary.is_cause and (site := finding.call_site) else None,
        templates=signature.hypothesis if signature else [_UNMATCHED],
        values=values,
        fixes=fixes_of(signature) if signature else fixes_for("read-traceback", "reproduce-small"),
        evidence=[first, *(EvidenceLine.of(line, context.rank_of(line)) for line in _supporting(primary, same))],
        trace=trace,
    )


def draft_from_failure(primary: ObservedError, errors: list[ObservedError], context: AttemptContext) -> IncidentDraft:
    """Adds the victims, and the culprit where only a comparison of the ranks can find it."""
    same = same_failure(primary, errors)
    shown = set(same)
    others = [error for error in errors if error not in shown]
    affected = {rank for error in errors if not error.is_cause for rank in error.ranks} | context.exits_by_rank.keys()
    draft = replace(draft_from_error(primary, errors, context), affected=affected)
    if not primary.is_cause or (draft.reports_mismatch and not draft.ranks):
        draft = correlate(context.hang, draft)
    elif draft.ranks:
        draft = draft.with_sentences(*_spread(draft, context))
    draft = locate(draft, same, context)
    if primary.is_decisive and not draft.hosts:
        faults = [each for each in others if each.is_from_kernel and each.category == primary.category]
        draft = locate(draft, faults, context)
    if "peer" in primary.finding.values and primary.is_cause and (linked := failed_link(context, draft, same)):
        draft = record(failed_link.__name__, linked)
    if _hides_its_failure(context):
        draft = replace(draft, fixes=[*draft.fixes, *fixes_for("pipefail")])
        draft = draft.with_sentences("It failed although its exit status was 0.")
    return replace(draft, evidence=[*draft.evidence, *_other_evidence(others, primary)])


def draft_from_anomaly(anomaly: Anomaly, context: AttemptContext) -> IncidentDraft:
    kind, is_global = anomaly.kind, anomaly.names_global_ranks or context.samples_have_global_ranks
    has_diverged = anomaly.is_fatal and kind.category == "numerics"
    draft = IncidentDraft(
        kind.category,
        kind.title,
        anomaly.confidence,
        "metrics",
        action="fix_first" if has_diverged else "investigate",
        slot=f"metrics/{kind.slug}",
        is_fatal=anomaly.is_fatal,
        ranks=set(anomaly.ranks if is_global else ()),
        time=anomaly.onset.time,
        step=anomaly.onset.step,
        sentences=anomaly.sentences(("" if is_global else "local ") + name_ranks(anomaly.ranks)),
        fixes=fixes_for(kind.fix_key),
        evidence=[EvidenceLine.of(sample, sample.rank if is_global else None) for sample in anomaly.evidence],
        diverged_at=anomaly.onset.step if has_diverged else None,
    )
    return record(draft.slot, locate(draft, [], context))


def _supporting(primary: ObservedError, same: list[ObservedError]) -> list[Line]:
    """The same failure in other words and, where the exception says little, the statement that raised it."""
    reworded = {error.finding.wording: error.line for error in reversed(same[:20])}
    reworded.pop(primary.finding.wording, None)
    lines = [*primary.finding.related[:2], *reworded.values(), *primary.finding.related[2:]]
    if not primary.is_cause:
        return lines[:2]
    statement = primary.finding.frames[-1].code if primary.finding.frames and not primary.is_specific else None
    return [*lines[:3], *filter(None, [statement])]


def _spread(draft: IncidentDraft, context: AttemptContext) -> list[str]:
    victims = context.victims - draft.ranks
    if victims:
        timed_out = any(error.category == "collective_timeout" for error in context.errors)
        who = f"The other {len(victims):,} ranks" if len(victims) > 1 else name_ranks(victims).capitalize()
        return [f"{who} only {'timed out waiting' if timed_out else 'lost the connection'} as a result."]
    if is_everywhere(draft, context):
        if not context.hang.coverage.stated_size:
            return [f"All {len(draft.ranks):,} ranks here failed alike, so the fault is not in one of them."]
        if draft.action != "drain_node":
            return ["Every rank failed alike, so the fault is in the job, and no single machine is to blame."]
    return []


def _evidence_line(same: list[ObservedError], first: ObservedError) -> EvidenceLine:
    line, ranks = first.line, frozenset(rank for error in same for rank in error.ranks)
    return EvidenceLine(line.source, line.number, line.text, sum(error.finding.count for error in same), ranks)


def _other_evidence(others: list[ObservedError], primary: ObservedError) -> list[EvidenceLine]:
    """One line for each other thing that was said: what agrees with the primary error, other causes, then echoes."""
    alike = defaultdict(list)
    for error in others:
        alike[error.finding.signature or error.finding.wording].append(error)

    def interest(group: list[ObservedError]) -> tuple[bool, int, int]:
        return group[0].category != primary.category, group[0].precedence, group[0].line.offset

    return [_evidence_line(group, group[0]) for group in sorted(alike.values(), key=interest)[:_MAX_OTHER_LINES]]


def _hides_its_failure(context: AttemptContext) -> bool:
    if context.exit_status is not None:
        return context.exit_status == 0
    tails = (stream.tail.text[-2048:] for stream, _ in context.parts if stream.origin.rank is None)
    return context.is_last and any(_CLAIMS_SUCCESS.search(tail.decode(errors="replace")) for tail in tails)
