"""Caches parsed traceback frames. Ranks print the same ones, so each sequence is parsed once."""

import re
from functools import lru_cache
from typing import NamedTuple

from logtriage.detect.block import Block
from logtriage.detect.findings import Frame, Line
from logtriage.detect.tracebacks import MAX_FRAMES, Trace
from logtriage.shapes import DIGITS_AS_ZERO

_FRAME = rb' {0,6}File "([^"\n\\]{1,400})", line (\d{1,9}), in ([\w<>.]{1,200})\n'
# Another process's line may be glued to it.
_SOURCE = rb'    (?![^\n]{0,400}(?:\[(?:rank|default)\d|File "))[^\n]{1,400}\n'
_CARETS = rb" +[~^]+\n"
_ONE = re.compile(rb"%b((?! *File )%b)?(?:%b)?" % (_FRAME, _SOURCE, _CARETS))


class _Run(NamedTuple):
    frames: tuple[Frame, ...]
    # Of the deepest frames whose source line is kept: the index, and that line with its place in the run.
    sources: tuple[tuple[int, str, int], ...]
    ends_with_source: bool


def take_frames(trace: Trace, block: Block, start: int, prefix: bytes, after: Line) -> int:
    """Adds the run of frames that begins at `start`, if there is one. Returns the position to continue from."""
    found = _run_pattern(prefix.translate(DIGITS_AS_ZERO)).match(block.flat, start)
    if not found or found["prefix"] != prefix:
        return start
    run = _parse((b"\n" + found[0]).replace(b"\n" + prefix, b"\n")[1:])
    frames = list(run.frames)
    for index, text, lines_before in run.sources:
        position = start + sum(map(len, found[0].splitlines(keepends=True)[:lines_before]))
        code = Line(after.source, block.number_at(position), block.offset + position, text, after.process)
        frames[index] = frames[index]._replace(code=code)
    trace.add_frames(frames, awaits_source=not run.ends_with_source)
    return found.end()


@lru_cache(maxsize=64)
def _run_pattern(shape: bytes) -> re.Pattern[bytes]:
    """Compiles one pattern for all ranks whose prefixes differ only in their digits."""
    prefix = re.escape(shape).replace(b"0", rb"\d")
    again = b"(?P=prefix)"
    one = again + _FRAME + b"(?:" + again + b"(?! *File )" + _SOURCE + b")?(?:" + again + _CARETS + b")?"
    return re.compile(b"(?=(?P<prefix>" + prefix + b"))(?:" + one + b"){1,%d}" % MAX_FRAMES)


@lru_cache(maxsize=256)
def _parse(text: bytes) -> _Run:
    frames, sources, source = [], [], None
    for found in _ONE.finditer(text):
        path, line, function, source = found.groups()
        frames.append(Frame(path.decode(errors="replace"), int(line), function.decode()))
        if source and source.strip(b" ^~\n") and frames[-1].keeps_source(code := source[:-1].decode(errors="replace")):
            sources.append((len(frames) - 1, code, text.count(b"\n", 0, found.start(4))))
    # The user's deepest frame, and below it a library's `assert`.
    kept = sources[-2:] if sources and frames[sources[-1][0]].is_library else sources[-1:]
    return _Run(tuple(frames), tuple(kept), source is not None)
