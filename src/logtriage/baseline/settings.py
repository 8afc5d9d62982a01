"""Finds the settings and variables that differ between two runs."""

import operator
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from logtriage.baseline.dumps import SECTION, Source
from logtriage.baseline.noise import holds_any, is_noise, run_names
from logtriage.baseline.run_profile import Key, RunProfile, Shown
from logtriage.baseline.topics import OTHER, topic_of, words_of
from logtriage.incident import Change

OFF = ("none", "false", "0", "{}", "")
_VALUES_SHOWN = 6
_SPELLINGS = {"null": "none", "yes": "true", "no": "false"}
_NUMBER = r"-?\d[\d,]{0,20}(?:\.\d{1,20})?(?:e[-+]?\d{1,3})?"
_VALUE_AFTER_A_NAME = rf"""(?:`?(?: is| of|:)? ?[=(]? ?({_NUMBER})\b|`? ?= ?['"]?([\w./-]{{1,200}}))?"""
_RUNTIME_VARIABLE = re.compile(
    r"(?:NCCL|GLOO|CUDA|CUBLAS|CUDNN|(?:PY)?TORCH|OMP|FI|UCX|HIP|HSA|NVTE|XLA|VLLM|RAY|HF|LD)_"
)

Settings = dict[Key, Shown]


class Difference(NamedTuple):
    """A change, and how the logs show it."""

    change: Change
    source: Source = "dump"
    is_late: bool = False


def changed_settings(good: RunProfile, bad: RunProfile, error: str) -> Iterator[Difference]:
    """`error` is the failure's message."""
    before, after = _settings(good), _settings(bad)
    before, after = _matched_by_last_name(before, after), _matched_by_last_name(after, before)
    good_names, bad_names = run_names(good), run_names(bad)
    good_names, bad_names = good_names - bad_names, bad_names - good_names
    for key in (key for key in after if key in before):
        (kind, name), old, new = key, before[key], after[key]
        values = _changed_values(old.values, new.values)
        if not values or is_noise(name, old, new):
            continue
        if new.source == "prose" and topic_of(name) is OTHER and " " in values[1][0]:
            continue
        # Runs are often named after their model, and all their other paths after the run.
        if topic_of(name).name == "model" or not (holds_any(values[0], good_names) and holds_any(values[1], bad_names)):
            change = Change(kind=kind, name=name, before=some(values[0]), after=some(values[1]))
            yield Difference(change, new.source, old.is_late and new.is_late)
    for (kind, name), shown in _only_in(after, before, other_went_on=good.has_steps):
        yield Difference(Change(kind=kind, name=name, before=None, after=some(shown.values)), shown.source)
    dropped = dict(_only_in(before, after, other_went_on=bad.has_steps))
    for key, shown in before.items():
        if key not in after and (found := _in_error(key, shown, error)):
            yield found
        elif key in dropped:
            yield Difference(Change(kind=key[0], name=key[1], before=some(shown.values), after=None), shown.source)


def some(values: Collection[str]) -> str | None:
    """The first few, as one value."""
    more = len(values) - _VALUES_SHOWN
    return ", ".join(sorted(values)[:_VALUES_SHOWN]) + (f" and {more} more" if more > 0 else "") or None


def plain(value: str) -> str:
    """One spelling for `1e-05` and `0.00001`, for `null` and `None`, and for a set in any order."""
    value = re.sub(r"^torch\.|(?<=^cuda):\d+$", "", value.lower()).strip("[]()") or "none"
    if re.fullmatch(_NUMBER, value) and re.fullmatch(r"[^,]*(?:,\d{3})*", value):
        return f"{float(value.replace(',', '')):.12g}"
    if "'" in value or '"' in value:
        return " ".join(sorted(re.findall(r"[\w./-]+", value)))
    return _SPELLINGS.get(value, value.replace(" ", ""))


def _settings(profile: RunProfile) -> Settings:
    return {key: shown for key, shown in profile.shown.items() if key[0] in ("setting", "variable")}


