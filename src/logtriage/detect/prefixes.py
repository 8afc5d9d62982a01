"""Identifies the process that printed a line, from the prefixes that launchers add."""

import re
from functools import lru_cache
from typing import NamedTuple

from logtriage.shapes import by_shape
from logtriage.sources.origin import Origin

# Begins the label of a pod or task whose lines a collector merged with those of others.
SENDER = "from "


class ProcessId(NamedTuple):
    """A process, as far as the log tells it from others. Only `rank` is a global rank."""

    rank: int | None = None
    local_rank: int | None = None
    # Slurm's or MPI's task: the global rank, or the node's index when each task runs torchrun.
    task: int | None = None
    host: str | None = None
    pid: int | None = None
    gpu: str | None = None
    # An actor, a mesh position or a launcher's folder: it tells processes apart and maps to no rank.
    label: str | None = None

    @classmethod
    def of(cls, origin: Origin) -> "ProcessId":
        return cls(origin.rank, origin.local_rank, origin.task, origin.host, label=origin.launch)

    @property
    def key(self) -> str:
        """A key that is equal for all lines of one process."""
        if self.rank is not None:
            return str(self.rank)
        return f"{self.local_rank}/{self.task}/{self.host}/{self.pid}/{self.label}"

    def filled_from(self, other: "ProcessId") -> "ProcessId":
        return ProcessId._make([theirs if mine is None else mine for mine, theirs in zip(self, other, strict=True)])


_HOST = r"[A-Za-z0-9][\w.-]{0,80}+"
# pdsh's `HOST: ` looks like any `word: `, so it must look like a machine's name and not like a metric or an error.
_NOT_A_HOST = r"(?!(?:rank|step|epoch|iter|cuda|top|layer|python|nvidia-\w+|GPU|E[A-Z])\d+:)"
_PDSH_HOST = _NOT_A_HOST + r"(?:[A-Za-z]|\d+\.)[A-Za-z0-9.-]{0,60}\d"
_PREFIX = re.compile(
    "|".join(
        (
            r"\[rank(?P<rank>\d{1,7})\]: ?",
            r"\[(?:default|trainer|worker)(?P<local>\d{1,4})\]:",  # torchrun --tee
            r"(?:P\d+ )? {0,5}(?P<task>\d{1,6}):(?: |$)",  # srun --label
            r"(?:\w{3} \w{3} [\d :]{16})?\[[^\s,\[\]]{1,60},(?P<mpi>\d{1,7})\](?:\[[^\]]{1,90}\])?<std(?:out|err)>:",
            r"\((?P<actor>[^\s()]{0,80})(?: rank=(?P<worker>\d{1,7}))? ?"  # Ray and vLLM
            r"pid=(?P<pid>\d{1,9})(?:, ip=(?P<ip>[\w.:]+))?\) ",
            rf"\[(?P<sender>{SENDER}[^\]\s]{{1,200}})\] ",
            r"\[(?P<mesh>\w{1,60}-\d{1,6}/\d{1,6}|actor=[^\]]{1,200}|\d{1,9}|pod/[^\]\s]{1,200})\] ",
            rf"(?:\[[\d :-]{{19}}\] )?(?P<nccl_host>{_HOST}):(?P<nccl_pid>\d{{1,9}}):\d+ \[(?P<device>\d{{1,3}})\] ",
            r"\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-][\d:]{4,5}):? (?:std(?:out|err) [PF](?: |$))?",  # containers
            r"(?:ERROR|CRITICAL) \d\d-\d\d [\d:.]{8,12} \[?[\w./]{1,80}:\d+\] ?",  # vLLM, before each traceback line
            rf"(?:[A-Z][a-z]{{2}} [ \d]\d [\d:]{{8}} )?(?P<kernel_host>{_HOST}) kernel: ",
            rf"[A-Z][a-z]{{2}} [ \d]\d [\d:]{{8}} (?P<syslog_host>{_HOST}) [\w.-]{{1,40}}\[\d+\]: ",
            rf"(?P<pdsh>{_PDSH_HOST}):(?: |$)",
        )
    )
)
_RANK_PREFIX = re.compile(r"\[rank(\d{1,7})\]: ?")
_VLLM_WORKER = re.compile(r"(?:Vllm)?Worker(?:_TP(\d{1,4})(?:_EP\d+)?)?$")
_PROGRESS_BAR = re.compile(r"\[[\d:]+(?:<[\d:?]+)?, +[\d.?]+ ?\w*/\w+(?:, [^\[\]]{0,400})?\]")
_NOT_A_PREFIX = re.compile(r"Error|Exception|[\"']|logtriage")
_GLUED_PREFIX = re.compile(r"\[(?:rank|default)\d{1,7}\]:")
# The rank in the header of an application's own logger.
_LOGGED_RANK = re.compile(
    r"(?<!local[ _-])(?<!node[ _-])(?<![a-z])(?<!lora[ _-])(?:rank[ :=_]{0,3}|(?<=\[)r)(\d{1,7})(?:/\d+)?"
    r"(?: ?(?:[\]|)]|- |: )|,? +(?:step|iter|epoch|training))"
    r'|"(?:global_)?rank": ?(\d{1,7})'
    r"|:\d\d[,.]\d{3}\]\[(\d{1,6})/\d{1,6}\]\[",
    re.IGNORECASE,
)
# Beside a node's name, as in `(worker1, rank=1)`, it numbers the node.
_NODE_RANK = re.compile(r"\((?:head|worker|node)[\w-]*, rank=")
_HEADER_CHARS = 90


