"""NaN, Inf and fp16 overflow: whether they stay, where they began, and on which rank."""

from collections.abc import Sequence
from dataclasses import dataclass

from logtriage.detect.metrics import MetricHistory
from logtriage.detect.metrics.data_point import DataPoint, Position
from logtriage.detect.metrics.history import TINY_LOSS_SCALE
from logtriage.detect.metrics.streak import Streak
from logtriage.diagnose.anomalies.anomaly import Anomaly, AnomalyKind, logged_steps, number, where

NON_FINITE = AnomalyKind("non-finite", "numerics", "Loss is NaN or Inf", "non-finite")
FROM_THE_START = AnomalyKind("non-finite", "numerics", "Loss is NaN or Inf", "non-finite-from-start")
AFTER_A_CLIMB = AnomalyKind("non-finite", "numerics", "Loss is NaN or Inf", "divergence")
AFTER_GRADIENTS = AnomalyKind("non-finite", "numerics", "Loss is NaN or Inf", "non-finite-gradients")
GRADIENTS = AnomalyKind("non-finite", "numerics", "Gradients are NaN or Inf", "non-finite-gradients")
TRANSIENT = AnomalyKind("non-finite", "numerics", "NaN or Inf on some steps", "transient-nan")
EVALUATION = AnomalyKind("non-finite-eval", "numerics", "Validation loss is NaN or Inf", "evaluation-nan")
SCALE = AnomalyKind("loss-scale-collapse", "numerics", "fp16 loss scale collapsed", "loss-scale")

CERTAIN_STEPS = 5
# A loss scaler that starts at 2^32, with hysteresis, may skip about this many steps before it settles.
SETTLING_STEPS = 40
STILL_LEARNING = 0.7
FALLS_A_LITTLE = 0.95
MAX_CULPRITS = 8


@dataclass(frozen=True, slots=True)
class OngoingStreak:
    """A streak that lasts to the end of the job's logs."""

    history: MetricHistory
    streak: Streak
    onset: DataPoint
    latest: DataPoint
    steps: int  # In a row, up to the end.

    @property
    def is_unprecedented(self) -> bool:
        """A run that has recovered from this before may just have stopped on another such step."""
        return self.steps > 2 * self.streak.longest_run


def non_finite_values(histories: Sequence[MetricHistory], *, ended: bool) -> Anomaly | None:
    """A NaN loss, NaN gradients and a falling loss scale are one problem, told by its clearest symptom."""
    found = [
        anomaly
        for rule in (_loss, _loss_term, _loss_scale, _gradients, _scale_at_floor, _evaluation, _transient)
        if (anomaly := rule(histories, ended))
    ]
    return next((anomaly for anomaly in found if anomaly.is_fatal), found[0] if found else None)


def lasting(histories: Sequence[MetricHistory], name: str) -> OngoingStreak | None:
    """The earliest unhealed streak. A stream of which only the bad lines were read cannot show its own recovery."""
    followed = [history for history in histories if history.healthy_lines]
    candidates: list[tuple[bool, Position, OngoingStreak]] = []
    for history in histories:
        streak = history.streaks.get(name)
        if not (streak and streak.onset and streak.latest and streak.ongoing):
            continue
        partial = bool(followed) and not history.healthy_lines
        if partial and any(_recovered(other, name, streak.latest) for other in followed):
            continue
        ongoing = OngoingStreak(history, streak, streak.onset, streak.latest, 1 if partial else streak.run)
        candidates.append((partial, streak.onset.at, ongoing))
    return min(candidates, key=lambda entry: entry[:2])[2] if candidates else None


def stuck_at_zero(histories: Sequence[MetricHistory]) -> OngoingStreak | None:
    """A zero loss, unless another pipeline stage or another line goes on reporting a real one."""
    zero = lasting(histories, "zero_loss")
    if zero is None:
        return None
    for history in histories:
        real = history.series.get("loss")
        if real and (
            real.latest.line > zero.onset.line if history is zero.history else real.latest.at >= zero.latest.at
        ):
            return None
    return zero


