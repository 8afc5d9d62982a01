"""Reads the metric lines that sampling skipped: those just before an outlier or an error, and those at the end."""

from collections.abc import Iterator
from copy import deepcopy
from functools import cache

from logtriage.detect.block import Block, Tail
from logtriage.detect.false_positives import OWN_OUTPUT
from logtriage.detect.metrics import ANCHORS, MetricHistory, Sample, read_metrics
from logtriage.detect.prefixes import ProcessId, logged_rank, strip_prefixes
from logtriage.detect.scan import Scanner, Trigger
from logtriage.detect.stream import StreamState
from logtriage.detect.timestamps import time_in

MAX_SKIPPED_BYTES = 128 << 10
# So many of the last lines are all read. Before them the gaps grow with the distance from the end.
_LAST_LINES = 64


@cache
def anchor_scanner() -> Scanner:
    return Scanner([Trigger(expression, ignore_case=True) for expression in ANCHORS])


def parse_sample(stream: StreamState, block: Block, start: int) -> tuple[Sample, ProcessId | None] | None:
    """The sample on a line and, where a local rank or a task number stands in for its rank, its process."""
    raw = block.decoded(start, block.flat.find(b"\n", start))
    process, text = strip_prefixes(raw, block.default_process)
    reading = None if text.startswith(OWN_OUTPUT) else read_metrics(text)
    if not reading:
        return None
    rank = logged_rank(text) if process.rank is None else process.rank
    substitute = None
    if rank is None and (rank := process.task if process.local_rank is None else process.local_rank) is not None:
        substitute = process
    return Sample(reading, stream.origin.source, block.number_at(start), text, rank, time_in(raw)), substitute


def samples_in(stream: StreamState, tail: Tail, *, every_line: bool = False) -> Iterator[Sample]:
    """The samples of a stream's kept lines, in order."""
    first_number = tail.end_number - tail.text.count(b"\n")
    numbers = None if tail.is_counted else [tail.end_number]
    block = Block(tail.text, tail.end_offset - len(tail.text), first_number, numbers)
    block.default_process, block.prefixes = ProcessId.of(stream.origin), stream.prefixes
    size = block.flat.rfind(b"\n")
    # The first line may be cut.
    position = block.flat.find(b"\n") + 1 if block.offset else 0
    while (start := anchor_scanner().first_line(block.flat, position, size)) is not None:
        end = block.bounds(start)[1]
        if parsed := parse_sample(stream, block, start):
            yield parsed[0]
        gap = 0 if every_line else (size - end) // _LAST_LINES - (end - start)
        position = block.bounds(end + 1 + gap)[0] if gap > 0 else end + 1


def history_to_the_end(stream: StreamState) -> MetricHistory:
    """The current attempt's metrics, with those of the last lines. The stream itself is not changed."""
    history, skipped = stream.timeline.attempt.metric_history, stream.sampling.skipped
    samples = list(samples_in(stream, skipped)) if skipped and history.samples else []
    history = deepcopy(history) if samples else history
    for sample in samples:
        history.add(sample)
    return history
