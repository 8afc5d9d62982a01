"""Recognises text that only mentions failures and is never evidence: source code, prompts and rollouts."""

import re

from logtriage.detect.scan import Trigger
from logtriage.shapes import by_shape

# What `logtriage run` puts before its own lines, which end up in the job's log and quote it.
OWN_OUTPUT = "logtriage: "

_OPENS = r"\[(?:prompt|response)\] |<\|im_start\|>|<\|start_header_id\|>|<(?:think|tool_response|interpreter)>"
_CLOSES = r"\[(?:ground_truth|score)\] |<\|im_end\|>|<\|eot_id\|>|</(?:think|tool_response|interpreter)>"
TRIGGERS = (Trigger(_OPENS), Trigger(_CLOSES))

# Without groups, `re` skips ahead to the first characters.
_DELIMITER = re.compile(f"{_OPENS}|{_CLOSES}")
_CLOSING = re.compile(_CLOSES)
_SOURCE = re.compile(
    r"\s*(?:raise [A-Za-z_]|assert |except[ :]|#[ !]|\++ [\w\[]|(?:el)?if .*:$|return |def \w+\(|echo [\"']"
    r"|(?:\w+\.)*(?:print\w*|log\w*|warn\w*|info|debug|error|exception|critical)\(\s*f?[\"']|f[\"']"
    r"|[\w.]+ = [\w.]*\(?[rf]?[\"']|[\d ]{1,5}│|❱)"
)
_GENERATED_FIELD = re.compile(
    r"""["'](?:prompt|response|completion|content|text|question|answer|generated_text)s?["']: ?\[?["']"""
)
_GENERATED_WORD = re.compile(r"(?:prompt|completion|rollout|generated (?:text|sample))s?(?: \d+)?: ")
_LABEL_START = re.compile(r"(?:^|[\]|:] ?|- )(?:sample |generated |model )?$")
_DIALOGUE = re.compile(r"(?:response|question|answer|assistant|user|sample|input|instruction|prediction)(?: \d+)?: ")
_PYTHON_WARNING = re.compile(r"\.py:\d+: \w*Warning: ")


def is_quotation(text: str) -> bool:
    """Whether a line is code, a Python warning, our own report, or text that went into or came out of a model."""
    return _starts_a_quotation(text[:300])


@by_shape
def _starts_a_quotation(head: str) -> bool:
    if head.startswith(OWN_OUTPUT) or _SOURCE.match(head) or _PYTHON_WARNING.search(head):
        return True
    head = head.lower()
    label = _GENERATED_WORD.search(head)
    is_labelled = label and _LABEL_START.search(head, 0, label.start())
    return bool(is_labelled or _DIALOGUE.match(head) or (_GENERATED_FIELD.search(head) and '"level' not in head))


def leaves_rollout_open(text: str) -> bool:
    """Whether the line's last delimiter opens a prompt or rollout."""
    delimiters = _DELIMITER.findall(text)
    return bool(delimiters) and not _CLOSING.match(delimiters[-1])


def closes_rollout(text: str) -> bool:
    return bool(_CLOSING.search(text))