def _recovered(history: MetricHistory, name: str, bad: DataPoint) -> bool:
    own = history.streaks.get(name)
    reference = history.streaks.get(name if name in ("grad_norm", "eval_loss") else "loss")
    good = reference.last_good if reference else None
    if good is None or (own and own.ongoing):
        return False
    later = good.time is not None and bad.time is not None and good.time > bad.time and history.runs > 1
    return later or good.at > bad.at or bad.step is None


def _loss(histories: Sequence[MetricHistory], ended: bool) -> Anomaly | None:
    ongoing = lasting(histories, "loss")
    if ongoing is None:
        return None
    streak = ongoing.streak
    # One bad batch spoils an epoch's mean, but not the validation loss as well.
    validation = lasting(histories, "eval_loss") if ended and streak.recovered == 0 else None
    is_fatal = validation is not None or (ongoing.is_unprecedented and (ended or ongoing.steps >= CERTAIN_STEPS))
    if not is_fatal and streak.longest_run:
        return None
    culprits, onset = _first_ranks(histories, "loss", ongoing)
    gradients = lasting(histories, "grad_norm")
    began = onset
    sentences = [f"The loss became {number(onset.value)} {where(onset)}{_and_stayed(ongoing)}."]
    if gradients and gradients.onset.at < onset.at and gradients.steps > 1:
        began = gradients.onset
        culprits, _ = _first_ranks(histories, "grad_norm", gradients)
        sentences.append(f"The gradient norm went first, {where(began)}, so look at the backward pass.")
    climb = ongoing.history.series["loss"].current if "loss" in ongoing.history.series else None
    has_climbed = climb is not None and climb.worst.value > (2 if climb.level_points > 4 else 10) * abs(climb.level)
    if climb and has_climbed:
        sentences.append(
            f"It had climbed from {number(climb.level)} to {number(climb.worst.value)}, starting "
            f"{where(climb.onset)}: the run diverged first."
        )
    elif streak.before:
        sentences.append(f"Its last finite value was {number(streak.before.value)}, {where(streak.before)}.")
    else:
        sentences.append("The log shows no finite loss before it.")
    kind = _kind_of(ongoing, has_climbed=has_climbed, gradients_first=began is not onset)
    if validation:
        sentences.append(f"The validation loss has not been finite since line {validation.onset.line}.")
        # One that was always NaN beside a healthy training loss has a cause of its own.
        is_earlier = validation.onset.source == began.source and validation.onset.line < began.line
        began = validation.onset if is_earlier and (validation.streak.before or streak.longest_run) else began
    points = [onset, began, streak.before, climb.worst if climb else streak.second, ongoing.latest, streak.second]
    confidence = 0.95 if ongoing.steps >= 3 else 0.8 if ongoing.steps == 2 or gradients else 0.7
    return Anomaly(kind, began, " ".join(sentences), points, confidence, is_fatal, ranks=culprits)


def _loss_term(histories: Sequence[MetricHistory], ended: bool) -> Anomaly | None:
    """A term that stays NaN, with no finite total since to show that the loss leaves it out."""
    ongoing = lasting(histories, "loss_part")
    if ongoing is None or ongoing.steps < 3 or not ongoing.is_unprecedented or lasting(histories, "loss"):
        return None
    onset = ongoing.onset
    if any(each.series["loss"].latest.at >= onset.at for each in histories if "loss" in each.series):
        return None
    hypothesis = (
        f"The term `{onset.key}` became {number(onset.value)} {where(onset)}{_and_stayed(ongoing)}. "
        "The log shows no finite loss after it."
    )
    return Anomaly(NON_FINITE, onset, hypothesis, [onset, ongoing.streak.second, ongoing.latest], 0.8, is_fatal=ended)


def _kind_of(loss: OngoingStreak, *, has_climbed: bool, gradients_first: bool) -> AnomalyKind:
    """The learning rate explains a loss that climbed first, but not one that was NaN before any update."""
    if loss.streak.before is None and loss.onset.step in (0, 1):
        return FROM_THE_START
    return AFTER_A_CLIMB if has_climbed else AFTER_GRADIENTS if gradients_first else NON_FINITE


