"""Caches work on a line by its shape: its text with every digit as 0.

A log repeats a few hundred shapes with other times, ranks and steps. Most patterns treat all digits alike, so they
match every line of a shape, at the same places, or none.
"""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"000000000")
# These bound each cache's memory.
MAX_SHAPE_CHARS, _SHAPES_KEPT = 1000, 2048

_ANY_DIGIT = re.compile(r"\{\d*,?\d*\}|0-9(?=[^\[\]]*\])")
_ONE_DIGIT = re.compile(r"\d|\(\?P=|\\[gNpP]")


def shape_of(text: str) -> bytes:
    """Equal for texts that differ only in their digits."""
    return text.encode("utf-8", "replace").translate(DIGITS_AS_ZERO)


def by_shape(function: Callable[Concatenate[str, P], T]) -> Callable[Concatenate[str, P], T]:
    """Caches a function of a line whose result does not depend on which digits the line holds."""
    call: Callable[..., T] = function

    @lru_cache(maxsize=_SHAPES_KEPT)
    def of_shape(shape: bytes, others: tuple[Hashable, ...]) -> T:
        return call(shape.decode(), *others)

    def cached(text: str, *others: Any) -> T:
        if len(text) > MAX_SHAPE_CHARS:
            return call(text, *others)
        return of_shape(text.encode("utf-8", "replace").translate(DIGITS_AS_ZERO), others)

    return cached  # type: ignore[return-value]


def treats_digits_alike(pattern: str) -> bool:
    """False if the pattern may name a digit, or compare one with another."""
    return not _ONE_DIGIT.search(_ANY_DIGIT.sub("", pattern))
