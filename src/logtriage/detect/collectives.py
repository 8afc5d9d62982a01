"""Reads what a rank says about the collective that it is stuck in."""

import re
from dataclasses import dataclass, field
from itertools import islice

from logtriage.detect.findings import Line
from logtriage.detect.ras import RasReport
from logtriage.detect.scan import Trigger
from logtriage.detect.stacks import Stacks
from logtriage.ranks import parse_ranks

MAX_WAITS = 262_144

TRIGGERS = (
    Trigger(r"WorkNCCL\(SeqNum=|ast enqueued (?:NCCL )?work: |CollectiveFingerPrint\(|but didn't join collective"),
    Trigger(r"params, while rank \d"),
    Trigger(r"\] (?:Operation timed out after \d|Aborting process on rank \d+ due to timeout)"),
)

_WORK = re.compile(r"WorkNCCL\(SeqNum=(\d{1,20}), OpType=(\w+)(?:, NumelIn=(\d{1,20}), NumelOut=(\d{1,20}))?")
_GROUP = re.compile(r"\[(?:PG (?:ID )?(\d+) ?(?:PG GUID ([^\s(]+))?(?:\(([^)]*)\))? ?)?Rank (\d{1,7})\]")
# PyTorch 2.15 and later.
_TIMED_OUT = re.compile(r"\[TC\]\[rank=(\d{1,7})\]\[name=([^\]]{0,80})\] (?:Operation timed out|Aborting process)")
_STATUS = re.compile(
    r"(?:(?:work|sequence id): (\d{1,20})\D{1,14})?[Ll]ast enqueued (?:NCCL )?work: (-?\d{1,20}), "
    r"last completed (?:NCCL )?work: (-?\d{1,20})"
)
_BEFORE_STATUS_CHARS = 50
_FINGERPRINT = re.compile(
    r"Rank (\d{1,7}) is running collective: CollectiveFingerPrint\((?:SequenceNumber=(\d{1,20}),? ?)?OpType=([A-Z_]+)"
    r"(?:, TensorShape=\[([^\]]{0,200})\])?(?:, TensorDtypes=(\w+))?"
)
# A count of 0 is what an aborted exchange leaves behind, and no rank's own.
_PARAMETERS = re.compile(r"Rank (\d{1,7}) has (\d{1,9}) params, while rank (\d{1,7}) has inconsistent ([1-9]\d{0,8}) ")
_LAGGARDS = re.compile(r"\[([\d, ]+)\] finished collective #\d+, but didn't join")
DEFAULT_GROUP = "0"
# Sends and receives are not counted with the collectives.
NUMBERED_APART = {"SEND", "RECV", "RECVANYSOURCE", "COALESCED"}


@dataclass(slots=True)
class Wait:
    """One process's view of one collective, gathered from its watchdog's lines. `group_rank` is not a global rank."""

    line: Line
    # False for a rank that was only notified that another rank had timed out.
    timed_out: bool = False
    # Names the group across ranks. A `PG ID` does not: it counts the groups of one process.
    group: str | None = None
    group_id: str | None = None
    group_rank: int | None = None
    sequence: int | None = None
    operation: str | None = None
    sizes: tuple[int, int] | None = None
    enqueued: int | None = None
    completed: int | None = None
    # Two groups timed out at this number, and the lines do not tell which call was whose.
    is_ambiguous: bool = False

    @property
    def is_bystander(self) -> bool:
        """Whether it is from a rank that was told of another's timeout. Its counts are the default group's."""
        return self.sequence is None and not self.timed_out

    @property
    def is_terminate_copy(self) -> bool:
        return self.line.process.rank is None and self.line.text.lstrip().startswith("what():")


@dataclass(slots=True)
class Fingerprint:
    """What `TORCH_DISTRIBUTED_DEBUG=DETAIL`, or DDP's constructor, says that a member of the group called."""

    line: Line
    group_rank: int
    # A line gives its own process's call, then that of the first member that differs.
    is_own_call: bool
    sequence: int | None
    call: str