def split_prefixes(line: str, default: ProcessId) -> tuple[ProcessId, str]:
    """Returns the line's process, and its text without prefixes or the progress bar that it was glued to."""
    process, text = strip_prefixes(line, default)
    if "]" not in text:
        return process, text
    bar = _PROGRESS_BAR.search(text) if "/s" in text or "s/" in text else None
    if bar and len(text[bar.end() :].strip()) > 3:
        glued_process, text = strip_prefixes(text[bar.end() :].lstrip(), default)
        # With no prefix of its own it may be from any process that shares the bar's pipe.
        return glued_process.filled_from(process._replace(rank=default.rank)), text
    if "]:" in text and (glued := _GLUED_PREFIX.search(text)):
        # It follows an unknown prefix, or another process's unfinished line.
        glued_process, glued_text = strip_prefixes(text[glued.start() :], default)
        is_prefix = glued.start() < _HEADER_CHARS and not _NOT_A_PREFIX.search(text, 0, glued.start())
        if is_prefix or glued_text.startswith(("Traceback", "[E", "[F")):
            return glued_process, glued_text
    return process, text


def logged_rank(text: str) -> int | None:
    """The rank in a logger's header such as `| rank 3 |`. PyTorch's C++ `[Rank 3]` is group-local, and left alone."""
    head = text[:_HEADER_CHARS]
    lower = head.lower()
    place = _find_logged_rank(head) if "rank" in lower or "[r" in lower or "][" in lower else None
    return None if not place or ".cpp:" in text or "[PG " in text else int(text[place])


@by_shape
def _find_logged_rank(head: str) -> slice | None:
    found = _LOGGED_RANK.search(head)
    if not found or head.startswith("[Rank") or "Error" in head[: found.start()]:
        return None
    return None if _NODE_RANK.search(head, 0, found.end()) else slice(*found.span(found.lastindex or 0))


def strip_prefixes(line: str, default: ProcessId) -> tuple[ProcessId, str]:
    """Returns the line's process, and all that follows its prefixes."""
    process, position = default, 0
    if found := _RANK_PREFIX.match(line):
        # By far the most common.
        process, position = _with_rank(found[1], default), found.end()
    while found := _PREFIX.match(line, position):
        position = found.end()
        if found.lastgroup:
            process = _apply(process, found[0], default)
        if found.lastgroup == "kernel_host":
            break  # What follows is a driver's name, such as `nvidia-nvswitch2:`, and not a host's.
    return process, line[position:]


@lru_cache(maxsize=4096)
def _with_rank(rank: str, default: ProcessId) -> ProcessId:
    return ProcessId(int(rank), *default[1:])


@lru_cache(maxsize=4096)
def _apply(process: ProcessId, prefix: str, default: ProcessId) -> ProcessId:
    found = _PREFIX.match(prefix)
    assert found
    if found["rank"]:
        # torchtitan names its role `rank`, so in `[rank0]:[rank8]:` the outer one is local.
        outer = process.rank if process.rank != default.rank else None
        return process._replace(rank=int(found["rank"]), local_rank=process.local_rank if outer is None else outer)
    if found["local"]:
        return process._replace(local_rank=int(found["local"]))
    if task := found["task"] or found["mpi"]:
        return process._replace(task=int(task))
    if found["sender"]:
        return process._replace(label=found["sender"])
    if found["pid"]:
        return _apply_actor(process, found)
    if found["mesh"]:
        return process._replace(label=found["mesh"])
    if found["nccl_host"]:
        # In a pod NCCL prints the pod's name, and only the stream's origin knows the machine.
        host = default.host or found["nccl_host"]
        return ProcessId(*process[:3], host, int(found["nccl_pid"]), found["device"], process.label)
    return process._replace(host=found["kernel_host"] or found["syslog_host"] or found["pdsh"])


def _apply_actor(process: ProcessId, found: re.Match[str]) -> ProcessId:
    worker = _VLLM_WORKER.match(found["actor"])
    # vLLM numbers workers within an engine, which is the whole job only when no other actor wraps it.
    index = (found["worker"] or worker[1]) if worker and process.pid is None else None
    return process._replace(
        rank=int(index) if index else process.rank,
        pid=int(found["pid"]),
        host=found["ip"] or process.host,
        label=found["actor"] or process.label,
    )
