"""Finds the settings and variables that differ between two runs."""

import operator
import re
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from logtriage.baseline.dumps import SECTION, Source
from logtriage.baseline.noise import garbled, is_made_from, is_noise, run_names
from logtriage.baseline.run_profile import Key, RunProfile, Shown
from logtriage.baseline.topics import OTHER, topic_of, words_of
from logtriage.incident import Change

_OFF = ("none", "false", "0", "{}", "")
_VALUES_SHOWN = 6
# More keys in a row that one run lacks are a dump that it does not print.
_MAX_KEYS_IN_A_SECTION = 30
_MAX_KEYS_OUTSIDE_A_DUMP = 4
# Brackets and headings stand between the lines of a dump.
_MAX_GAP_LINES = 4
_SPELLINGS = {"null": "none", "yes": "true", "no": "false"}
_NUMBER = r"-?\d[\d,]{0,20}(?:\.\d{1,20})?(?:e[-+]?\d{1,3})?"
_VALUE_AFTER_A_NAME = rf"""(?:`?(?: is| of|:)? ?[=(]? ?({_NUMBER})\b|`? ?= ?['"]?([\w./-]{{1,200}}))?"""
_RUNTIME_VARIABLE = re.compile(
    r"(?:NCCL|GLOO|CUDA|CUBLAS|CUDNN|(?:PY)?TORCH|OMP|FI|UCX|HIP|HSA|NVTE|XLA|VLLM|RAY|HF|LD)_"
)
_MISSING = re.compile(r"(?i)no attribute|KeyError|missing|not (?:in struct|found)|required")
_UNKNOWN = re.compile(r"(?i)unexpected|unrecognized|unknown|non-existent|not (?:in struct|used by|permitted)")
_QUOTED_KEY = re.compile(r"""(?:['"`]|--|[Kk]ey:? )([A-Za-z_][\w.-]*\w)""")

Settings = dict[Key, Shown]


class Difference(NamedTuple):
    """A change, and how the logs show it."""

    change: Change
    source: Source = "dump"
    is_late: bool = False


def changed_settings(good: RunProfile, bad: RunProfile, error: str) -> Iterator[Difference]:
    """`error` is the failure's message."""
    before, after = _settings(good), _settings(bad)
    named = list(_named_as_missing_or_unknown(before, after, error))
    yield from named
    for each in named:
        for side in (before, after):
            side.pop((each.change.kind, each.change.name), None)
    before, after = _matched_by_last_name(before, after), _matched_by_last_name(after, before)
    yield from _in_both(before, after, run_names(good), run_names(bad))
    for key, shown in _only_in(after, before, other_went_on=good.has_steps):
        yield Difference(_change(key, (), shown.values), shown.source)
    dropped = dict(_only_in(before, after, other_went_on=bad.has_steps))
    for key, shown in before.items():
        if key not in after and (found := _in_error(key, shown, error)):
            yield found
        elif key in dropped:
            yield Difference(_change(key, shown.values, ()), shown.source)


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


def _change(key: Key, before: Collection[str], after: Collection[str]) -> Change:
    return Change(kind=key[0], name=key[1], before=some(before), after=some(after))


def _settings(profile: RunProfile) -> Settings:
    settings = {key: shown for key, shown in profile.shown.items() if key[0] in ("setting", "variable")}
    left_out = garbled(settings)
    return {key: shown for key, shown in settings.items() if key not in left_out}


def _named_as_missing_or_unknown(before: Settings, after: Settings, error: str) -> Iterator[Difference]:
    """The error asks for a key that only the good run has, or refuses one that only the bad run has."""
    quoted = {_last_name(word.replace("-", "_")).lower() for word in _QUOTED_KEY.findall(error)}
    for mine, theirs, wording in ((before, after, _MISSING), (after, before, _UNKNOWN)):
        for key, shown in mine.items() if wording.search(error) else ():
            if key not in theirs and _last_name(key[1]).lower() in quoted and not is_noise(key[1], shown):
                yield Difference(
                    _change(key, shown.values if mine is before else (), shown.values if mine is after else ()), "error"
                )


def _last_name(name: str) -> str:
    return name.rpartition(".")[2]


def _matched_by_last_name(mine: Settings, theirs: Settings) -> Settings:
    """A setting may be in another section, or seem to be where the lines of two ranks are mixed."""

    def last(key: Key) -> Key:
        return key[0], _last_name(key[1])

    unmatched = {last(key) for key in theirs if key not in mine}
    matched: Settings = {}
    for key, shown in mine.items():
        is_moved = key not in theirs and last(key) in unmatched and last(key) not in mine
        matched.setdefault(last(key) if is_moved else key, shown)
    return matched


