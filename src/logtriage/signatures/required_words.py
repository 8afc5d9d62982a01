"""Rules out most patterns by the words that they need, since compiling one takes as long as hundreds of searches."""

import re
from functools import cache

# A text must hold at least one of these.
_Choice = tuple[str, ...]

# Verbose mode, POSIX classes, conditionals and long escapes have letters that do not stand for themselves.
_UNUSUAL = re.compile(r"\(\?[a-zA-Z]*[xV]|\[:|\(\?\(|\(\*|\\[xuUNpPgL]|\{[^}]*[a-z]")
_ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]", re.DOTALL)
_INNERMOST_GROUP = re.compile(r"\((?:(?P<plain>\?[ims]*:|\?P<\w+>|\?[=>])|(?P<other>\?))?(?P<body>[^()]*)\)")
_OPTIONAL = re.compile(r"(?:<\d+>|.)[?*{]", re.DOTALL)
_PART = re.compile(r"<(\d+)>|([A-Za-z_ ]{3,})")


def may_match(pattern: str, lower_text: str) -> bool:
    """False only if the pattern cannot match the text, in any case."""
    return all(any(map(lower_text.__contains__, choice)) for choice in _required(pattern))


@cache
def _required(pattern: str) -> list[_Choice]:
    if _UNUSUAL.search(pattern):
        return []
    groups: list[list[_Choice]] = []

    def numbered(group: re.Match[str]) -> str:
        groups.append([] if group["other"] else _choices(group["body"], groups))
        return f"<{len(groups) - 1}>"

    # Each group is replaced by its number, from the inside out.
    rest, count = re.sub(r"<(?=\d)", ".", _ESCAPE_OR_CLASS.sub(".", pattern)), 1
    while count:
        rest, count = _INNERMOST_GROUP.subn(numbered, rest)
    return _choices(rest, groups)


def _choices(body: str, groups: list[list[_Choice]]) -> list[_Choice]:
    branches = [
        [each for group, word in _PART.findall(branch) for each in (groups[int(group)] if group else [(word.lower(),)])]
        for branch in _OPTIONAL.sub(".", body).split("|")
    ]
    if len(branches) == 1 or not all(branches):
        return branches[0] if len(branches) == 1 else []
    rarest = (max(branch, key=lambda choice: min(map(len, choice))) for branch in branches)
    return [tuple(word for choice in rarest for word in choice)]