@dataclass(slots=True)
class Collectives:
    waits: dict[str, Wait] = field(default_factory=dict)
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)
    # Group-local ranks that the desync report names.
    laggards: list[int] = field(default_factory=list)
    desync_report: Line | None = None
    stacks: Stacks = field(default_factory=Stacks)
    ras: RasReport = field(default_factory=RasReport)

    def read(self, line: Line) -> None:
        if "CollectiveFingerPrint" in line.text:
            for index, found in enumerate(islice(_FINGERPRINT.finditer(line.text), 2)):
                call = " ".join(filter(None, [found[3], found[4] and f"[{found[4]}]", found[5]]))
                self._add_fingerprint(Fingerprint(line.truncated(), int(found[1]), index == 0, _number(found[2]), call))
        elif "params, while" in line.text and (counts := _PARAMETERS.search(line.text)):
            for index, (place, count) in enumerate([counts.group(1, 2), counts.group(3, 4)]):
                self._add_fingerprint(
                    Fingerprint(line.truncated(), int(place), index == 0, None, f"DDP with {count} parameters")
                )
        elif "didn't join" in line.text and (report := _LAGGARDS.search(line.text)):
            self.laggards, self.desync_report = parse_ranks(report[1]), line.truncated()
        elif len(self.waits) >= MAX_WAITS:
            return
        elif "[TC]" in line.text and (tag := _TIMED_OUT.search(line.text)):
            wait = Wait(line.truncated(), timed_out=True, group=tag[2], group_id=tag[2], group_rank=int(tag[1]))
            self.waits.setdefault(f"{line.process.key}/{tag[1]}@{tag[2]}", wait)
        else:
            self._read_watchdog(line)

    def _read_watchdog(self, line: Line) -> None:
        text = line.text
        work = _WORK.search(text) if "timeout: " in text else None
        # With no literal at its start, the pattern is slow to search a whole line with.
        status = None if work else _STATUS.search(text, max(text.find("ast enqueued ") - _BEFORE_STATUS_CHARS, 0))
        group = _GROUP.search(text)
        if not group or not (work or status):
            return
        sequence = work[1] if work else status[1] if status else None
        # Lines with no prefix are told apart by the rank in their text.
        process = line.process.key if line.process.rank is not None else f"{line.process.key}/{group[4]}"
        key = f"{process}#{sequence}"
        wait = self.waits.get(key) or self.waits.setdefault(key, Wait(line.truncated(), sequence=_number(sequence)))
        if work:
            _read_work(wait, work, line)
        if status:
            wait.timed_out |= "Timeout at NCCL work" in text
            wait.enqueued = int(status[2])
            # Some releases print uninitialised memory here.
            wait.completed = int(status[3]) if int(status[3]) <= wait.enqueued else None
        # A bare `[Rank R]` names no group, and the process's next line does.
        if wait.group_id is None:
            wait.group_id, wait.group_rank = group[1], int(group[4])
            is_default = group[3] == "default_pg" or (group[1] == "0" and not group[2])
            wait.group = DEFAULT_GROUP if is_default else group[2]

    def _add_fingerprint(self, fingerprint: Fingerprint) -> None:
        if len(self.fingerprints) < MAX_WAITS:
            key = f"{fingerprint.line.process.key}/{fingerprint.group_rank}/{fingerprint.is_own_call:d}"
            self.fingerprints.setdefault(key, fingerprint)


def _read_work(wait: Wait, work: re.Match[str], line: Line) -> None:
    sizes = (int(work[3]), int(work[4])) if work[3] else None
    if wait.operation is None:
        wait.line, wait.timed_out, wait.operation, wait.sizes = line.truncated(), True, work[2], sizes
    elif (wait.operation, wait.sizes) != (work[2], sizes):
        wait.is_ambiguous = True


def _number(text: str | None) -> int | None:
    return int(text) if text else None
