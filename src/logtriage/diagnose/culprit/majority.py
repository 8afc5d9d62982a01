"""Counts the calls that a group's members made at one point, and names the minority. A tie names nobody."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from logtriage.diagnose.attempt.waits import HangContext
from logtriage.diagnose.draft import Attribution, EvidenceLine, sentence
from logtriage.diagnose.rules import Skip
from logtriage.ranks import name_ranks
from logtriage.signatures.loader import fixes_for

# Elsewhere members may rightly pass different sizes.
_SIZES_MUST_AGREE = {"allreduce", "broadcast", "reduce", "allgatherbase", "reducescatterbase"}
_SIDES_SHOWN = 3
_FAULTS_DESCRIBED = 3


class Vote(NamedTuple):
    """What one member called. `rank` is global, or None where the log gives only its place in the group."""

    rank: int | None
    line: EvidenceLine
    site: str | None = None


def describe_call(operation: str, sizes: str | None) -> str:
    agree = operation.lower().replace("_", "") in _SIZES_MUST_AGREE
    return f"{operation} of {sizes}" if agree and sizes else operation


def majority_vote(
    by_call: Mapping[str, list[Vote]], where: str, confidence: float, *, may_name: bool = True
) -> Attribution | Skip:
    """`where` begins the sentence."""
    if len(by_call) < 2:
        return Skip("the ranks made the same call")
    (usual, majority), *others = sorted(by_call.items(), key=lambda side: (-len(side[1]), side[0]))
    minority = [vote for _, votes in others for vote in votes]
    sides = " and ".join(_describe_side(call, votes) for call, votes in others[:_SIDES_SHOWN])
    # Ranks that also differ from each other are no rival side.
    has_majority = len(majority) > len(minority) or len(majority) == len(others) == len(minority) > 1
    tie = [] if has_majority else ["No side has a majority, so the logs do not show which one is wrong."]
    culprits = minority if has_majority and may_name else []
    text = sentence(f"{where}{sides}, while {_describe_side(usual, majority)}.")
    return Attribution(
        {vote.rank for vote in culprits if vote.rank is not None},
        [text, *tie, "A longer timeout cannot help ranks that disagree."],
        confidence,
        [_side_evidence(others[0][1]), _side_evidence(majority)],
        "Ranks called different collectives",
        fixes_for("differing-sizes", "same-branch", "find-mismatch"),
        is_mismatch=True,
        location=culprits[0].site if culprits else None,
    )


def merged(found: Sequence[Attribution]) -> Attribution | None:
    """The first, with the ranks and reasons of the others that name somebody new."""
    if not found:
        return None
    result, described = found[0], 1
    for each in found[1:]:
        if each.ranks - result.ranks:
            result, described = replace(result, ranks={*result.ranks, *each.ranks}), described + 1
            if described <= _FAULTS_DESCRIBED:
                evidence = [*result.evidence, *each.evidence]
                result = replace(result, sentences=[*result.sentences, each.sentences[0]], evidence=evidence)
    return result


def with_call_site(found: Attribution, hang: HangContext) -> Attribution:
    """Adds the statement that a rank at fault was in, as the second line of evidence."""
    sites = ((error.finding.call_site, error.ranks & found.ranks) for error in hang.context.errors)
    lines = [EvidenceLine.of(site.code, min(callers)) for site, callers in sites if callers and site and site.code]
    return replace(found, evidence=[*found.evidence[:1], *lines[:1], *found.evidence[1:]])


def _describe_side(call: str, votes: list[Vote]) -> str:
    ranks = [vote.rank for vote in votes if vote.rank is not None]
    who = name_ranks(ranks) if len(ranks) == len(votes) else f"{len(votes):,} of the group's members"
    site = next((vote.site for vote in votes if vote.site), None)
    return f"{who} called {call}" + (f" at {site}" if site else "")


def _side_evidence(votes: list[Vote]) -> EvidenceLine:
    ranks = frozenset(vote.rank for vote in votes if vote.rank is not None)
    return votes[0].line._replace(copies=len(votes), ranks=ranks)
