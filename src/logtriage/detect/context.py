"""State that the parser's modules share while they parse one block of one stream."""

from collections.abc import Sequence
from dataclasses import replace

from logtriage.detect.block import Block, Tail
from logtriage.detect.findings import Finding, Line
from logtriage.detect.prefixes import ProcessId
from logtriage.detect.sampler import Sampler
from logtriage.detect.stream import StreamState
from logtriage.detect.timeline import ErrorBurst
from logtriage.detect.triggers import Triggers
from logtriage.signatures.matching import Catalogue

# How many lines after a traceback's line, or a finding with details, are read whether or not they hold a trigger.
LOOKAHEAD_LINES = 12


class ParseContext:
    def __init__(
        self, stream: StreamState, text: bytes, triggers: Triggers, catalogue: Catalogue, numbers: Sequence[int] | None
    ) -> None:
        self.stream, self.timeline, self.triggers, self.catalogue = stream, stream.timeline, triggers, catalogue
        self.block = Block(text, stream.offset, stream.lines - stream.rotated_lines + 1, numbers)
        self.block.default_process = ProcessId.of(stream.origin)
        self.block.prefixes = stream.prefixes
        self.sampler = Sampler(stream, self.block, catalogue)
        # Echoes that many ranks have printed in this block, keyed by their text without digits, with their burst.
        self.repeated_echoes: dict[bytes, tuple[ErrorBurst, Finding]] = {}
        # Where the last counted traceback has its message, by attempt, kind and prefix.
        self.counted: dict[tuple[int, str, bytes], tuple[Finding, tuple[int, int]]] = {}
        # Where the stream's first line next recurs in this block, once that has been looked for.
        self.next_opening = -1

    def record_error(self, line: Line) -> ErrorBurst:
        """Records an error line, and returns its burst."""
        if self.timeline.steps_since_error or not self.timeline.attempt.bursts:
            position = line.offset - self.block.offset
            self.sampler.catch_up(position)
            self.sampler.sample_densely(position)
        self.stream.changes += 1
        return self.timeline.record_error(line)

    def mark_failed(self, line: Line) -> ErrorBurst:
        """Records that a launcher or the scheduler reported the attempt's failure."""
        burst, attempt = self.record_error(line), self.timeline.attempt
        burst.died, self.stream.rollout = True, None
        if attempt.process_table is None:
            attempt.process_table = self.stream.process_table.frozen()
        return burst

    def note_host_name(self, name: str | None) -> None:
        """Records NCCL's host name. A second one means a stream of several hosts, so the origin's host is dropped."""
        stream = self.stream
        stream.own_host_name = stream.own_host_name or name
        if name and name != stream.own_host_name:
            stream.process_table.rename_host(stream.origin.host, stream.own_host_name)
            stream.origin = replace(stream.origin, host=None)
            self.block.default_process = ProcessId.of(stream.origin)

    def keep_preceding_lines(self, burst: ErrorBurst, line: Line) -> None:
        if burst.preceding_lines is None:
            burst.preceding_lines = self.tail_before(line.offset - self.block.offset)

    def tail_before(self, position: int) -> Tail:
        return self.stream.tail.extended(self.block, position, self.stream.tail_size)
