"""A ruined loss under any name and after any number of steps, and healthy runs that resemble one."""

import random

import pytest

from logtriage.detect import sampler, skipped_lines
from tests.support import OOM, diagnose, engine, failure, failures, job_of, traceback

LONG = 100_000


def lines(values, form="step {} | loss {:.4f}"):
    return "".join(form.format(step, value) + "\n" for step, value in enumerate(values, 1))


def falling(count):
    noise = random.Random(0)
    return [(2 + 9 / (1 + step / 20)) * noise.uniform(0.98, 1.02) for step in range(count)]


@pytest.mark.parametrize("ending", ["", traceback(OOM, 0)], ids=["cut off", "crashed"])
@pytest.mark.parametrize("bad_steps", [40, 400])
@pytest.mark.parametrize("value", [11, 1e20])
def test_the_end_of_a_long_run_is_read_in_full(value, bad_steps, ending):
    found = failures(lines(falling(LONG) + [value] * bad_steps) + ending)
    (step,) = (incident.step for incident in found if incident.category == "numerics")
    assert LONG < step <= LONG + 1 + bad_steps // 100


@pytest.mark.parametrize("chunk_size", [None, 5000])
def test_the_steps_before_a_crash_are_read_after_many_errors_that_the_run_survived(chunk_size):
    log = lines(falling(LONG) + [11] * 40).splitlines(keepends=True)
    for step in range(LONG - 9000, 10_000, -1500):
        log.insert(step, "OSError: [Errno 5] Input/output error\n")
    after = "".join(f"worker {number} is shutting down\n" for number in range(10_000))
    incidents = job_of("".join(log) + traceback(OOM, 0) + after, chunk_size).diagnose(ended=True).incidents
    assert [incident.step for incident in incidents if incident.category == "numerics"] == [LONG + 1]


def test_a_checkpoint_just_after_a_late_onset_is_not_offered():
    log = lines(falling(LONG) + [11] * 40).splitlines(keepends=True)
    for step in (LONG + 5, LONG - 5):
        log.insert(step, f"Saved checkpoint to /ck/step_{step}\n")
    assert failure("".join(log)).resume_from.step == LONG - 5


def test_the_end_is_the_same_however_it_arrives():
    log = lines(falling(20_000) + [11] * 40).encode()
    job = engine().job("test")
    for start in range(0, len(log), 997):
        job.feed("run.log", log[start : start + 997])
        if start > len(log) - 5000:
            job.diagnose()
            job = engine().restore(job.save())
    assert job.diagnose(ended=True).incidents == [failure(log)]


def test_few_lines_of_a_long_noisy_run_are_parsed(monkeypatch):
    parsed, read_metrics, noise = [], skipped_lines.read_metrics, random.Random(1)
    monkeypatch.setattr(skipped_lines, "read_metrics", lambda text: parsed.append(text) or read_metrics(text))
    assert not failures(lines(noise.lognormvariate(0, 1) for _ in range(3 * LONG)))
    assert sampler.DENSE_SAMPLES < len(parsed) < 3 * LONG // 20


@pytest.mark.parametrize(
    "name", ["train_mse_step", "train/nll", "ppl", "train_perplexity", "mse", "train_bce", "cross_entropy", "loss_G"]
)
@pytest.mark.parametrize("count", [30, 20_000])
def test_nan_is_found_under_any_name(name, count):
    incident = failure(lines(falling(count) + [float("nan")] * 10, "step {} | " + name + "={:.4f}"))
    assert (incident.category, incident.step) == ("numerics", count + 1)


@pytest.mark.parametrize(
    "losses",
    [
        falling(50) + [900.0 * step for step in range(1, 20)],
        falling(300) + [2.5 + 0.05 * step for step in range(200)],
        [2 + 0.1 * step for step in range(200)],
    ],
    ids=["steep", "slow", "from the start"],
)
def test_a_steady_climb_is_a_divergence(losses):
    assert failure(lines(losses)).title == "Loss diverged"


def test_epochs_that_all_end_in_nan_are_a_failure_if_validation_does_too():
    epoch = "loss: 1.2\nloss: nan\nloss: 1.1\nloss: 0.9\nloss: 1.0\nTrain loss: nan\nVal loss: {}\n"
    assert failure(epoch.format("nan") * 3).category == "numerics"
    assert not failures(epoch.format("1.3") * 3)


def scaled(scales, losses):
    return "".join(f"step {n} loss {losses[n]:.3f} loss_scale {scale}\n" for n, scale in enumerate(scales))


def test_a_loss_scale_that_falls_silently_to_its_floor():
    scales = [4096] * 20 + [512, 64, 8] + [1] * 30
    assert failure(scaled(scales, [2.5] * 99)).title == "fp16 loss scale collapsed"
    assert [each.severity for each in diagnose(scaled(scales, falling(99)))] == ["warning"]
    assert not diagnose(scaled([1] * 50, [2.5] * 99))
    assert not diagnose(scaled([128, 32, 4] + [1, 0.5] * 20, [2.5] * 99))


HEALTHY = {
    "a running total": lines(2.0 * (step % 400 + 1) for step in range(1000)),
    "a discriminator that loses ground": lines([0.1] * 100 + [1.3] * 60, "step {} | d_loss {:.4f} | g_loss 0.7"),
    "a value loss that grows with the return": lines([1] * 50 + [40] * 50, "step {} | value_loss {:.4f}"),
    "a Q-learning loss": lines((0.01 * step for step in range(100, 900)), "step {} | loss {:.4f} | epsilon 0.1"),
    "a long running total": lines(2.0 * step for step in range(1, 12_000)),
    "a curriculum that names its stage": lines(falling(200), "step {} | stage 1 | loss {:.4f}")
    + "".join(f"step {step} | stage 2 | loss 9.5\n" for step in range(201, 230)),
    "a curriculum that does not": lines(falling(200) + [11 * 0.99**step for step in range(30)]),
    "a learning-rate finder": "".join(
        f"step {n} | lr {1e-7 * 1.2**n:.2e} | loss {3 - n / 50 if n < 75 else 1.5 * 1.6 ** (n - 75):.4f}\n"
        for n in range(95)
    ),
}


@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_run_is_no_failure(name):
    assert job_of(HEALTHY[name]).diagnose(ended=True).summary.verdict != "failed"


@pytest.mark.parametrize("seed", range(8))
def test_a_diffusion_loss_that_depends_on_the_sampled_noise_is_healthy(seed):
    noise = random.Random(seed)
    assert not diagnose(lines(0.002 + 0.5 * noise.random() ** 3 for _ in range(202)))


def test_a_warm_up_does_not_excuse_a_divergence():
    losses = falling(400) + [5000] * 20
    log = "".join(f"step {n} | lr {n * 1e-4:.2e} | loss {loss:.4f}\n" for n, loss in enumerate(losses, 1))
    assert failure(log).step == 401
