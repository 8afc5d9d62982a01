"""Parses log timestamps. Times are seconds since 1970 with no time zone, as the lines print them."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache

from logtriage.shapes import by_shape

_EPOCH = datetime(1970, 1, 1)
# Used where a timestamp has no year. It is a leap year, so 29 February parses.
_NO_YEAR = 1972
_FIRST_REAL_TIME = (datetime(_NO_YEAR + 1, 1, 1) - _EPOCH).total_seconds()
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_HEADER_CHARS = 160
_DAY_CHARS = 10

# It starts with the colon because a search for a literal is several times faster.
_TIME_OF_DAY = re.compile(r":(?<=[ T_-](\d\d):)(\d\d):(\d\d(?:[.,]\d{1,3})?)(?: (\d{4})\b)?")
_DAY = re.compile(
    r"(?:(?P<year>20\d\d)[-/](?P<month>\d\d)[-/](?P<day>\d\d)"  # ISO
    r"|(?P<us_month>\d\d)/(?P<us_day>\d\d)/(?P<us_year>20\d\d)"  # Hugging Face's examples
    r"|\b[IWEF](?P<glog_year>20\d\d)?(?P<glog_month>\d\d?)(?P<glog_day>\d\d)"  # glog and c10
    r"|\b(?P<short_month>\d\d)[-/](?P<short_day>\d\d)"  # vLLM
    rf"|(?P<name>{'|'.join(_MONTHS)}) +(?P<named_day>\d\d?))$"  # syslog and dmesg -T
)
_SINCE_1970 = re.compile(r"(?<![\w.=])(1[5-9]\d{8})\.?(\d{3,9})?\b")
_OWN_TIME_START = re.compile(r"(?<= )\[?(?:20\d\d[-/]\d\d[-/]\d\d|\d\d/\d\d/20\d\d)[ T]\d\d$")
# Words that announce a time, as in `eta: 2026-03-02 09:00:00`.
_IN_A_MESSAGE = re.compile(
    r"(?i)\b(?:at|eta|until|since|from|to|of|on|time|date|end|ends|is|by|the)\b"
    r"|loss|[/=]\W?\d{4}-"
)


def time_in(text: str) -> float | None:
    """The timestamp near the start of a line. Of two, the first is a collector's and the second the line's own."""
    for minute, seconds, year in _find_times(text[: 2 * _HEADER_CHARS + 10]) if ":" in text else ():
        if (start := _start_of_minute(text[minute], text[year])) is not None:
            return start + float(text[seconds].replace(",", "."))
    return None


@by_shape
def _find_times(head: str) -> list[tuple[slice, slice, slice]]:
    """Where each timestamp has its day and minute, its seconds and a year after them. The line's own comes first."""
    first = _TIME_OF_DAY.search(head, 0, _HEADER_CHARS)
    return [
        (slice(_day_start(head, found.start() - 3), found.end(2)), slice(*found.span(3)), slice(*found.span(4)))
        for found in filter(None, [first and _second(head, first), first])
    ]


def _day_start(head: str, day_end: int) -> int:
    # Without a prefix such as `[rank9]:`, so that all ranks share the cached day.
    return max(day_end - _DAY_CHARS, *(head.rfind(sign, 0, max(day_end, 0)) + 1 for sign in "[]:"))


def collector_time(prefix: str) -> float | None:
    """The time in a collector's prefix, which may also be seconds or milliseconds since 1970."""
    if (time := time_in(prefix)) is None and (found := _SINCE_1970.search(prefix)):
        return float(f"{found[1]}.{found[2] or 0}")
    return time


def second_timestamp_at(text: str) -> int | None:
    """Where the word that begins a line's second timestamp starts."""
    first = _TIME_OF_DAY.search(text, 0, _HEADER_CHARS)
    second = first and _second(text, first)
    start = first and second and _OWN_TIME_START.search(text, first.end(), second.start())
    return start.start() if start else None


def _second(text: str, first: re.Match[str]) -> re.Match[str] | None:
    found = _TIME_OF_DAY.search(text, first.end(), first.end() + _HEADER_CHARS)
    return None if not found or _IN_A_MESSAGE.search(text, first.end(), found.start()) else found


@lru_cache(maxsize=512)
def _start_of_minute(text: str, trailing_year: str) -> float | None:
    """`text` ends with the day, a separator and `HH:MM`."""
    midnight = _midnight(text[:-6], trailing_year if trailing_year.startswith("20") else None)
    return None if midnight is None else midnight + int(text[-5:-3]) * 3600 + int(text[-2:]) * 60


@lru_cache(maxsize=512)
def _midnight(text: str, trailing_year: str | None) -> float | None:
    found = _DAY.search(text)
    if not found:
        return None
    year = found["year"] or found["us_year"] or found["glog_year"] or (found["name"] and trailing_year) or _NO_YEAR
    month = found["month"] or found["us_month"] or found["glog_month"] or found["short_month"]
    day = found["day"] or found["us_day"] or found["glog_day"] or found["short_day"] or found["named_day"]
    try:
        return (date(int(year), int(month or _MONTHS.index(found["name"]) + 1), int(day)) - _EPOCH.date()).days * 86400
    except ValueError:
        return None


def has_year(time: float) -> bool:
    return time >= _FIRST_REAL_TIME


def dated(time: float, reference: float | None) -> float:
    """`time` in the year that puts it nearest to `reference`, if it has none of its own."""
    if has_year(time) or reference is None or not has_year(reference):
        return time
    moment, near = as_datetime(time), as_datetime(reference)
    leap_day = timedelta(days=(moment.month, moment.day) == (2, 29))
    year = near.year + round((near.month - moment.month) / 12)
    return ((moment - leap_day).replace(year=year) + leap_day - _EPOCH).total_seconds()


def seconds_between(earlier: float | None, later: float | None) -> float | None:
    if earlier is None or later is None:
        return None
    if has_year(earlier) == has_year(later):
        return later - earlier
    return dated(later, earlier) - dated(earlier, later)


def as_datetime(time: float) -> datetime:
    return _EPOCH + timedelta(seconds=time)
