"""A fix's conditions on the facts of a run, such as `torch<2.1`, `launcher=torchrun` or `frames~evaluate`."""

import operator
import re
from collections.abc import Mapping
from functools import cache

import regex

from logtriage.signatures.required_words import may_match

CONDITION = re.compile(r"^([A-Za-z_][\w.-]*) *(?:(<=|>=|!=|<|>|=|~) *(\S.*))?$")

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_NUMBERS = re.compile(r"\d{1,12}(?:\.\d{1,12})*")
_OFF = ("", "0", "false", "none", "no", "off")
_TIMEOUT_SECONDS = 0.25
_FLAGS = regex.IGNORECASE | regex.MULTILINE
_parsed = cache(CONDITION.match)
_compiled = cache(regex.compile)


def fact_of(condition: str) -> str:
    """The name of the fact that a condition tests."""
    return re.split(r"[ <>!=~]", condition, maxsplit=1)[0]


def pattern_of(condition: str) -> str:
    """The pattern of a condition with `~`, and nothing for any other."""
    found = CONDITION.match(condition)
    return found[3] if found and found[2] == "~" else ""


def holds(condition: str, facts: Mapping[str, str]) -> bool:
    """Whether the log shows that it is true. A fact that the log does not show makes every condition false."""
    found = _parsed(condition)
    if not found or found[1] not in facts:
        return False
    actual, comparison, wanted = facts[found[1]].lower(), found[2], (found[3] or "").lower()
    if not comparison:
        return actual not in _OFF
    if comparison == "~":
        return may_match(found[3], actual) and _is_found(found[3], facts[found[1]])
    if comparison not in _ORDERINGS:
        # A fact may be a list, such as `verl, vllm, ray`.
        return {actual, *actual.split(", ")}.isdisjoint(wanted.split("|")) == (comparison == "!=")
    have, bound = _parts(actual), _parts(wanted)
    # Only as many parts as the condition gives are compared, so 2.1.2 is `<=2.1`.
    return bool(have and bound) and _ORDERINGS[comparison]((*have, 0, 0)[: len(bound)], bound)


def _is_found(pattern: str, text: str) -> bool:
    try:
        return bool(_compiled(pattern, _FLAGS).search(text, timeout=_TIMEOUT_SECONDS))
    except TimeoutError:
        return False


def _parts(version: str) -> tuple[int, ...]:
    found = _NUMBERS.match(version)
    return tuple(map(int, found[0].split("."))) if found else ()
