"""Parses start-up and launcher lines: where each rank runs, and how it exited."""

import re
from copy import copy
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from logtriage.detect import banners
from logtriage.detect.findings import MAX_PROCESSES, Line
from logtriage.detect.hosts import MAX_HOSTS
from logtriage.detect.prefixes import ProcessId
from logtriage.detect.scan import Trigger
from logtriage.ranks import MAX_RANK
from logtriage.shapes import by_shape

# Exit codes, as a launcher reports them.
PYTHON_EXIT, USAGE_EXIT, ABORTED, TERMINATED = 1, 2, -6, -15
# No process has this one. It marks the loss of a whole node.
NODE_FAILED = -256

_ONE_NODE = re.compile(
    r"(?:nnodes|max_nodes)[ =:]{1,12}1[\s,]|--standalone|master_addr[ =:]{1,3}(?:127\.0\.0\.1|localhost)"
    r"|distributed init \(rank \d{1,3}\): tcp://(?:127\.0\.0\.1|localhost)",
    re.I,
)
PROCESS_TABLE_TRIGGERS = (
    Trigger(r"- Init (?:COMPLETE|START)|(?:Bootstrap ?: Using|; OOB) \w"),
    Trigger(r"world[ _]size['\"]?[ =:.]{1,60}\d", ignore_case=True),
    Trigger(r"GLOBAL_RANK: \d|\[rank: \d|pid=\d+(?:, ip=[\d.]+)?\) \[rank\d"),
    Trigger(r"distributed init \(rank \d"),
    Trigger(_ONE_NODE.pattern, ignore_case=True),
    Trigger(r"(?:Sending|Unable to shutdown) process \d"),
    Trigger(r"make_vocab_size_divisible_by|tensor_model_parallel_size|padded vocab \(size"),
    *banners.TRIGGERS,
)
EXIT_TRIGGERS = (Trigger(r"failed \(exitcode: |\(local_rank: \d|host {6}: |exitcode  : "),)

_NCCL_INIT = re.compile(
    r"rank (\d{1,7}) n[rR]anks (\d{1,7}) cudaDev (\d+)(?: nvmlDev (\d+))?(?: busId ([0-9a-f]{1,12}))?"
)
_ADDRESS = re.compile(r"(?:Bootstrap ?: Using|; OOB) [\w.-]+:([\da-f.:]{3,45})(?:%\w+)?<")
_WORLD_SIZE = re.compile(
    r"(?:^|[^\w-]|\bdist_)(?<!local )(?<!parallel )world[ _]size['\"]?[ =:.]{1,60}(\d{1,7})\b", re.I
)
_STANDALONE = re.compile(r"--nnodes[ =]1\s|--standalone")
_WORKERS = re.compile(r"--nproc[_-]per[_-]node[ =](\d{1,3})\s")
_LIGHTNING = re.compile(r"GLOBAL_RANK: (\d{1,7}), MEMBER: \d+/(\d{1,7})|\[rank: (\d{1,7})\]")
_JOINING = re.compile(r"(?:distributed init \(rank |Setting up process group for: \S+ \[rank=)(\d{1,7})\b")
_ARGUMENT = re.compile(r"(make_vocab_size_divisible_by|tensor_model_parallel_size)['\"]?[ =:.]+(\d{1,6})\b")
_VOCABULARY = re.compile(r"padded vocab \(size: (\d{1,9})\)")
_STOPPING = re.compile(r"Sending process (\d{1,9}) closing signal|Unable to shutdown process (\d{1,9}) via")
_STATEMENTS = (_ADDRESS, _LIGHTNING, _JOINING, _WORLD_SIZE, _STOPPING)
_ARGUMENT_WORDS = ("nodes", "standalone", "master_addr", "tcp://", "vocab", "parallel_size")
_WORKER_FAILED = re.compile(r"failed \(exitcode: (-?\d{1,4})\) local_rank: (\d{1,4}) \(pid: (\d{1,9})\)")
_AGENT = re.compile(r"E\d{4} [\d:.]+ +(\d+) ")
_SUMMARY = re.compile(
    r"\s*(?:host +: (?P<host>\S+)|rank +: (?P<rank>\d{1,7}) \(local_rank: (?P<local>\d{1,4})\)"
    r"|exitcode +: (?P<code>-?\d{1,4}) \(pid: (?P<pid>\d{1,9})\))"
)


