import subprocess
import sys

import pytest

from logtriage.classifier import Classifier, closest
from logtriage.classifier.artifact import read_model
from logtriage.classifier.inference import SHIPPED_MODEL
from logtriage.training.examples import BUILT_IN, digest, read_examples

classifier = Classifier.load()


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("RuntimeError: the HBM pool on this GPU is exhausted, cannot allocate 3 GiB", "gpu_memory"),
        ("OSError: scratch volume is over its inode quota", "storage"),
        ("ValueError: the checkpoint shard is truncated and fails its checksum", "checkpoint_corrupt"),
        ("E fabric.cc:88] RDMA queue pair on mlx5_2 went into the error state", "network"),
    ],
)
def test_a_failure_in_new_words_gets_its_category(text, category):
    guess = classifier.guess(text)
    assert guess.category == category
    assert guess.words
    assert all(word.lower() in text.lower() for word in guess.words)


@pytest.mark.parametrize("text", ["", "12 34", "RuntimeError: zorblax quux", "\ud83d"])
def test_text_that_says_nothing_is_unknown(text):
    assert classifier.guess(text).category == "unknown"


def test_a_harmless_warning_is_not_given_a_category():
    guess = classifier.guess("WARNING: the optional fused kernels are not installed, falling back to the default")
    assert (guess.category, guess.harmless > 0.5) == ("unknown", True)


def test_the_closest_signatures_come_best_first_and_only_if_alike():
    samples = {"quota": "Disk quota exceeded", "full": "disk is full", "oom": "CUDA out of memory"}
    assert closest("OSError: the disk quota was exceeded", samples, 3) == ["quota", "full"]
    assert closest("OSError: the disk quota was exceeded", samples, 1) == ["quota"]
    assert closest("nothing alike", samples, 3) == []


def test_guessing_imports_neither_scikit_learn_nor_numpy():
    script = (
        "import sys; from logtriage.classifier import Classifier; Classifier.load().guess('OSError: disk full');"
        "print(sorted({'numpy', 'scipy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_the_shipped_model_is_small_and_was_trained_on_the_shipped_examples():
    assert SHIPPED_MODEL.stat().st_size <= 1_100_000
    assert read_model(SHIPPED_MODEL).examples_digest == digest(read_examples(BUILT_IN)), "run `logtriage model train`"


@pytest.mark.parametrize(
    ("reason", "category"),
    [
        ("Disk quota exceeded", "storage"),
        ("an illegal memory access was encountered", "cuda_kernel"),
        ("uncorrectable ECC error encountered", "gpu_hardware"),
        ("no kernel image is available for execution on the device", "environment"),
    ],
)
def test_the_reason_decides_whatever_wording_reports_it(reason, category):
    assert classifier.guess(f"F tide.cc:7] Check failed: launching the stage: {reason}").category == category