def _matched_by_last_name(mine: Settings, theirs: Settings) -> Settings:
    """A setting may be in another section, or seem to be where the lines of two ranks are mixed."""

    def last(key: Key) -> Key:
        return key[0], key[1].rpartition(".")[2]

    unmatched = {last(key) for key in theirs if key not in mine}
    matched: Settings = {}
    for key, shown in mine.items():
        is_moved = key not in theirs and last(key) in unmatched and last(key) not in mine
        matched.setdefault(last(key) if is_moved else key, shown)
    return matched


def _changed_values(before: Collection[str], after: Collection[str]) -> tuple[list[str], list[str]] | None:
    """A name may have several values, such as a default and then what was given. Those of both runs are left out."""
    old, new = _whole(before, after), _whole(after, before)
    gone, added = [old[each] for each in old if each not in new], [new[each] for each in new if each not in old]
    # A run that died early prints less, so a value that is only gone shows nothing.
    return (gone or list(old.values()), added) if added and old else None


def _whole(values: Collection[str], others: Collection[str]) -> dict[str, str]:
    """By their plain spelling. Where ranks write at once, a line may be cut short or run into the next."""
    shared = [each for each in values if each in others]
    return {
        plain(value): value
        for value in values
        if not any(each != value and (each.startswith(value) or value.startswith(each)) for each in shared)
        or value in shared
    }


def _only_in(mine: Settings, theirs: Settings, *, other_went_on: bool) -> Iterator[tuple[Key, Shown]]:
    """Settings that the other run would have printed if it had them."""
    shared = [key for key in mine if key in theirs]
    last_shared = max((mine[key].line for key in shared), default=0)
    has_command = any(shown.source == "command" for shown in theirs.values())
    sections = {key[1].rpartition(".")[0] for key in theirs}
    keys = list(mine)
    for index, key in enumerate(keys):
        (kind, name), shown = key, mine[key]
        if key in theirs or shown.is_late or is_noise(name, shown):
            continue
        if kind == "variable":
            is_missed = bool(_RUNTIME_VARIABLE.match(name)) and (other_went_on or shown.line <= last_shared)
        elif shown.source == "command":
            is_missed = has_command
        else:
            has_neighbours = all(any(each in theirs for each in side) for side in _around(keys, index))
            is_set = plain(next(iter(shown.values))) not in OFF and topic_of(name) is not OTHER
            is_missed = shown.source == "dump" and has_neighbours and is_set and name.rpartition(".")[0] in sections
        if is_missed:
            yield key, shown


def _around(keys: list[Key], index: int) -> tuple[list[Key], list[Key]]:
    return keys[max(index - 4, 0) : index], keys[index + 1 : index + 5]


def _in_error(key: Key, shown: Shown, error: str) -> Difference | None:
    """The bad run died before it printed this setting, but its error shows that it changed."""
    (kind, name), (before, *others) = key, shown.values
    if others or before == SECTION:
        return None
    words = words_of(name.rpartition(".")[2]).split()
    is_named = len(words) > 1 and all(word in error.lower() for word in words)
    if is_named and (named := re.search(rf"(?i)(?<![\w-]){'[ _-]'.join(words)}\b{_VALUE_AFTER_A_NAME}", error)):
        after = named[1] or named[2]
        # With no value beside the name, the change shows in that the old number is nowhere in the message.
        values = [after] if after else re.findall(rf"(?<![\w.]){_NUMBER}\b", error) * before.isdecimal()
    else:
        values = _paths_like(before, error) if topic_of(name).name in ("data", "model", "resuming") else []
        after = next(iter(values), None)
    if not values or plain(before) in map(plain, values) or is_noise(name, shown):
        return None
    return Difference(Change(kind=kind, name=name, before=before, after=after), "error")


def _paths_like(path: str, error: str) -> list[str]:
    """The quoted paths that differ from this one in a single folder or file name."""
    parts = path.split("/")
    others = (each.split("/") for each in re.findall(r"['\"]([^\s'\"]*/[^\s'\"]*)['\"]", error))
    alike = (each for each in others if len(each) == len(parts) > 2 and sum(map(operator.ne, each, parts)) <= 1)
    return ["/".join(each) for each in alike]