def _and_stayed(ongoing: OngoingStreak) -> str:
    if ongoing.latest.line == ongoing.onset.line:
        return ", the last that the log shows"
    return f" and was still {number(ongoing.latest.value)} {where(ongoing.latest)}"


def _first_ranks(histories: Sequence[MetricHistory], name: str, ongoing: OngoingStreak) -> tuple[list[int], DataPoint]:
    """The ranks that were bad at a step at which others were fine, if they are few, and the first bad line."""
    streaks = [history.streaks[name] for history in histories if name in history.streaks]
    # An onset before the followed stream's last good step belongs to an earlier streak.
    since = min(ongoing.streak.before.at, ongoing.onset.at) if ongoing.streak.before else ongoing.onset.at
    onsets = [streak.onset for streak in streaks if streak.onset and streak.ongoing and streak.onset.at >= since]
    onset = min(onsets, key=lambda point: point.at)
    first = [streak for streak in streaks if streak.onset and streak.onset.at == onset.at]
    bad = {rank for streak in first for rank in streak.first_ranks}
    fine = {rank for streak in streaks for rank in streak.ranks_healthy_at(onset.at)} - bad
    # A bar shows each step twice, first with the values of the step before.
    provable = onset.counted and "%|" not in onset.text and all(streak.first_ranks for streak in first)
    few = len(bad) <= MAX_CULPRITS and (len(bad) == 1 or 2 * len(bad) <= len(fine))
    if not (provable and fine and few):
        return [], ongoing.onset if ongoing.onset.at == onset.at else onset
    return sorted(bad), onset


def _gradients(histories: Sequence[MetricHistory], ended: bool) -> Anomaly | None:
    ongoing = lasting(histories, "grad_norm")
    if ongoing is None:
        return None
    history, streak = ongoing.history, ongoing.streak
    culprits, onset = _first_ranks(histories, "grad_norm", ongoing)
    hypothesis = f"The gradient norm became {number(onset.value)} {where(onset)}{_and_stayed(ongoing)}."
    zero = stuck_at_zero(histories)
    if zero and (ongoing.steps > 1 or "loss" in history.series) and not (history.is_rl and ongoing.steps < 3):
        is_fatal, confidence = ended or ongoing.steps >= CERTAIN_STEPS, 0.9
        hypothesis += f" The loss reads 0 {where(zero.onset)} and after, which is how a filtered NaN is logged."
    else:
        span = (ongoing.latest.step or 0) - (onset.step or 0)
        # With room left to lower the loss scale, or at the very start, skipped steps are the scaler at work.
        at_start = streak.before is None and (onset.step or 0) <= SETTLING_STEPS
        scaling = history.last.get("loss_scale", 0) > 1
        certain = ongoing.steps >= CERTAIN_STEPS and max(span, ongoing.steps) >= SETTLING_STEPS
        likely = ongoing.steps >= (10 if at_start else 3) and not scaling
        if not (ongoing.is_unprecedented and (certain or likely)):
            return None
        learning = _still_learning(history, onset)
        is_fatal, confidence = not learning and (certain or ended), 0.85 if certain else 0.7
        hypothesis += (
            " The loss still falls, so the logged norm may be an average that one overflow spoiled."
            if learning
            else " Such steps are skipped or clipped to nothing, so the model is not learning."
        )
    points = [onset, zero.onset if zero else None, streak.second, ongoing.latest, streak.before]
    return Anomaly(GRADIENTS, onset, hypothesis, points, confidence, is_fatal, ranks=culprits)


def _still_learning(history: MetricHistory, onset: DataPoint, share: float = STILL_LEARNING) -> bool:
    losses = [loss for step, loss in history.loss_points() if step >= (onset.step or 0)]
    series = history.series.get("loss")
    return series is not None and len(losses) > 2 and 0 < max(series.recent[-2:]) < share * losses[0]


