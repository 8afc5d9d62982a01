"""A best-effort cache for what is slow to build: parsed signatures and compiled scanners."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

T = TypeVar("T")

_ENTRIES_KEPT = 40
# Called before a build, which takes seconds, so that a command can show that it is working.
before_build: ContextVar[Callable[[], None]] = ContextVar("before_build", default=lambda: None)


def cached(
    name: str, inputs: Iterable[bytes], build: Callable[[], T], dump: Callable[[T], bytes], load: Callable[[bytes], T]
) -> T:
    """Returns `build()`, or its stored result for the same inputs. `load` raises ValueError for a damaged entry."""
    digest = hashlib.sha256(b"\0".join(inputs)).hexdigest()[:24]
    path = user_cache_path("logtriage") / f"{name}-{digest}"
    with suppress(OSError, ValueError):
        return load(path.read_bytes())
    before_build.get()()
    built = build()
    # A read-only home costs time, never the diagnosis.
    with suppress(OSError):
        _store(path, dump(built))
    return built


def _store(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)
    for stale in sorted(filter(Path.is_file, path.parent.iterdir()), key=lambda entry: entry.stat().st_mtime)[
        :-_ENTRIES_KEPT
    ]:
        stale.unlink()
