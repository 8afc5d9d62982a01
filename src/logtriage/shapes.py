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
# These bound each cache to about 2 MB. A longer line is not cached.
_SHORT_CHARS, _SHORT_SHAPES_KEPT = 500, 2048
MAX_SHAPE_CHARS, _LONG_SHAPES_KEPT = 8000, 128

_ANY_DIGIT = re.compile(r"\{\d*,?\d*\}|0-9(?=[^\[\]]*\])")
_ONE_DIGIT = re.compile(r"\d|\(\?P=|\\[gNpP]")


def shape_of(text: str) -> bytes:
    """Equal for texts that differ only in their digits."""
    return text.encode("utf-8", "replace").translate(DIGITS_AS_ZERO)


def by_shape(function: Callable[Concatenate[str, P], T]) -> Callable[Concatenate[str, P], T]:
    """Caches a function of a line whose result does not depend on which digits the line holds."""
    call: Callable[..., T] = function

    def of_shape(shape: bytes, others: tuple[Hashable, ...]) -> T:
        return call(shape.decode(), *others)

    short, long = lru_cache(_SHORT_SHAPES_KEPT)(of_shape), lru_cache(_LONG_SHAPES_KEPT)(of_shape)

    def cached(text: str, *others: Any) -> T:
        if len(text) <= _SHORT_CHARS:
            return short(shape_of(text), others)
        return long(shape_of(text), others) if len(text) <= MAX_SHAPE_CHARS else call(text, *others)

    return cached  # type: ignore[return-value]


def treats_digits_alike(pattern: str) -> bool:
    """False if the pattern may name a digit, or compare one with another."""
    return not _ONE_DIGIT.search(_ANY_DIGIT.sub("", pattern))
