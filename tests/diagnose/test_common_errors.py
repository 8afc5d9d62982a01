"""Errors that many people meet get their usual cure first, also when the log has only the error's line."""

from pathlib import Path

import pytest
import yaml

from tests.diagnose.test_version_skew import advice, raised
from tests.support import failure

CASES = yaml.safe_load(Path(__file__).with_name("common_errors.yaml").read_text())


@pytest.mark.parametrize("case", CASES, ids=[case["first_fix"] for case in CASES])
def test_the_first_fix_is_the_usual_cure(case):
    log = raised(case["error"], *case["frames"].split()) if "frames" in case else case["error"] + "\n"
    first = advice(failure(log), 1)
    assert case["first_fix"] in first
    if "not_first" in case:
        assert case["not_first"] not in first
