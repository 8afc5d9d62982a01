"""Lines that differ only in their digits share cached work, unless the digits matter."""

import pytest

from logtriage.engine import Engine
from logtriage.shapes import treats_digits_alike
from tests.support import OOM, engine, failure, failures, prefixed, traceback

# After these a stream's prefix is settled, and lines that say nothing are skipped.
START = prefixed("[rank0]: ", "ready\n" * 20)
SITE_FILE = r"""
format: 2
category: storage
signatures:
  - {id: blobfs-lost, title: BlobFS lost, triggers: [blobfs status], patterns: ['blobfs status 5\d\d on (?P<path>\S+)']}
  - {id: blobfs-full, title: BlobFS full, triggers: [blobfs quota], patterns: ['blobfs quota hit on (?P<path>\S+)'],
     unless: ['attempt [12] '], hypothesis: ['{{path}} is full.']}
"""


@pytest.mark.parametrize("pattern", [r"step \d{1,6}", r"id [0-9a-f]+", r"(?P<size>\d+\.\d+) GiB", r"\w{3,}"])
def test_a_pattern_that_names_no_digit_treats_them_alike(pattern):
    assert treats_digits_alike(pattern)


@pytest.mark.parametrize(
    "pattern", ["code 137", "[1-9]", "ranks 0-9", r"\x31", r"(?P<n>\d) of (?P=n)", r"(\d)\1", r"\{1\}"]
)
def test_a_pattern_that_names_or_compares_a_digit_does_not(pattern):
    assert not treats_digits_alike(pattern)


@pytest.mark.parametrize(
    ("harmless", "harmful", "signature"),
    [
        ("blobfs status 200 on /a", "blobfs status 503 on /a", "blobfs-lost"),
        ("attempt 1 blobfs quota hit on /a", "attempt 3 blobfs quota hit on /a", "blobfs-full"),
    ],
)
def test_a_failure_is_found_after_harmless_lines_of_its_shape(tmp_path, harmless, harmful, signature):
    (tmp_path / "site.yaml").write_text(SITE_FILE)
    job = Engine.load([tmp_path]).job("test")
    job.feed("run.log", (START + f"{harmless}\n" * 50).encode())
    assert job.diagnose(ended=True).incidents == []
    job.feed("run.log", f"{harmful}\n".encode())
    assert [incident.signature for incident in job.diagnose(ended=True).incidents] == [signature]


def test_values_come_from_the_line_and_not_from_an_earlier_one_of_its_shape():
    for name in ("ops_v12", "ops_v34"):
        assert name in failure(traceback(f"ModuleNotFoundError: No module named '{name}'", 0)).hypothesis


def test_a_metric_named_like_an_exception_is_not_matched_against_messages(monkeypatch):
    catalogue, matched = engine().catalogue, []
    match = catalogue.match
    monkeypatch.setattr(catalogue, "match", lambda text, candidates: matched.append(text) or match(text, candidates))
    log = START + "".join(f"step {step} loss: 2.{step} class_error: 1.{step}\n" for step in range(1, 200))
    assert failures(log) == []
    assert not any("step 100 " in text for text in matched)
    assert failure(log + traceback(OOM, 0)).category == "gpu_memory"