class Placement(NamedTuple):
    host: str | None = None
    pid: int | None = None
    gpu: str | None = None
    pci: str | None = None


class Exit(NamedTuple):
    """A worker's exit, as its launcher reports it. The line's `process` is the worker."""

    code: int
    line: Line

    @property
    def is_of_task(self) -> bool:
        """Whether srun or mpirun reports it, and not torchrun."""
        return self.line.process.pid is None


class _Kind(NamedTuple):
    """Which patterns are worth trying on the lines of one shape, which every rank prints."""

    may_be_banner: bool
    may_have_arguments: bool
    pattern: re.Pattern[str] | None
    start: int


@by_shape
def _kind_of(text: str) -> _Kind:
    lower = text.lower()
    has_arguments = any(word in lower for word in _ARGUMENT_WORDS)
    found = next(filter(None, (each.search(text) for each in _STATEMENTS)), None)
    return _Kind(banners.may_be_banner(text), has_arguments, found and found.re, found.start() if found else 0)


@dataclass(slots=True)
class ProcessTable:
    """The processes that one stream shows."""

    # The largest NCCL communicator. Its rank numbers are global only if it spans the job.
    communicator_size: int = 0
    placements: dict[int, Placement] = field(default_factory=dict)
    world_size: int | None = None
    # The launch was for one machine, so local ranks are global.
    is_one_node: bool = False
    # Ranks whose output is known to reach this stream.
    seen_ranks: dict[int, ProcessId] = field(default_factory=dict)
    hosts_by_address: dict[str, str] = field(default_factory=dict)
    arguments: dict[str, int] = field(default_factory=dict)
    # The pids that torchrun told to stop, and those of them that it then had to kill.
    stopped: set[int] = field(default_factory=set)
    killed: set[int] = field(default_factory=set)
    # Processes that a launcher's list or a stack dump places. Their own output may be elsewhere.
    listed: dict[str, ProcessId] = field(default_factory=dict)
    # Slurm's tasks whose output is known to reach this stream.
    seen_tasks: set[int] = field(default_factory=set)
    # Some of the job's hosts, and all of them.
    hosts: set[str] = field(default_factory=set)
    allocation: list[str] = field(default_factory=list)

    def read(self, process: ProcessId, text: str) -> None:
        if "anks " in text and (found := _NCCL_INIT.search(text)):
            self._place(process, found)
            self.add_rank(process)
            return  # Every rank prints one, and it says nothing else.
        kind = _kind_of(text)
        if kind.may_be_banner:
            process = self._read_banner(process, text)
        if kind.pattern and (found := kind.pattern.match(text, kind.start)):
            process = self._read_statement(process, found)
        if kind.may_have_arguments:
            self._read_arguments(text)
        self.add_rank(process)

    def _read_statement(self, process: ProcessId, found: re.Match[str]) -> ProcessId:
        """Returns the process, with the rank that its line gives it."""
        if found.re is _ADDRESS and process.host:
            self.hosts_by_address[found[1]] = process.host
        elif found.re is _LIGHTNING:
            self.world_size = int(found[2]) if found[2] else self.world_size
            return process._replace(rank=int(found[1] or found[3]))
        elif found.re is _JOINING:
            return process._replace(rank=int(found[1]))
        elif found.re is _WORLD_SIZE:
            self.world_size = max(self.world_size or 0, min(int(found[1]), MAX_RANK))
        elif found.re is _STOPPING and len(self.stopped) + len(self.killed) < MAX_RANK:
            (self.stopped if found[1] else self.killed).add(int(found[1] or found[2]))
        return process

    def _read_arguments(self, text: str) -> None:
        self.is_one_node = self.is_one_node or bool(_ONE_NODE.search(f"{text}\n"))
        if "per" in text and (found := _WORKERS.search(text)) and _STANDALONE.search(text):
            self.world_size = max(self.world_size or 0, int(found[1]))
        if "_size" in text:
            self.arguments.update((name, int(value)) for name, value in _ARGUMENT.findall(text))
        elif found := _VOCABULARY.search(text):
            self.arguments["vocab_size"] = int(found[1])

    def frozen(self) -> "ProcessTable":
        """A copy that later lines leave alone."""
        return ProcessTable(**{each.name: copy(getattr(self, each.name)) for each in fields(self)})

    def add_listed(self, process: ProcessId) -> None:
        if len(self.listed) < MAX_PROCESSES:
            self.listed[str(process.rank) if process.rank is not None else f"task {process.task}"] = process

    def add_rank(self, process: ProcessId) -> None:
        if process.task is not None:
            self.seen_tasks.add(process.task)
        if process.rank is not None and process.rank < MAX_RANK and self.seen_ranks.get(process.rank) != process:
            self.seen_ranks[process.rank] = process.filled_from(self.seen_ranks.get(process.rank, process))

    def rename_host(self, old: str | None, new: str | None) -> None:
        """Replaces a host's name, and clears it from the ranks that only inherited it from the origin."""
        self.placements |= {rank: each._replace(host=new) for rank, each in self.placements.items() if each.host == old}
        self.seen_ranks |= {
            rank: each._replace(host=None) for rank, each in self.seen_ranks.items() if each.host == old
        }
        self.hosts_by_address |= {ip: new for ip, host in self.hosts_by_address.items() if new and host == old}

    def _read_banner(self, process: ProcessId, text: str) -> ProcessId:
        """Returns the process, with what its line says about it."""
        # Each kind of banner has a word that is much quicker to look for than its pattern.
        lower = text.lower()
        if "rank" in lower and (placed := banners.own_placement(text)):
            own, size = placed
            if process.rank in (None, own.rank):
                self.world_size = max(self.world_size or 0, min(size or 0, MAX_RANK)) or None
                # In a pod the script prints the pod's name, and only the stream's origin knows the machine.
                return process.filled_from(own)
        elif "node" in lower and (hosts := banners.allocation(text)):
            self.allocation = hosts
        elif any(word in lower for word in ("host", "node", "*** ")) and (host := banners.one_host(text)):
            if len(self.hosts) < MAX_HOSTS:
                self.hosts.add(host)
            return process if process.rank is None else process.filled_from(ProcessId(host=host))
        for each in banners.listed_placements(text):
            self.add_listed(each)
        return process

    def _place(self, process: ProcessId, found: re.Match[str]) -> None:
        size = min(int(found[2]), MAX_RANK)
        if size > self.communicator_size:
            self.communicator_size, self.placements = size, {}
        if size == self.communicator_size:
            bus = int(found[5] or "0", 16)
            pci = found[5] and f"{bus >> 20:04x}:{bus >> 12 & 0xFF:02x}:{bus >> 4 & 0xFF:02x}"
            self.placements[int(found[1])] = Placement(process.host, process.pid, found[4] or found[3], pci)


def first_failed_worker(line: Line) -> tuple[Exit, str | None] | None:
    """Parses torchrun's report of the first failed worker. Returns its exit, and the agent's key if it has a pid."""
    found = _WORKER_FAILED.search(line.text)
    if not found:
        return None
    worker = line.process._replace(rank=None, local_rank=int(found[2]), pid=int(found[3]))
    agent = _AGENT.match(line.text)
    return Exit(int(found[1]), line._replace(process=worker).truncated()), agent and f"{line.process.key}/{agent[1]}"


def read_summary(entry: ProcessId | None, line: Line) -> tuple[ProcessId | None, Exit | None]:
    """Parses torchrun's failure summary. Returns the worker whose entry is open, and its exit once that is known."""
    found = _SUMMARY.match(line.text)
    if not found:
        return (None if line.text.startswith(("=====", "-----")) else entry), None
    if found["host"]:
        return line.process._replace(rank=None, host=line.process.host or found["host"]), None
    entry = entry or line.process
    if found["rank"]:
        return entry._replace(rank=int(found["rank"]), local_rank=int(found["local"])), None
    entry = entry._replace(pid=int(found["pid"]))
    return entry, Exit(int(found["code"]), line._replace(process=entry))
