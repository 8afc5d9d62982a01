"""Lists what differs between two runs: software, machines, settings, speed and memory."""

from collections.abc import Iterator
from typing import NamedTuple

from logtriage.baseline.messages import changed_messages, new_warnings
from logtriage.baseline.noise import is_volatile
from logtriage.baseline.run_profile import RunProfile
from logtriage.baseline.settings import changed_settings
from logtriage.baseline.values import Difference, some
from logtriage.engine import Diagnosis
from logtriage.incident import Change

# A smaller change in speed or memory is within the usual noise.
MIN_RATIO = 1.15
# A log with this many versions lists all that is installed.
_PACKAGES_IN_A_LIST = 30
# Only some lines show these, so it means nothing if a log has none.
_NOT_FROM_PIP = ("cuda", "cuda-driver", "cudnn", "driver", "libfabric", "nccl", "python", "rccl", "rocm")
_STEP_TIMES = ("step_seconds", "clock_seconds", "bar_seconds")


class Run(NamedTuple):
    """One side of a comparison."""

    profile: RunProfile
    diagnosis: Diagnosis


def differences(good: Run, bad: Run, error: str) -> list[Difference]:
    """`error` is the message of the bad run's failure."""
    before, after = good.profile, bad.profile
    machines = list(_machines(good, bad))
    has_world_size = any(each.kind == "world_size" for each in machines)
    settings = (
        each
        for each in changed_settings(before, after, error)
        if not (has_world_size and each.change.name.lower().endswith("world_size"))
    )
    others = [*_environment(before, after), *machines, *_measurements(before, after), *new_warnings(before, after)]
    return [*settings, *changed_messages(before, after), *map(Difference, others)]


def slowdown(good: RunProfile, bad: RunProfile) -> float:
    """How many times slower the bad run is. Throughput counts first, since steps may differ in size."""
    before, after = good.measured.speeds(), bad.measured.speeds()
    if "throughput" in before and "throughput" in after:
        return before["throughput"] / after["throughput"]
    return next((after[name] / before[name] for name in _STEP_TIMES if before.get(name) and after.get(name)), 1.0)


def _environment(good: RunProfile, bad: RunProfile) -> Iterator[Change]:
    have_lists = all(sum(kind == "version" for kind, _ in each.shown) >= _PACKAGES_IN_A_LIST for each in (good, bad))
    for key in good.shown | bad.shown:
        kind, name = key
        before, after = (set(each.shown[key].values) if key in each.shown else set() for each in (good, bad))
        if kind == "version":
            before, after = _without_matches(before, after), _without_matches(after, before)
            is_one_sided = (key in good.shown) != (key in bad.shown)
            has_changed = bool(before and after) or (have_lists and is_one_sided and name not in _NOT_FROM_PIP)
        else:
            has_changed = kind in ("network", "hardware") and bool(before and after) and before != after
        if has_changed:
            yield Change(kind=kind, name=name, before=some(before), after=some(after))


def _without_matches(versions: set[str], others: set[str]) -> set[str]:
    """`2.4` says no more than `2.4.1+cu121`, and agrees with it."""

    def shortens(short: str, full: str) -> bool:
        return full.startswith((f"{short}.", f"{short}+"))

    fullest = {each for each in versions if not any(shortens(each, other) for other in versions)}
    others = {each for each in others if not any(shortens(each, other) for other in others)}
    return {each for each in fullest - others if not any(shortens(each, o) or shortens(o, each) for o in others)}


def _machines(good: Run, bad: Run) -> Iterator[Change]:
    before, after = good.diagnosis.summary, bad.diagnosis.summary
    if before.ranks and after.ranks and before.ranks != after.ranks:
        # Where no world size is stated, the count is of the ranks that printed, and a failure makes more of them print.
        is_stated = (good if before.ranks < after.ranks else bad).diagnosis.contexts[-1].topology.world_size
        if is_stated or "failed" not in (before.verdict, after.verdict):
            yield Change(kind="world_size", name="world size", before=str(before.ranks), after=str(after.ranks))
    gone, added = set(before.hosts) - set(after.hosts), set(after.hosts) - set(before.hosts)
    # An error may give the address of a host that both runs know by name.
    if before.hosts and added and (gone or not all(map(is_volatile, added))):
        yield Change(kind="hosts", name="hosts", before=some(gone), after=some(added))


def _measurements(good: RunProfile, bad: RunProfile) -> Iterator[Change]:
    before, after = good.measured.speeds(), bad.measured.speeds()
    step = next((name for name in _STEP_TIMES if before.get(name) and after.get(name)), "")
    for kind, name, form, old, new in (
        ("speed", "step time", "{:.3g} s", before.get(step), after.get(step)),
        ("speed", "throughput", "{:,.1f}", before.get("throughput"), after.get("throughput")),
        ("memory", "peak memory", "{:.3g} GiB", good.measured.peak_gib, bad.measured.peak_gib),
    ):
        if old and new and max(old, new) >= MIN_RATIO * min(old, new):
            yield Change(kind=kind, name=name, before=form.format(old), after=form.format(new))
