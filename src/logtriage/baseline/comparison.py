"""Adds the changes since a good run to a report, and lets one that explains the failure lead its fixes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from logtriage.analysis import Analysis
from logtriage.baseline.differences import MIN_RATIO, Run, differences, slowdown
from logtriage.baseline.ranking import Failure, explains, ranked
from logtriage.baseline.run_profile import RunProfile
from logtriage.baseline.values import Difference
from logtriage.diagnose.facts import facts_of
from logtriage.diagnose.fixes import MAX_FIXES, choose_fixes
from logtriage.errors import LogtriageError
from logtriage.incident import Change, Incident, Report
from logtriage.redact import MASK, sanitize, shorten
from logtriage.signatures.loader import fixes_for

MAX_CHANGES = 40
_CAUSES_FIRST = 5
_MAX_WARNINGS = 5
_MAX_CHARS = 200
_MAX_ERROR_CHARS = 2000
# PyTorch ends every OOM and CUDA error with advice, whatever the cause.
_STOCK_ADVICE = re.compile(r"(?:If reserved|See documentation|For debugging|CUDA kernel errors|Compile with) .*")


def diagnose_against(baseline: Sequence[Path], paths: Sequence[Path], diagnose: Callable[..., Analysis]) -> Analysis:
    """Diagnoses `paths` with `diagnose`, which takes the arguments of `diagnose_paths`, and adds the changes."""
    good_profile, bad_profile = RunProfile(), RunProfile()
    good, bad = diagnose(baseline, on_chunk=good_profile.feed), diagnose(paths, on_chunk=bad_profile.feed)
    for which, each in (("the logs to analyze", bad.report), ("--baseline", good.report)):
        if len(each.jobs) > 1:
            raise LogtriageError(f"a comparison needs one job, and {which} hold {len(each.jobs)}: name one job's files")
    runs = Run(good_profile, good.diagnoses[0]), Run(bad_profile, bad.diagnoses[0])
    return replace(bad, report=_compared(good.report, bad.report, *runs))


def _compared(baseline: Report, report: Report, good: Run, bad: Run) -> Report:
    times_slower = slowdown(good.profile, bad.profile)
    failure = _failure(report, bad, is_slower=times_slower >= MIN_RATIO)
    found = differences(good, bad, failure.message)
    symptoms = [each.change for each in found if each.change.kind in ("speed", "memory", "warning")]
    causes = ranked((each for each in found if each.change not in symptoms), failure)
    incidents, notices = list(report.incidents), [*report.notices, *baseline.notices]
    if baseline.failed:
        notices.append(f"the baseline failed too: {baseline.incidents[0].title}")
    # What failed in the same way before the change did not fail because of it.
    is_new = report.failed and not (baseline.failed and baseline.incidents[0].title == incidents[0].title)
    if is_new and causes and explains(causes[0], failure):
        what = f"why it ran {times_slower:.1f} times slower" if failure.category == "slowdown" else "it"
        incidents[0] = _explained_by(causes[0], incidents[0], what)
    changes = list(map(_masked, _shortlist([each.change for each in causes], symptoms)))
    return report.model_copy(update={"incidents": incidents, "changes": changes, "notices": notices})


def _failure(report: Report, run: Run, *, is_slower: bool) -> Failure:
    incident = next(iter(report.incidents), None)
    # A slower run may only have reached its time limit.
    if is_slower and (not incident or not report.failed or incident.category == "scheduler"):
        return Failure("slowdown")
    context, draft = run.diagnosis.primary_draft
    if not incident or not draft or not (report.failed or incident.category == "numerics"):
        return Failure(None)
    facts = facts_of(draft, context)
    message = draft.primary.finding.message if draft.primary else ""
    return Failure(
        incident.category,
        _STOCK_ADVICE.sub("", message[:_MAX_ERROR_CHARS]),
        frozenset(facts.get("packages", "").split(", ")),
        facts.get("phase", ""),
        frozenset(incident.hosts if incident.action == "drain_node" else ()),
    )


def _shortlist(causes: list[Change], symptoms: list[Change]) -> list[Change]:
    """Speed, memory and the first warning stay in view, however many settings changed."""
    measured = [each for each in symptoms if each.kind != "warning"]
    warnings = [each for each in symptoms if each.kind == "warning"][:_MAX_WARNINGS]
    rest = causes[_CAUSES_FIRST : MAX_CHANGES - len(measured) - len(warnings)]
    return [*causes[:_CAUSES_FIRST], *measured, *warnings[:1], *rest, *warnings[1:]]


def _masked(change: Change) -> Change:
    """Secrets are recognised by the name before them, so a value is masked together with its name."""
    names = [change.name.replace(".", "_"), *change.name.split(".")]
    is_secret = any(MASK in sanitize(f"{name}=0123456789") for name in names)

    def mask(value: str | None) -> str | None:
        return value and (MASK if is_secret else shorten(sanitize(value), _MAX_CHARS))

    name = shorten(sanitize(change.name), _MAX_CHARS)
    return Change(kind=change.kind, name=name, before=mask(change.before), after=mask(change.after))


def _explained_by(difference: Difference, failure: Incident, what: str) -> Incident:
    change = _masked(difference.change)
    name, before, after = change.name, change.before, change.after
    if change.kind == "hosts":
        said = f"The good run did not use {', '.join(failure.hosts)}."
    elif before and after:
        said = f"Since the good run, {name} changed from {before} to {after}, which may explain {what}."
    elif before and difference.source == "error":
        said = f"The error names {name}, which was {before} in the good run."
    elif before:
        said = f"The good run shows {name} {before} and this one does not, which may explain {what}."
    else:
        said = f"This run shows {name} {after} and the good run does not, which may explain {what}."
    values = {"kind": change.kind, "name": name, "before": before or "unset", "after": after or "unset"}
    undo = choose_fixes(fixes_for("undo-change"), values, ())[:1]
    # Fixes past the limit are those that are always given.
    fixes = [*undo, *failure.fixes[: MAX_FIXES - len(undo)], *failure.fixes[MAX_FIXES:]]
    return failure.model_copy(update={"hypothesis": f"{failure.hypothesis} {said}", "fixes": fixes})
