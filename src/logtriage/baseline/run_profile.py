"""Collects what can be compared of one run: versions, settings, NCCL's network, speed, memory and messages."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from logtriage.baseline.dumps import DumpReader, Setting, Source, split_header
from logtriage.baseline.packages import listed_packages
from logtriage.baseline.speed import Measurements
from logtriage.detect.metrics import Reading, read_metrics
from logtriage.detect.prefixes import ProcessId, split_prefixes
from logtriage.detect.versions import versions_in
from logtriage.incident import ChangeKind
from logtriage.sources.decoding import Decoder

# Jobs print their settings at start-up, and every rank prints the same.
MAX_BYTES_A_FILE = 4 << 20
MAX_BYTES = 16 << 20
_MAX_VALUES = 16
_MAX_MESSAGES = 5000
_MAX_MESSAGE_CHARS = 200
_MAX_WARNING_CHARS = 1000
# After this many lines that differ only in their numbers, one in ten is enough for a median.
_ALIKE_LINES_READ = 200
# This many of the first settings, printed again after a step or a traceback, are another launch.
_SETTINGS_OF_A_LAUNCH = 8
# Rows of a table are all as long too, but do not end in this many different letters.
_ENDINGS_OF_WRAPPED_LINES = 5
_MIN_TERMINAL_WIDTH = 80

_NETWORK = (
    ("NCCL network", re.compile(r"NCCL INFO Using network (.{1,40})")),
    ("NCCL transport", re.compile(r"NCCL INFO .{0,80} via (P2P|SHM|NET/[A-Za-z ]{1,20})")),
    ("NCCL GPUDirect RDMA", re.compile(r"GPU Direct RDMA (Enabled|Disabled)")),
    ("NCCL interface", re.compile(r"NCCL INFO Bootstrap ?: Using ([\w.-]{1,30}):")),
    ("NCCL adapters", re.compile(r"\[\d+\]((?:mlx|ibp|rdma|roce)\w{1,20}):\d")),
    ("libfabric provider", re.compile(r"Selected [Pp]rovider is (\w{1,20})")),
)
_GPU = re.compile(
    r"\b(?:NVIDIA|Tesla|AMD Instinct|GPU \d{1,2}:) ((?:GeForce )?(?:RTX ?[A-Z]?|[A-Z]{1,2})\d{1,4}[A-Z]?)\b"
    r"(?=(?:[ -](?:SXM\d?-|PCIE-)?(\d{2,3}GB))?)(?:(?: \d{2,3}GB)?[ -](PCI[Ee]|NVL)\b)?"
)
_CONSTANT = re.compile(r"\b(?:True|False|None|true|false|null)\b|Namespace\(")
_WARNING = re.compile(r"\b(?:WARNING|WARN|\w*Warning)\b")
# Errors and advice name settings that the run does not have. Timers and NCCL's own lines only look like settings.
_NO_SETTINGS = re.compile(
    r'^\s*File "|Error\b(?! executing job)|Traceback|rank +: \d|exitcode|: error: |error_file|out of memory'
    r"|(?:^|\. )(?:Set|Try|Please|Consider|For debugging|Compile with|You (?:can|may|should)|To \w+) "
    r"|try setting|, use "
    r"|time \(ms\)|\.\.\.: \(|memory \(MB\)|\[Gloo\]|NCCL INFO (?!\w+ set by environment)"
)
_BEFORE_CODE = re.compile(r'Traceback \(|\s*File "|\S+\.py:\d+: \w+Warning')
# `srun --label` puts a line break where a rank's buffer ends. The rest has the task's label, and not the rank's.
_BROKEN_LINE = re.compile(r"^( *\d+: )(\[(?:default\d+\]:.*|[a-z]{0,7}\d?))\n\1(?!\[)", re.MULTILINE)
_DOTTED_NUMBER = re.compile(r"\d\.\d|cudaDriverVersion")
_NO_DIGITS = str.maketrans("", "", "0123456789 ")
_VOLATILE = re.compile(r"\S*[/\d]\S*")

Key = tuple[ChangeKind, str]


@dataclass(slots=True)
class Shown:
    """What a log shows under one name."""

    source: Source
    # Which line of the run first showed it.
    line: int
    # After the first step, a log holds mostly results.
    is_late: bool
    # Each value with the line that first showed it.
    values: dict[str, int] = field(default_factory=dict)
    times_printed: int = 0
    launches: int = 1


class RunProfile:
    """Fed the same chunks as the engine. It reads only the start of each file."""

    def __init__(self) -> None:
        # In the order of their first lines.
        self.shown: dict[Key, Shown] = {}
        # One message for each kind of warning, by its wording without numbers and paths.
        self.warnings: dict[str, str] = {}
        # The lines before the first step that hold no setting, with their places.
        self.messages: dict[str, int] = {}
        self.measured = Measurements()
        self.has_steps = False
        self._starts: dict[str, bytearray] = defaultdict(bytearray)
        self._total_bytes = 0
        self._line = 0
        self._seen: set[str] = set()
        self._shapes: Counter[str] = Counter()
        # Start-up settings that were printed again since the last step or traceback.
        self._repeated: dict[Key, str] = {}

    def feed(self, stream: str, chunk: bytes) -> None:
        """An empty chunk ends the stream."""
        start = self._starts[stream]
        room = min(MAX_BYTES_A_FILE - len(start), MAX_BYTES - self._total_bytes, len(chunk))
        start += chunk[:room]
        self._total_bytes += room
        if not chunk:
            text = Decoder().feed(bytes(self._starts.pop(stream)), last=True).decode(errors="replace")
            self._read_file(_unwrapped(_BROKEN_LINE.sub(r"\1\2", text).splitlines()))

    def _read_file(self, lines: list[str]) -> None:
        split = [split_prefixes(line, ProcessId()) for line in lines]
        for name, version in listed_packages("".join(f"{text.rstrip()}\n" for _, text in split)):
            self._note(("version", name), version)
        dumps: dict[ProcessId, DumpReader] = defaultdict(DumpReader)
        in_traceback: dict[ProcessId, bool] = {}
        is_late = has_failed = False
        for line, (process, text) in zip(lines, split, strict=True):
            self._line += 1
            is_code = in_traceback.get(process, False) and text.startswith("  ")
            in_traceback[process] = is_code or bool(_BEFORE_CODE.match(text))
            if text.startswith("Traceback ("):
                has_failed = True
                self._note_relaunch()
            is_new = text not in self._seen
            if is_code or ((is_new or is_late) and self._is_skipped(text)):
                continue
            if reading := _step_in(text):
                is_late |= "loss" in reading.values
                dumps.pop(process, None)
                self._note_relaunch()
                if is_new:
                    self._read_step(reading, line)
                continue
            if is_new:
                self._read_environment(text)
            if _WARNING.search(text, 0, 300):
                message = split_header(text)[1].rpartition("Warning: ")[2][:_MAX_WARNING_CHARS]
                self.warnings.setdefault(" ".join(_VOLATILE.sub("", message).split()[:12]), message)
            elif not _NO_SETTINGS.search(text, 0, 300):
                settings = dumps[process].read(text)
                self._note_settings(settings, is_late=is_late, may_be_relaunch=is_late or has_failed)
                if not settings and not is_late and len(self.messages) < _MAX_MESSAGES:
                    self.messages.setdefault(split_header(text)[1][:_MAX_MESSAGE_CHARS], self._line)
        self._note_relaunch()
        self.has_steps |= is_late

    def _is_skipped(self, text: str) -> bool:
        shape = text.translate(_NO_DIGITS)
        self._shapes[shape] += 1
        if self._shapes[shape] > _ALIKE_LINES_READ and self._shapes[shape] % 10:
            return True
        self._seen.add(text)
        return False

    def _note(self, key: Key, value: str, source: Source = "dump", *, is_late: bool = False) -> None:
        shown = self.shown.setdefault(key, Shown(source, self._line, is_late))
        shown.times_printed += 1
        # `lr` on a line of results is not the `lr` that was set.
        is_result = is_late and not shown.is_late and (source == "prose" or _DOTTED_NUMBER.search(value))
        if len(shown.values) < _MAX_VALUES and not is_result:
            shown.values.setdefault(value, self._line)

    def _note_settings(self, settings: tuple[Setting, ...], *, is_late: bool, may_be_relaunch: bool) -> None:
        for name, value, source in settings:
            key: Key = ("variable" if name.isupper() else "setting", name)
            if may_be_relaunch and key in self.shown and not self.shown[key].is_late:
                self._repeated[key] = value
            self._note(key, value, source, is_late=is_late)

    def _note_relaunch(self) -> None:
        if len(self._repeated) >= _SETTINGS_OF_A_LAUNCH:
            for key, value in self._repeated.items():
                self.shown[key].launches += 1
                self._note(key, value)
        self._repeated.clear()

    def _read_environment(self, text: str) -> None:
        self.measured.read_memory(text)
        for name, pattern in _NETWORK if "NCCL" in text else ():
            for value in pattern.findall(text):
                self._note(("network", name), value.strip())
        if found := _GPU.search(text):
            self._note(("hardware", "GPU"), " ".join(filter(None, found.groups())).replace("PCIE", "PCIe"))
        for name, version in versions_in(text) if _DOTTED_NUMBER.search(text) else ():
            self._note(("version", name), version)

    def _read_step(self, reading: Reading, line: str) -> None:
        self.measured.read_memory(line)
        self.measured.read_step(reading, line)
        if size := reading.values.get("batch_size"):
            self._note(("setting", "global_batch_size"), f"{size:.0f}", is_late=True)
        if reading.total_steps and ("loss" in reading.values or reading.epoch is not None):
            self._note(("setting", "total_steps"), str(reading.total_steps), "prose", is_late=True)


def _unwrapped(lines: list[str]) -> list[str]:
    """A copy of a terminal has long lines broken at the terminal's width."""
    width = max([_MIN_TERMINAL_WIDTH, *map(len, lines)])
    if len({line[-1] for line in lines if len(line) == width and line[-1:].isalpha()}) < _ENDINGS_OF_WRAPPED_LINES:
        return lines
    return "".join(line if len(line) == width else f"{line}\n" for line in lines).splitlines()


def _step_in(text: str) -> Reading | None:
    reading = read_metrics(text)
    is_step = reading and (reading.is_progress or reading.step == 0)
    # A dump of settings may have `step` and `loss` in it too.
    return reading if is_step and len(_CONSTANT.findall(text)) <= 2 else None
