"""Finds the rank that the others were waiting for. It prints no timeout, and often nothing at all."""

import re

from logtriage.detect.collectives import DEFAULT_GROUP
from logtriage.detect.launch import ABORTED
from logtriage.diagnose.attempt.context import AttemptContext
from logtriage.diagnose.attempt.waits import HangContext
from logtriage.diagnose.culprit.mismatch import calls_conflict, names_a_group
from logtriage.diagnose.draft import Attribution, EvidenceLine, IncidentDraft, sentence
from logtriage.diagnose.rules import Skip
from logtriage.ranks import MAX_RANK, name_ranks
from logtriage.signatures.loader import fixes_for

_NODE_SIZES = (4, 8, 16)
_PLACE_IN_GROUP = re.compile(r"\[(\d{1,7})\] is setting up")


def named_by_peers(hang: HangContext, draft: IncidentDraft) -> Attribution | Skip:
    """A barrier or a launcher lists the missing ranks, though some may be held up elsewhere by the real one."""
    errors, named = hang.context.errors, set(draft.ranks)
    reports = [c for c in errors if c.has_trait("lists_missing_ranks") and "culprits" in c.finding.values]
    # A group's first rank does the counting, and numbers the members within the group.
    if any(names_a_group(report.finding) or min(report.ranks, default=0) for report in reports):
        return Skip("the barrier numbers its members within a smaller group")
    waits = (c for c in errors if c.category == "collective_timeout" and not c.has_trait("lists_missing_ranks"))
    late = (named - hang.waiters or named.difference(*(error.ranks for error in waits))) if reports else named
    return Attribution(late, []) if late else Skip("no message lists a missing rank that is not itself waiting")


def named_by_desync_report(hang: HangContext, _draft: IncidentDraft) -> Attribution | Skip:
    for collectives in hang.context.collectives if hang.numbers_are_global else []:
        late, report = set(collectives.laggards) - hang.blocked, collectives.desync_report
        if late and report and (len(late) == 1 or not hang.coverage.has_smaller_groups):
            text = f"PyTorch's desync report says that {name_ranks(late)} did not join the next collective."
            return Attribution(late, [text], 0.9, [EvidenceLine.of(report)])
    return Skip("no desync report names a rank of the default group")


def silent_rank(hang: HangContext, draft: IncidentDraft) -> Attribution | Skip:
    """The one rank that is not waiting, provided that its timeout would have been in these logs."""
    suspects = hang.unaccounted
    if len(suspects) > 1 and not hang.blocked:
        suspects -= hang.coverage.stopped  # A peer that was lost was gone before the launcher cleaned up.
    if len(suspects) != 1 or not hang.waiters:
        return Skip(f"it needs one silent rank among waiting ones: {len(suspects)} silent, {len(hang.waiters)} waiting")
    if not hang.context.silence_counts or calls_conflict(hang):
        return Skip("some output may be missing, or the others wait in different calls")
    (rank,) = suspects
    if rank and draft.category == "rendezvous" and "port" in draft.values:
        return Skip("the others could not reach the store, which this rank does not hold")
    exit_ = hang.context.exits_by_rank.get(rank)
    # A watchdog aborts its process, so this one may have timed out too, and its lines are lost.
    was_aborted = exit_ and exit_.code == ABORTED and hang.waits and rank not in hang.bystanders
    if was_aborted or not hang.is_alone_in_silence(rank):
        return Skip("the silent rank's own timeout may be missing from these logs")
    # The launcher stops it as soon as the other aborts, which may be just before its own timeout.
    if len(hang.waiters) == 1 and not hang.coverage.stated_size and rank not in hang.coverage.printed:
        return Skip("only one rank waited, nothing here comes from the other, and the job may have more")
    did = "waited" if hang.blocked else "lost a peer"
    text = [f"Rank {rank} went silent while {name_ranks(hang.waiters)} {did}."]
    if not hang.coverage.stated_size:
        text.append(f"That points to it if the job has just these {len(hang.coverage.everyone):,} ranks.")
    return Attribution({rank}, text, 0.85 if len(hang.waiters) > 1 and hang.coverage.stated_size else 0.7)


def silent_host(hang: HangContext, _draft: IncidentDraft) -> Attribution | Skip:
    """All the ranks of one machine are silent, while those of several others all report waiting."""
    topology, silent = hang.context.topology, hang.unaccounted
    host = topology.host_of(min(silent)) if len(silent) > 1 else None
    if not host or silent != set(topology.ranks_on(host)) or not hang.coverage.stated_size:
        return Skip("the silent ranks are not exactly those of one machine")
    # Of two machines, one may just have been stopped before its own timers ran out.
    if len(topology.hosts) < 3 or not hang.context.silence_counts or not all(map(hang.is_alone_in_silence, silent)):
        return Skip("there are too few machines to compare, or that machine's output may be missing")
    if any(exit_.code == ABORTED for rank, exit_ in hang.context.exits_by_rank.items() if rank in silent):
        return Skip("a rank of that machine aborted, as one that times out does")
    if hang.coverage.has_smaller_groups and hang.blocked:
        return Skip("in smaller groups the silent ranks may have begun to wait later")
    did = "waited" if hang.blocked else "lost a peer"
    text = f"{name_ranks(silent)} went silent while all {len(hang.waiters):,} ranks of the other machines {did}."
    return Attribution(
        silent, [sentence(text)], 0.7, title="A machine went silent", fixes=fixes_for("check-silent-host")
    )