def _in_both(before: Settings, after: Settings, good_names: set[str], bad_names: set[str]) -> Iterator[Difference]:
    """A name may have several values, such as a default and then what was given. Those of both runs are left out."""
    good_names, bad_names = good_names - bad_names, bad_names - good_names
    last_shared = _last_shared_line(before, after)
    for key in (key for key in after if key in before):
        name, old, new = key[1], before[key], after[key]
        topic = topic_of(name)
        olds, news = _whole(old.values, new.values), _whole(new.values, old.values)
        gone, added = _without(olds, news), _without(news, olds)
        # Runs are often named after their model, and all their other paths after the run.
        if (
            topic.name != "model"
            and any(is_made_from(each, bad_names) for each in added)
            and any(is_made_from(each, good_names) for each in gone)
        ):
            gone = [each for each in gone if not is_made_from(each, good_names)]
            added = [each for each in added if not is_made_from(each, bad_names)]
        is_changed = added or any(_is_dropped(name, old, value, last_shared) for value in gone)
        if not (is_changed and olds and news) or is_noise(name, old, new):
            continue
        if not (new.source == "prose" and topic is OTHER and " " in "".join(added)):
            change = _change(key, gone or olds.values(), added or news.values())
            yield Difference(change, new.source, old.is_late and new.is_late)


def _is_dropped(name: str, shown: Shown, value: str, last_shared_line: int) -> bool:
    """Whether a value that only the good run has is an override or an item that the bad run would have printed."""
    # Two libraries may each print a number under one plain name.
    is_one_setting = "." in name or shown.launches > 1 or not value[:1].isdigit()
    was_printed = shown.values[value] <= last_shared_line or shown.launches > 1
    return is_one_setting and was_printed and shown.source != "prose" and topic_of(name) is not OTHER


def _without(values: dict[str, str], others: dict[str, str]) -> list[str]:
    return [value for spelling, value in values.items() if spelling not in others]


def _whole(values: Collection[str], others: Collection[str]) -> dict[str, str]:
    """By their plain spelling. Where ranks write at once, a line may be cut short or run into the next."""
    shared = [each for each in values if each in others]

    def goes_on(short: str, long: str) -> bool:
        # After a space or a comma comes another option, and `16` is no damaged `1`.
        return long.startswith(short) and long[len(short)] not in " ," and not long.isdecimal()

    return {
        plain(value): value
        for value in values
        if value in shared or not any(goes_on(value, each) or goes_on(each, value) for each in shared)
    }


def _last_shared_line(mine: Settings, theirs: Settings) -> int:
    """How far into my log the other run is known to have got."""
    return max((shown.line for key, shown in mine.items() if key in theirs), default=0)


def _only_in(mine: Settings, theirs: Settings, *, other_went_on: bool) -> Iterator[tuple[Key, Shown]]:
    """Settings that the other run would have printed if it had them."""
    last_shared = _last_shared_line(mine, theirs)
    has_command = any(shown.source == "command" for shown in theirs.values())
    in_shared_dump = _in_shared_dump(mine, theirs, other_went_on=other_went_on)
    for key, shown in mine.items():
        kind, name = key
        if key in theirs or shown.is_late or is_noise(name, shown):
            continue
        if kind == "variable" and _RUNTIME_VARIABLE.match(name):
            is_missed = other_went_on or shown.line <= last_shared
        elif shown.source == "command":
            is_missed = has_command
        else:
            is_missed = key in in_shared_dump and _is_new_key(key, shown, theirs)
        if is_missed:
            yield key, shown


def _is_new_key(key: Key, shown: Shown, theirs: Settings) -> bool:
    (kind, name), value, topic = key, next(iter(shown.values)), topic_of(key[1])
    if shown.source != "dump" or plain(value) in (*_OFF, SECTION) or topic.name in ("reporting", "derived"):
        return False
    # Where the section was `null`, that is the change. Where lines are mixed, a key may seem to be in a section.
    section, flat = theirs.get((kind, name.rpartition(".")[0])), theirs.get((kind, _last_name(name)))
    if (section and SECTION not in section.values) or (flat and value in flat.values):
        return False
    return kind == "setting" or topic is not OTHER


def _in_shared_dump(mine: Settings, theirs: Settings, *, other_went_on: bool) -> set[Key]:
    """Keys and whole sections that only I have, in a dump that both runs print."""
    groups = [list(keys) for _, keys in groupby(mine, key=theirs.__contains__)]
    found: set[Key] = set()
    for earlier, keys, later in zip([[], *groups], groups, [*groups[1:], []], strict=False):
        if keys[0] in theirs or len(keys) > _MAX_KEYS_IN_A_SECTION:
            continue
        follows = bool(earlier) and mine[keys[0]].line - mine[earlier[-1]].line <= _MAX_GAP_LINES
        precedes = bool(later) and mine[later[0]].line - mine[keys[-1]].line <= _MAX_GAP_LINES
        if follows and precedes:
            found.update(keys)
        elif (later and (earlier or precedes)) or (follows and other_went_on):
            # Outside a dump, keys with no section may be of any other line of the log.
            known = [key for key in keys if topic_of(key[1]) is not OTHER]
            found.update(known if len(keys) <= _MAX_KEYS_OUTSIDE_A_DUMP else ())
            found.update(key for key in (keys if follows or precedes else known) if "." in key[1])
    return found


def _in_error(key: Key, shown: Shown, error: str) -> Difference | None:
    """The bad run died before it printed this setting, but its error shows that it changed."""
    (kind, name), (before, *others) = key, shown.values
    if others or before == SECTION:
        return None
    words = words_of(_last_name(name)).split()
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
