"""The quick check before a pattern is compiled never rules out a text that the pattern matches."""

import random

import pytest
import regex

from logtriage.signatures.required_words import may_match

PIECES = [
    *(
        "abc",
        "Abd",
        "bcd",
        "dab ",
        "a",
        ".",
        r"\w",
        r"\(",
        r"\x61",
        "[ab]",
        "[]ab(]",
        "[^abc]",
        "[[:alpha:]abc]",
        "<1>",
    ),
    *(
        "{}{}",
        "{}{}{}",
        "{}|{}",
        "({})",
        "(?:{}|{})",
        "(?:{})?",
        "(?:{})*",
        "(?:{})+",
        "(?:{}){{0,2}}",
        "{}c?",
        "(?i:{})",
    ),
    *("(?P<name>{})", "(?={})", "(?!{})", "(?<!{})", "(?<={})", "(?>{})", "(?x:{} )", "(?#abc)"),
]


def pattern_from(dice, depth=3):
    piece = dice.choice([each for each in PIECES if ("{}" in each) == (depth > 0 and dice.random() < 0.8)] or ["abc"])
    return piece.format(*(pattern_from(dice, depth - 1) for _ in range(3))) if "{}" in piece else piece


@pytest.mark.parametrize("seed", range(5))
def test_no_match_is_ruled_out(seed):
    dice, matched, ruled_out = random.Random(seed), 0, 0
    for pattern in (pattern_from(dice) for _ in range(300)):
        for text in (
            "".join(dice.choices(["abc", "abd", "Abd", "bcd", "dab", " ", "(", "ab"], k=3)) for _ in range(20)
        ):
            is_match, may = regex.search(pattern, text, regex.IGNORECASE), may_match(pattern, text.lower())
            assert may or not is_match, (pattern, text)
            matched, ruled_out = matched + bool(is_match), ruled_out + (not may)
    assert min(matched, ruled_out) > 100


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (r"lease (?:expired|revoked) for \S+", "lease renewed for /a", False),
        (r"lease (?:expired|revoked) for \S+", "lease revoked for /a", True),
        (r"Error: .{0,80}?\b(?:quota|disk(?: is)? full)", "oserror: no such file", False),
        (r"(?:fatal )?errors? in shard", "error in shard 3", True),
        (r"(?:checkpoint){e<=1}", "chekpoint", True),
    ],
)
def test_a_text_without_the_words_is_ruled_out(pattern, text, expected):
    assert may_match(pattern, text) is expected
