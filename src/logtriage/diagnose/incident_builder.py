"""Turns a draft into the public incident. All log text passes through here, and is made safe to show."""

import hashlib
import re
from collections.abc import Iterable

from logtriage.detect.timestamps import as_datetime, dated, has_year
from logtriage.diagnose.attempt.context import AttemptContext
from logtriage.diagnose.attempt.saves import Save
from logtriage.diagnose.checkpoints import resume_point, split_checkpoints
from logtriage.diagnose.draft import EvidenceLine, IncidentDraft, sentence
from logtriage.diagnose.facts import facts_of, relevant_facts
from logtriage.diagnose.fingerprint import Site, fingerprint
from logtriage.diagnose.fixes import choose_fixes, fill
from logtriage.incident import Evidence, Incident
from logtriage.ranks import name_ranks
from logtriage.redact import sanitize, shorten
from logtriage.signatures.loader import fixes_for

MAX_EVIDENCE = 8
MAX_EVIDENCE_CHARS = 700

_ADDRESS = re.compile(r"^(?:\d+(?:\.\d+){3}|.*:.*)$")
# A signature's sentences are written for one rank.
_PLURAL_WAS = re.compile(r"^(Ranks [\d,-]+) was\b")


def build_incident(draft: IncidentDraft, context: AttemptContext, job: str, generation: int, revision: int) -> Incident:
    good, unsafe = split_checkpoints(draft, context)
    facts = facts_of(draft, context)
    values = facts | _values(draft, good)
    filled = filter(None, (fill(template, values) for template in _templates(draft)))
    # One that ends with an exception's message has no full stop of its own.
    sentences = [*draft.opening, *(text.rstrip(".") + "." for text in filled), *draft.sentences]
    if unsafe:
        names = ", ".join(checkpoint.name for checkpoint in unsafe[:3]) + (", …" if unsafe[3:] else "")
        sentences.append(f"Do not resume from what was saved since: {names}.")
    fixes = draft.fixes
    if draft.action == "drain_node" and not any("--exclude" in (each.snippet or "") for each in fixes):
        fixes = [*fixes_for("exclude-hosts"), *fixes]
    if draft.diverged_at is not None:
        fixes = [*fixes_for("resume-earlier"), *fixes]
    time = draft.time and dated(draft.time, context.dated_time)
    identity = f"{job}\0{generation}\0{context.number}\0{draft.slot}"
    incident = Incident(
        id=hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16],
        revision=revision,
        job=sanitize(job),
        attempt=context.number,
        category=draft.category,
        signature=draft.signature,
        detected_by=draft.detected_by,
        severity=("critical" if draft.action == "drain_node" else "error") if draft.is_fatal else "warning",
        confidence=round(draft.confidence, 2),
        ranks=sorted(draft.ranks),
        affected_ranks=sorted(draft.affected - draft.ranks),
        hosts=sorted(map(sanitize, draft.hosts)),
        pods=sorted(map(sanitize, draft.pods)),
        gpus=sorted(map(sanitize, draft.gpus)),
        started_at=as_datetime(time) if time and has_year(time) else None,
        step=draft.step,
        location=draft.location and sanitize(draft.location),
        last_good_checkpoint=good and sanitize(good.name),
        resume_from=resume_point(good),
        title=sanitize(fill(draft.title, values) or draft.title),
        hypothesis=sanitize(" ".join(_PLURAL_WAS.sub(r"\1 were", each) for each in sentences)) or f"{draft.title}.",
        fixes=choose_fixes(fixes, values, context.frameworks),
        action=draft.action,
        evidence=public_evidence(draft.evidence),
        facts=relevant_facts(draft, facts),
    )
    found = fingerprint(incident, message_of(draft), _site(draft), context.topology.all_hosts)
    return incident.model_copy(update={"fingerprint": found})


def _templates(draft: IncidentDraft) -> list[str]:
    """Where the message says little, whose code failed is the best lead that the log gives."""
    error = draft.primary
    says_little = error and error.is_cause and (not error.signature or error.is_fallback)
    if not (says_little and draft.templates):
        return list(draft.templates)
    return [*draft.templates, "It failed in {{origin}}."]


def message_of(draft: IncidentDraft) -> str:
    """The error's own line, masked. For an error that a worker passed on, it is the worker's."""
    if not (draft.primary and draft.primary.is_cause):
        return sanitize(draft.evidence[0].text) if draft.evidence and draft.detected_by == "classifier" else ""
    finding = draft.primary.finding
    if not (finding.message.endswith(":") and finding.chain and finding.chain[-1].lines):
        return sanitize(finding.message)
    first, *rest = (line.text.strip() for line in finding.chain[-1].lines)
    return sanitize(f"{first} {next(filter(None, rest), '')}" if first.endswith(":") else first)


def _site(draft: IncidentDraft) -> Site | None:
    frame = draft.primary.finding.call_site if draft.primary and draft.location else None
    return Site(frame.function, frame.code.text.strip() if frame.code else "") if frame else None


def _values(draft: IncidentDraft, checkpoint: Save | None) -> dict[str, str]:
    primary, is_inferred = draft.primary, "culprits" in draft.values or draft.detected_by == "correlation"
    # A signature's sentences are about those who printed its line, who need not be the ones at fault.
    processes = draft.ranks if not primary or (primary.is_cause and not is_inferred) else draft.reporters
    known = {
        "who": sentence(name_ranks(processes)) if processes else "A process",
        "hosts": ",".join(sorted(draft.hosts)),
        # Slurm takes no address for a node, so the user has to fill its name in.
        "node_names": ",".join(_ADDRESS.sub(r"NAME_OF_\g<0>", host) for host in sorted(draft.hosts)),
        "checkpoint": checkpoint and checkpoint.name,
        "location": draft.location,
        "culprits": "culprits" in draft.values and name_ranks(draft.ranks).partition(" ")[2],
    }
    return dict(draft.values) | {name: value for name, value in known.items() if value}


def public_evidence(lines: Iterable[EvidenceLine]) -> list[Evidence]:
    """The first few distinct lines, masked."""
    distinct: dict[tuple[str, int, str], EvidenceLine] = {}
    for line in lines:
        distinct.setdefault(line[:3], line)
    return [
        Evidence(
            source=sanitize(line.source),
            line=line.number,
            text=shorten(sanitize(line.text).strip(), MAX_EVIDENCE_CHARS),
            count=line.copies,
            ranks=sorted(line.ranks),
        )
        for line in list(distinct.values())[:MAX_EVIDENCE]
    ]