def _loss_scale(histories: Sequence[MetricHistory], ended: bool) -> Anomaly | None:
    ongoing = lasting(histories, "overflow")
    if ongoing is None or not ongoing.latest.value <= 1:
        return None
    streak, first, scale = ongoing.streak, ongoing.onset.value, ongoing.latest.value
    stuck = ongoing.history.last.get("attempted_scale") == scale or (first == scale and ongoing.steps >= 3)
    # fairseq trains well at scales somewhat below 1, so being there is not enough.
    collapsed = stuck or scale < TINY_LOSS_SCALE or (streak.bad >= 6 and first >= 32 * scale)
    if not collapsed and ongoing.steps < 3:
        return None
    certain = scale < TINY_LOSS_SCALE or (collapsed and ongoing.steps >= 2 * CERTAIN_STEPS)
    fall = f"fell from {number(first)} to" if scale < first < float("inf") else "is down to"
    hypothesis = (
        f"The gradients overflowed on {logged_steps(streak.bad)}, starting {where(ongoing.onset)}, and the loss "
        f"scale {fall} {number(scale)}. Each such step is skipped. At this scale the overflow comes from the model's "
        "own values, not from scaling."
    )
    points = [ongoing.latest, ongoing.onset, streak.second, streak.before]
    is_fatal = certain or (ended and collapsed)
    return Anomaly(SCALE, ongoing.onset, hypothesis, points, 0.9 if collapsed else 0.6, is_fatal)


def _scale_at_floor(histories: Sequence[MetricHistory], ended: bool) -> Anomaly | None:
    ongoing = lasting(histories, "scale_floor")
    if ongoing is None or ongoing.steps < CERTAIN_STEPS:
        return None
    history, onset = ongoing.history, ongoing.onset
    learning = _still_learning(history, onset, FALLS_A_LITTLE)
    hypothesis = (
        f"The loss scale fell from {number(history.last['peak_scale'])} to {number(onset.value)} {where(onset)}, and "
        f"has not risen in {logged_steps(ongoing.steps)}. It falls when the gradients overflow, and each such step is "
        f"skipped. {'The loss still falls, so some steps succeed.' if learning else 'The loss no longer falls.'}"
    )
    return Anomaly(SCALE, onset, hypothesis, [onset, ongoing.latest], 0.7, is_fatal=ended and not learning)


def _evaluation(histories: Sequence[MetricHistory], ended: bool) -> Anomaly | None:
    ongoing = lasting(histories, "eval_loss")
    if ongoing is None:
        return None
    trains = any("loss" in history.series for history in histories)
    hypothesis = f"The validation loss became {number(ongoing.onset.value)} {where(ongoing.onset)}."
    if trains:
        hypothesis += " The training loss is finite, which points to the validation data or its precision."
    points = [ongoing.onset, ongoing.latest, ongoing.streak.before]
    return Anomaly(EVALUATION, ongoing.onset, hypothesis, points, 0.6, is_fatal=ended and not trains)


def _transient(histories: Sequence[MetricHistory], ended: bool) -> Anomaly | None:
    """NaN that the run survived, or in a term that the total leaves out. Placeholders at the start do not count."""
    for name in ("loss", "loss_part"):
        for history in histories:
            streak = history.streaks.get(name)
            if streak and streak.onset and (streak.before or streak.longest_run or streak.ongoing):
                points = [streak.onset, streak.latest, streak.before]
                hypothesis = _describe_transient(streak, streak.onset, is_term=name == "loss_part")
                return Anomaly(TRANSIENT, streak.onset, hypothesis, points, 0.6)
    return None


def _describe_transient(streak: Streak, onset: DataPoint, *, is_term: bool) -> str:
    # All terms share one streak, so the first need not be the one of the later steps.
    known = [point for point in (onset, streak.second, streak.latest) if point]
    terms = list(dict.fromkeys(f"`{point.key}`" for point in known))
    values = " or ".join(dict.fromkeys(number(point.value) for point in known))
    what = "The loss" if not is_term else f"The term {terms[0]}" if len(terms) == 1 else f"A term ({', '.join(terms)})"
    text = (
        f"{what} was {values} on {logged_steps(streak.bad)}, starting {where(onset)}, "
        "but training went on with a finite loss."
    )
    if is_term and streak.ongoing and streak.run >= CERTAIN_STEPS:
        return f"{text} It has not recovered, so the total leaves it out."
    again = " It has happened before in this run." if streak.longest_run else ""
    return f"{text} A batch with no labels does that.{again}"
