"""Finds and numbers the lines of a block of text, on demand."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from logtriage.detect.findings import Line
from logtriage.detect.learned_prefixes import LINES_BEFORE, LearnedPrefixes
from logtriage.detect.prefixes import ProcessId, logged_rank, split_prefixes
from logtriage.sources.pasted import BROKEN_ESCAPE

# No more than the shortest tail, so that it does not matter where the block starts.
_LOOK_BACK_BYTES = 1024


def _line(raw: bytes) -> str:
    text = raw.decode(errors="replace")
    # rsyslog spells out the ESC of a colour code.
    return BROKEN_ESCAPE.sub("", text) if "#033" in text else text


class Block:
    """Whole lines of one stream, starting at `offset` and line `number`."""

    # The process of a line whose prefixes name none.
    default_process = ProcessId()
    prefixes = LearnedPrefixes()

    def __init__(self, text: bytes, offset: int, number: int, numbers: Sequence[int] | None = None) -> None:
        self.text = text
        self.offset = offset
        self._first_number = number
        self._numbers = numbers
        self.is_counted = not numbers
        self.flat = text.replace(b"\r", b"\n") if b"\r" in text else text
        self._counted_to = self._newlines = 0

    def bounds(self, position: int) -> tuple[int, int]:
        """The start and end of the line that holds `position`."""
        return self.flat.rfind(b"\n", 0, position) + 1, self.flat.find(b"\n", position)

    def line(self, start: int, end: int) -> str:
        return _line(self.text[start:end])

    def decoded(self, start: int, end: int) -> str:
        """A line, without what a collector added to it."""
        return self.prefixes.plain(self.line(start, end), self.offset + start)

    def read(self, start: int, end: int, before: "Tail") -> str:
        """As `decoded`, but also learns the stream's prefix. `before` ends where the block starts."""

        def lines_before() -> list[str]:
            text = before.extended(self, start, _LOOK_BACK_BYTES).text
            lines = text.splitlines()[len(text) < self.offset + start :]
            return [_line(line) for line in lines if line.strip()][-LINES_BEFORE:]

        return self.prefixes.read(self.line(start, end), self.offset + start, lines_before)

    def number_at(self, position: int) -> int:
        index = self.newlines_before(position)
        if self._numbers:
            return self._numbers[min(index, len(self._numbers) - 1)]
        return self._first_number + index

    def newlines_before(self, position: int) -> int:
        if position < self._counted_to:
            self._newlines -= self.text.count(b"\n", position, self._counted_to)
        else:
            # `replace` finds them with memchr, which takes half the time that `count` does.
            span = self.text[self._counted_to : position]
            self._newlines += len(span) - len(span.replace(b"\n", b""))
        self._counted_to = position
        return self._newlines


@dataclass(slots=True)
class Tail:
    """The last lines before some point of a stream, left unread until a diagnosis needs them."""

    text: bytes = b""
    end_offset: int = 0
    end_number: int = 1
    # Kafka offsets cannot be counted backwards.
    is_counted: bool = True

    def extended(self, block: Block, end: int, size: int) -> "Tail":
        kept = memoryview(self.text)[end - size :] if end < size else b""
        text = b"".join([kept, block.text[max(end - size, 0) : end]])
        return Tail(text, block.offset + end, block.number_at(end), block.is_counted)

    def backwards(self, source: str, default: ProcessId, prefixes: LearnedPrefixes) -> Iterator[Line]:
        """Yields the non-empty lines, the last first."""
        offset, number = self.end_offset, self.end_number
        lines = self.text.splitlines(keepends=True)
        starts_in_a_line = len(self.text) < self.end_offset
        for raw in reversed(lines[starts_in_a_line:]):
            offset -= len(raw)
            number -= self.is_counted and raw.endswith(b"\n")
            process, text = split_prefixes(prefixes.plain(_line(raw.rstrip()), sys.maxsize), default)
            if process.rank is None:
                process = process._replace(rank=logged_rank(text))
            if text:
                yield Line(source, number, offset, text, process).truncated()
