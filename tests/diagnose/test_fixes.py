import ast
import re
from pathlib import Path

import yaml

import logtriage
from logtriage import bundled
from logtriage.classifier.artifact import HARMLESS, LABELS
from logtriage.signatures.loader import fixes_for, load_fixes

GUESSABLE = set(LABELS) - {HARMLESS}


def keys_in_source():
    for path in Path(logtriage.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                arguments = {"fixes_for": node.args, "AnomalyKind": node.args[3:]}.get(node.func.id, [])
                yield from (each.value for each in arguments if isinstance(each, ast.Constant))


def test_every_key_that_is_used_exists_and_every_key_is_used():
    included = {fix for group in load_fixes().values() for fix in group.fixes if isinstance(fix, str)}
    signatures = (
        each
        for path in bundled.PATTERNS.glob("*.yaml")
        for each in yaml.load(path.read_text(), yaml.CSafeLoader)["signatures"]
    )
    included |= {fix for signature in signatures for fix in signature.get("fixes", []) if isinstance(fix, str)}
    assert {*keys_in_source(), *included, *GUESSABLE} == load_fixes().keys()


def test_no_key_is_defined_twice():
    files = [path.read_text() for path in (bundled.PATTERNS / "fixes").glob("*.yaml")]
    keys = [key for text in files for key in re.findall(r"(?m)^([\w-]+):", text)]
    assert sorted(keys) == sorted({key for text in files for key in yaml.load(text, yaml.CSafeLoader)})


def test_every_category_that_can_be_guessed_has_a_title_and_a_fix():
    assert [each for each in GUESSABLE if not (load_fixes()[each].title and fixes_for(each))] == []


def test_an_entry_includes_others_in_order():
    assert fixes_for("loss-scale") == fixes_for("use-bf16", "smaller-updates", "find-operation")
