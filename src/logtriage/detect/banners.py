"""Parses the lines in which a script or a launcher says where the job and its ranks run."""

import re

from logtriage.detect.hosts import MAX_HOSTS, expand_hosts, expand_numbers
from logtriage.detect.prefixes import ProcessId
from logtriage.detect.scan import Trigger
from logtriage.shapes import MAX_SHAPE_CHARS

_ON = r"(?:is )?(?:running |started |starting |initiali[sz]ed |ready )?on (?:host(?:name)? |node )?"
_NODE_LIST = r"(?:SLURM_(?:JOB_|STEP_)?NODELIST|node ?list|running on nodes)['\"]? ?[=:] {0,20}['\"]?"
_BATCH_HOST = r"\*\*\* (?:JOB|STEP) [\d._+]+ ON |(?:running|started) on (?:host(?:name)?|node):? +|\bhostname ?[=:] +"
_ALONE = r"(?:node|host)(?: ?name)? {0,20}[:=] {0,20}"
_HOST_AND_PID = r"\[([A-Za-z][\w.-]{0,80}):(\d{1,9})\] "
TRIGGERS = (
    Trigger(rf"rank[ :=#]{{1,3}}\d+(?:(?:/| of )\d+)?[\]),:]{{0,2}} {_ON}[a-z][a-z._-]*\d", ignore_case=True),
    Trigger(r"(?:local[_ ]rank|pid)[=: ]{1,3}\d+[, |]{1,3}(?:host(?:name)?|node) ?[=:]", ignore_case=True),
    Trigger(r"host(?:name)?[=:] ?[\w.-]+[, |]{1,3}(?:\w*rank[=:] ?\d+[, |]{1,3})?(?:local[_ ]rank|pid)[=: ]", True),
    Trigger(r"rank[=: ]{1,3}\d+[, |]{1,3}host(?:name)?[=:] ?[\w.-]+\n", ignore_case=True),
    Trigger(rf"(?:{_NODE_LIST}|{_BATCH_HOST})".replace(r"\b", "") + "[a-z]", ignore_case=True),
    Trigger(rf"{_HOST_AND_PID}(?:MCW )?[Rr]ank \d+(?:(?:/| of )\d+)? (?:is |bound|ready|start|init|running)"),
    Trigger(rf"(?:^|\n){_ALONE}[a-z][\w.-]*\n", ignore_case=True),
    Trigger(r"global_rank_mapping=|srun: launching \S+ on host |initialized host \S+ as rank"),
    Trigger(r"pid=\d+\) world_rank=\d|\d\] (?:RANK|GLOBAL_RANK)=\d"),
)

_RANK = re.compile(
    r"(?<![\w-])(?<!local )(?<!node )(?<!group )(?<!parallel )(?<![tpdec]p )(?:global[_ ]|world[_ ])?rank ?[ :=#] ?"
    r"(\d{1,7})(?:(?:/| of )(\d{1,7}))?",
    re.I,
)
_LOCAL_RANK = re.compile(r"local[_ ]rank ?[ :=] ?(\d{1,4})\b", re.I)
_PID = re.compile(r"\bpid ?[ :=] ?(\d{1,9})\b", re.I)
# Neither a device nor a word, which has no digit.
_NAME = (
    r"(?!(?:cuda|xpu|npu|device|gpu\d\b|port|rank|step|epoch))([a-z][a-z._-]{0,60}\d[\w.-]{0,80})(?<![.-])(?![\w:/])"
)
_HOST = re.compile(
    r"(?:(?<![\w-])(?<!master )(?<!server )(?<!store )(?:host(?:name)?|node) ?[=:] ?|initialized host |, (?:node|host) "
    rf"|\d[\]),:]{{0,2}} {_ON}){_NAME}(?!\W+port)",
    re.I,
)
_PREFIX = re.compile(_HOST_AND_PID)
_ALLOCATION = re.compile(rf"(?<!exclude )(?<!exc){_NODE_LIST}([a-z][\w.,\[\]-]{{0,8000}})['\",]*\s*$", re.I)
_ONE_HOST = re.compile(rf"(?:{_BATCH_HOST}|^{_ALONE}){_NAME}", re.I)
_RANKS_OF_HOST = re.compile(r"'([\w.-]{1,200})': \[([\d, ]{1,400})\]")
_RAY_WORKER = re.compile(r"\bip=([\w.:]{1,45}), pid=(\d{1,9})\) world_rank=(\d{1,7})\b")
_HOST_FIRST = re.compile(rf"\[{_NAME}\] (?=(?:GLOBAL_)?RANK=)")
_TASKS_OF_HOST = re.compile(r"srun: launching \S+ on host (\S{1,200}), \d+ tasks: \[?([\d,-]{1,400})")


def may_be_banner(text: str) -> bool:
    """False if the functions below find nothing in it, whatever its numbers are."""
    if len(text) > MAX_SHAPE_CHARS or "global_rank_mapping=" in text:
        return True
    patterns = (_HOST, _PREFIX, _HOST_FIRST, _ALLOCATION, _ONE_HOST, _RAY_WORKER, _TASKS_OF_HOST)
    return any(pattern.search(text) for pattern in patterns)


def own_placement(text: str) -> tuple[ProcessId, int | None] | None:
    """What a line such as `rank 2/8 on gpu03` says of the process that printed it, and the job's size."""
    prefix = _PREFIX.match(text)
    if prefix and prefix[1].endswith((".py", ".cc", ".cpp")):
        prefix = None
    host = _HOST.search(text) or prefix or _HOST_FIRST.match(text)
    ranks = _RANK.findall(text) if host else []
    if not host or len({rank for rank, _ in ranks}) != 1:
        return None
    local_rank, pid = (found and int(found[1]) for found in (_LOCAL_RANK.search(text), _PID.search(text)))
    size = max(int(size or 0) for _, size in ranks)
    return ProcessId(int(ranks[0][0]), local_rank, host=host[1], pid=int(prefix[2]) if prefix else pid), size or None


def listed_placements(text: str) -> list[ProcessId]:
    """From DeepSpeed's map of ranks, Ray Train's list of workers, or `srun -v`'s of tasks."""
    if worker := _RAY_WORKER.search(text):
        return [ProcessId(int(worker[3]), host=worker[1], pid=int(worker[2]))]
    if "global_rank_mapping=" in text:
        hosts = _RANKS_OF_HOST.findall(text)[:MAX_HOSTS]
        return [ProcessId(rank, host=host) for host, ranks in hosts for rank in expand_numbers(ranks)]
    found = _TASKS_OF_HOST.search(text)
    return [ProcessId(task=task, host=found[1]) for task in expand_numbers(found[2])] if found else []


def allocation(text: str) -> list[str]:
    """All the job's hosts, from an echo of Slurm's node list."""
    found = _ALLOCATION.search(text)
    return expand_hosts(found[1]) if found else []


def one_host(text: str) -> str | None:
    """A host that the job runs on, though maybe not the only one."""
    found = _ONE_HOST.search(text)
    return found and found[1]
