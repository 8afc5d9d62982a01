"""Orders changes by how likely each is to be the cause, and says whether one explains the failure."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from logtriage.baseline.messages import BLANK
from logtriage.baseline.topics import OTHER, growth, topic_of, words_of
from logtriage.baseline.values import Difference, last_name, plain
from logtriage.detect.run_facts import SETTINGS
from logtriage.detect.versions import PACKAGES
from logtriage.incident import Category, Change

# How relevant a change is to the failure. From `_CAUSES` up, it is offered as the explanation.
_FAULTY_HOST = 5.0
_LIKELIEST_CAUSE = 4.0
_OTHER_HARDWARE = 3.5
_CAUSES = 3.0
_BEARS_ON = 2.0
_ANY_TOPIC = 0.75
_UNKNOWN = 0.0
_OTHER_PACKAGE = -0.5
_HARMLESS = -1.5
_OTHER_HOSTS = -2.0

# What is added to the relevance.
_NAMED_BY_THE_ERROR = 4.0
_WORLD_SIZE = 0.75
_WELL_KNOWN_NAME = 0.3
_EACH_DOUBLING, _MAX_DOUBLINGS = 0.1, 3
_EACH_REPEAT_OF_A_TOPIC, _MAX_REPEATS = -0.4, 3
_IN_ONE_LOG_ONLY = -1.0
_AFTER_THE_FIRST_STEP = -1.0
_OF_EVALUATION = -1.25
_SOURCE_SCORES = {"command": 0.25, "dump": 0.0, "prose": -0.5, "error": 0.0}

# Counts of parameters and samples follow from the settings, and matter only where those are not printed.
_MAX_DERIVED = 2
_MAX_LESSER_KEYS = 5
_MOST_RANKED = 500
_WELL_KNOWN = {name for names in SETTINGS.values() for name in names.split()}
_EVALUATION = re.compile(r"\b(?:eval|val|valid|validation|test)\b")
_RULE = re.compile(r"divi[sd]|multiple|must|should|expected|exceed|at least|equal|match")
_MIN_TELLING_CHARS = 6
# A value may say more than its name: `fsdp=full_shard offload`, `hook.type=Fp16Hook`, `SYSTEM=4xA100`.
_TOPICS_WITH_OPTIONS = ("", "optimizer", "sharding", "layout")
_TOPICS_OF_OPTIONS = ("offload", "precision", "recomputation", "kernels")
_GPU_MODEL = re.compile(r"(?i)(?<![a-wyz])(?:[abhv][12]00|h800|a800|l40s?|mi[23]\d\dx?|rtx ?\d{4}|pcie|sxm)(?!\d\d)")

_GPU_STACK = re.compile(r"torch$|cuda|cudnn|cublas|driver|triton|rocm|flash-attn|transformer-engine|xformers|apex")
_BINARY = re.compile(r"(?i)torch|cud[an]|triton|symbol|\.so\b|kernel")
_NETWORK_STACK = re.compile(r"[nr]ccl|libfabric")
_BROKEN_BY_CODE = ("environment", "model_code", "config", "data", "checkpoint_mismatch", "unknown")
_BROKEN_BY_GPU_STACK = ("device_setup", "cuda_kernel", "process_crash", "slowdown")
_BROKEN_BY_SIZES = (*_BROKEN_BY_CODE, "cuda_kernel", "device_setup")
_TOPIC_OF_PHASE = {"checkpoint loading": "resuming", "checkpoint saving": "saving", "data loading": "data"}
_OUT_OF_MEMORY = ("gpu_memory", "host_memory")
_BROKEN_BY_NETWORK = ("network", "collective_timeout", "slowdown")


class Failure(NamedTuple):
    """What went wrong. No category: the log shows neither a failure nor a slowdown."""

    category: Category | None
    message: str = ""
    # The packages in the traceback.
    packages: frozenset[str] = frozenset()
    phase: str = ""
    # The hosts to drain.
    hosts: frozenset[str] = frozenset()


def ranked(found: Iterable[Difference], failure: Failure) -> list[Difference]:
    """The likeliest first. Frameworks print a setting under several names, so each topic gets its turn."""
    by_score = sorted(((_score(each, failure), each) for each in found), key=lambda x: (-x[0], len(x[1].change.name)))
    topics: Counter[str] = Counter()
    names: dict[tuple[str, str], list[str]] = {}
    result, lesser_keys = [], count(1)
    for score, each in by_score[:_MOST_RANKED]:
        change, topic = each.change, topic_of(each.change.name).name
        words = words_of(change.name)
        alike = names.setdefault((plain(change.before or ""), plain(change.after or "")), [])
        if topic == "derived" and topics[topic] >= _MAX_DERIVED:
            continue
        if any(f" {words}".endswith(f" {other}") or f" {other}".endswith(f" {words}") for other in alike):
            continue
        is_one_sided = not (change.before and change.after)
        # A section that came or went may have dozens of keys.
        if change.kind == "setting" and score < _UNKNOWN and is_one_sided and next(lesser_keys) > _MAX_LESSER_KEYS:
            continue
        repeats = min(topics[topic], _MAX_REPEATS) if topic else 0
        result.append((score + _EACH_REPEAT_OF_A_TOPIC * repeats, each))
        topics[topic] += 1
        alike.append(words)
    return [each for _, each in sorted(result, key=lambda x: -x[0])]


def explains(difference: Difference, failure: Failure) -> bool:
    """Whether it is likely enough to be offered as the cause."""
    change = difference.change
    if change.kind in ("setting", "variable") and (
        BLANK in change.name or " " in (change.before or change.after or "")
    ):
        return False  # A sentence, which cannot be set back.
    is_certain = (change.before and change.after) or difference.source == "command" or change.kind != "setting"
    is_cause = _relevance(change, failure) >= _CAUSES and bool(is_certain) and not difference.is_late
    return difference.source == "error" or _is_named(change, failure) or is_cause


def _score(difference: Difference, failure: Failure) -> float:
    change = difference.change
    is_named = difference.source == "error" or _is_named(change, failure)
    is_one_sided = not (change.before and change.after) and difference.source != "error"
    return (
        max(_relevance(each, failure) for each in (change, *_said_by_the_values(change)))
        + _NAMED_BY_THE_ERROR * is_named
        + _SOURCE_SCORES[difference.source]
        + _WELL_KNOWN_NAME * (last_name(change.name) in _WELL_KNOWN)
        + _EACH_DOUBLING * min(abs(growth(change.name, change.before, change.after)), _MAX_DOUBLINGS)
        + _IN_ONE_LOG_ONLY * is_one_sided
        + _AFTER_THE_FIRST_STEP * difference.is_late
    )


def _said_by_the_values(change: Change) -> Iterator[Change]:
    """The options that came or went in a value, each as a setting of its own."""
    before, after = change.before or "", change.after or ""
    if change.kind not in ("setting", "variable") or "/" in before + after:
        return
    if {*_GPU_MODEL.findall(before.lower())} != {*_GPU_MODEL.findall(after.lower())} and before and after:
        yield Change(kind="hardware", name="GPU", before=before, after=after)
    old, new = set(words_of(before).split()), set(words_of(after).split())
    for word in old ^ new if topic_of(change.name).name in _TOPICS_WITH_OPTIONS else ():
        if topic_of(word).name in _TOPICS_OF_OPTIONS:
            yield Change(kind="setting", name=word, before=str(word in old), after=str(word in new))


def _relevance(change: Change, failure: Failure) -> float:
    category = failure.category
    if change.kind == "version":
        return _version_relevance(change.name, failure)
    if change.kind == "hosts":
        is_new = failure.hosts and failure.hosts <= set((change.after or "").split(", "))
        return _FAULTY_HOST if is_new else _OTHER_HOSTS
    if change.kind == "network":
        return _LIKELIEST_CAUSE if category in (*_BROKEN_BY_NETWORK, "rendezvous") else _ANY_TOPIC
    if change.kind == "hardware":
        return _OTHER_HARDWARE if (category or "slowdown") in (*_BROKEN_BY_GPU_STACK, "gpu_memory") else _BEARS_ON
    return _setting_relevance(change, failure)


def _version_relevance(name: str, failure: Failure) -> float:
    category = failure.category
    # Every PyTorch traceback passes through torch, so its frames show nothing.
    if name in failure.packages - {"torch"}:
        return _LIKELIEST_CAUSE if category in _BROKEN_BY_CODE else _BEARS_ON
    if _NETWORK_STACK.search(name) and category in _BROKEN_BY_NETWORK:
        return _CAUSES
    if category == "environment" and (
        name == "python" or (_GPU_STACK.search(name) and _BINARY.search(failure.message))
    ):
        return _CAUSES
    if _GPU_STACK.search(name) and category in _BROKEN_BY_GPU_STACK:
        return _CAUSES
    return _BEARS_ON if name in PACKAGES else _OTHER_PACKAGE


def _setting_relevance(change: Change, failure: Failure) -> float:
    topic, category = topic_of(change.name), failure.category or "slowdown"
    if topic.name in ("reporting", "derived"):
        return _HARMLESS
    harm = _harm(change, category)
    if topic is OTHER or (harm or 0) < 0:
        return _UNKNOWN
    if category in topic.causes.split() or _TOPIC_OF_PHASE.get(failure.phase) == topic.name:
        relevance = _BEARS_ON if harm == 0 else _CAUSES
    else:
        relevance = _BEARS_ON if category in topic.bears_on.split() else _ANY_TOPIC
    is_elsewhere = bool(_EVALUATION.search(words_of(change.name))) and failure.phase != "evaluation"
    return relevance + _WORLD_SIZE * (change.kind == "world_size") + _OF_EVALUATION * is_elsewhere


def _harm(change: Change, category: Category) -> float | None:
    """Below 0 for a smaller batch before an OOM, or a lower learning rate before a NaN. None: either way may harm."""
    topic, grown = topic_of(change.name), growth(change.name, change.before, change.after)
    if (category, topic.name) in (("host_memory", "offload"), ("host_memory", "ranks"), ("numerics", "learning rate")):
        return grown
    if (category, topic.name) in (
        ("numerics", "precision"),
        ("collective_timeout", "timeout"),
        ("rendezvous", "timeout"),
    ):
        return -grown
    return topic.memory * grown if category in _OUT_OF_MEMORY and topic.memory else None


def _is_named(change: Change, failure: Failure) -> bool:
    """Whether the error's message has the name, or the new value where that is no chance."""
    if change.kind == "hosts" or failure.category in ("scheduler", "peer_lost"):
        return False
    name, value, topic = last_name(change.name), change.after or "", topic_of(change.name)
    terms = []
    if change.kind == "version":
        terms += [re.escape(name).replace(r"\-", "[-_]")] * (name not in ("torch", "cuda", "python", "nccl", "driver"))
    elif "_" in name or " " in name:
        terms.append("[ _-]".join(map(re.escape, words_of(name).split())))
    else:
        terms.append(rf"(?:--|['`]){re.escape(name)}")
    if value.isdecimal():
        # Small numbers are everywhere, so the message must be about a rule that the topic can break.
        is_about_a_rule = _RULE.search(failure.message) and (failure.category or "") in topic.bears_on.split()
        is_telling = int(value[:9]) >= 100 or (int(value[:9]) > 1 and is_about_a_rule)
        terms += [value] * bool(is_telling and topic.name != "derived" and failure.category in _BROKEN_BY_SIZES)
    elif len(value) >= _MIN_TELLING_CHARS and not value.isalpha():
        terms.append(re.escape(value))
    return any(re.search(rf"(?i)(?<![\w/])(?<!\d\.){term}(?!\w|\.\d)", failure.message) for term in terms)