def unpublished_communicator(hang: HangContext, draft: IncidentDraft) -> Attribution | Skip:
    """Ranks that time out fetching a communicator's id were waiting for the group's first rank to publish it."""
    if draft.category != "collective_timeout" or not waits_for_rank_zero(hang.context):
        return Skip("no rank timed out waiting for rank 0's communicator id")
    return Attribution({0}, ["Rank 0 never published the communicator's id, so it had not got that far."], 0.7)


def absent_from_barrier(hang: HangContext, draft: IncidentDraft) -> Attribution | Skip:
    """The start-up barrier counts who came, so absent ranks can be named if all who came are in the log."""
    values = draft.primary.finding.values if draft.primary else {}
    size, came = values.get("world_size", ""), values.get("joined", "")
    if not (size.isdecimal() and came.isdecimal() and int(size) / 2 < int(came) < int(size) <= MAX_RANK):
        return Skip("no start-up barrier counts the ranks that came")
    # Rank 0 holds the store that did the counting, and is often stopped before its own timeout.
    present = hang.context.victims | ({0} if len(hang.context.victims) < int(came) else set())
    if len(present) != int(came) and len(hang.context.topology.seen) == int(came):
        present = frozenset(hang.context.topology.seen)  # Only as many printed anything at all.
    if len(present) != int(came):
        return Skip("not all the ranks that reached the barrier report here")
    absent = set(range(int(size))) - present
    text = f"Only {came} of {size} ranks reached the start-up barrier: {name_ranks(absent)} never came."
    is_one_node = len(absent) in _NODE_SIZES and len({rank // len(absent) for rank in absent}) == 1
    hint = ["That is probably one whole machine: check that it started, and that it can reach the master."]
    return Attribution(absent, [text, *hint * is_one_node], 0.85)


def why_no_culprit(hang: HangContext) -> list[str]:
    """What stands in the way of naming a rank."""
    if not hang.waiters and not hang.waits:
        return []
    if hang.coverage.everyone and not hang.unaccounted:
        return _all_waited(hang)
    if hang.context.partial:
        reason = "some of the job's logs may be elsewhere, so a rank's silence proves nothing"
    elif not hang.context.silence_counts:
        reason = "Ray folds similar lines into one, so a rank's silence proves nothing"
    elif not hang.coverage.everyone:
        reason = "the logs do not show how many ranks the job has. Add the other ranks' logs, and run this again"
    elif not hang.waiters:
        reason = "the watchdogs number the ranks within their groups, and no line gives the rank in the job"
    elif absent := {rank for rank in hang.unaccounted if not hang.is_collected(rank)}:
        unheard = absent - hang.coverage.printed
        missing = f"nothing here comes from {name_ranks(unheard)}"
        reason = missing if unheard else f"{name_ranks(absent)} printed no error here, but may have in another log"
        reason += ". Add the missing logs, and run this again"
    elif calls_conflict(hang):
        reason = f"{name_ranks(hang.unaccounted)} reported no error, but the others were in different calls"
    else:
        reason = f"{name_ranks(hang.unaccounted)} reported no error, and may have been late or merely stopped"
    return [f"No rank is named: {reason}."]


def _all_waited(hang: HangContext) -> list[str]:
    timeouts = [wait for _, wait in hang.waits if wait.timed_out]
    if not hang.coverage.stated_size:
        count = len(hang.waiters)
        return [f"No rank is named: all {count:,} ranks here are victims. If the job has more, add their logs."]
    if not hang.blocked:
        return ["Every rank lost a peer, and none says why: suspect the network."]
    if lost := hang.waiters - hang.blocked:
        return [f"No rank is named: {name_ranks(lost)} only lost a peer, and may have come late or waited as well."]
    if timeouts and all(wait.sequence == 1 for wait in timeouts):
        return ["Every rank waited in its very first collective, so check the interfaces and the peer-to-peer set-up."]
    suspects = "the fabric, a GPU or an earlier kernel"
    if not hang.waits and not any(dump.reports_completion for dump in hang.context.dumps):
        suspects = "calls that differ in size or order, or the network"
    elif len({(wait.group, wait.sequence) for wait in timeouts}) > 1:
        suspects = f"groups that wait for each other, {suspects}"
    return [f"Every rank was waiting, so none was merely late: suspect {suspects}."]


def waits_for_rank_zero(context: AttemptContext) -> bool:
    """Whether ranks wait for the id of a communicator that spans the job, whose first rank is then the job's."""
    size = context.topology.world_size
    waiting = [error.finding for error in context.errors if error.finding.values.get("awaited") == "0"]
    places = [int(found[1]) for each in waiting if (found := _PLACE_IN_GROUP.search(each.line.text))]
    # Groups divide the job evenly, so one with a member past the middle is the whole job.
    spans_job = bool(size and places and max(places) >= size / 2)
    is_default = any(each.values.get("group") == DEFAULT_GROUP for each in waiting)
    return (spans_job or is_default) and 0 not in context.victims
