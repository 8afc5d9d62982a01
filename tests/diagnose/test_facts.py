import pytest
import yaml

from logtriage.diagnose.fixes import fill
from logtriage.engine import Engine
from logtriage.errors import LogtriageError
from logtriage.signatures.conditions import holds
from logtriage.signatures.loader import fixes_of
from logtriage.signatures.matching import Catalogue
from logtriage.signatures.schema import Signature
from tests.support import steps

SITE = """
format: 2
category: storage
signatures:
  - id: cache-lost
    title: Cache lost
    triggers: [cache lost]
    patterns: [cache lost]
    fixes:
      - {summary: 'FIX', %s}
"""
FAILURE = """Traceback (most recent call last):
  File "/app/train.py", line 9, in <module>
  File "/venv/lib/python3.11/site-packages/transformers/trainer.py", line 40, in evaluation_loop
  File "/venv/lib/python3.11/site-packages/torch/nn/modules/module.py", line 7, in _call_impl
RuntimeError: cache lost on shard 4
"""


def incident(fix, log="", chunk_size=1 << 30):
    (record,) = yaml.safe_load(SITE % fix)["signatures"]
    engine = Engine(Catalogue([Signature(category="storage", **record)]))
    job, content = engine.job("test"), (log + "\n" + FAILURE).encode()
    for start in range(0, len(content), chunk_size):
        job.feed("run.log", content[start : start + chunk_size])
    return engine.restore(job.save()).diagnose(ended=True).incidents[0]


@pytest.mark.parametrize(
    ("line", "condition"),
    [
        ("PyTorch version: 1.13.1+cu117", "torch<2.1"),
        ("node1:88:88 [0] NCCL INFO NCCL version 2.22.3+cuda12.4", "nccl>=2.21"),
        ("INFO 03-02 [core.py:71] Initializing a V1 LLM engine (v0.11.0) with config: tp=2", "vllm=0.11.0"),
        ("  micro_batch_size ................................ 4", "micro_batch=4"),
        ("  Instantaneous batch size per device = 16", "micro_batch=16"),
        ("+ torchrun --nnodes 2 train.py --gradient_checkpointing --bf16 true", "recompute"),
        ("+ torchrun --nnodes 2 train.py --gradient_checkpointing --bf16 true", "precision=bf16"),
        ("+ python3 -m app actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu=8", "micro_batch=8"),
        ("+ export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True", "allocator~expandable_segments:True"),
        ("node1:88:88 [0] NCCL INFO NCCL_P2P_DISABLE set by environment to 1.", "NCCL_P2P_DISABLE"),
        ("+ python3 -m app actor.param_offload=True\n{'critic': {'param_offload': False}}", "param_offload"),
        ("RCCL version 2.18.3+hip6.0", "accelerator=amd"),
        ("GPU 0: NVIDIA H100 80GB HBM3", "gpu_model=h100"),
        ("", "phase=evaluation"),
        ("", "packages=transformers"),
        ("", "framework=huggingface"),
        ("", "frames~trainer.py:evaluation_loop$"),
        ("", "text~shard [0-9]"),
    ],
)
def test_a_fix_can_depend_on_what_the_log_shows(line, condition):
    assert incident(f"only_if: ['{condition}']", line).fixes
    assert not incident(f"unless: ['{condition}']", line).fixes


@pytest.mark.parametrize(
    "log",
    [
        "",
        "If memory is short, try gradient_checkpointing=True",
        "    model = build(gradient_checkpointing=True)",
        "gradient_checkpointing=False,",
        "actor.gradient_checkpointing=True\ncritic.gradient_checkpointing=False",
    ],
)
def test_advice_source_code_and_disagreement_do_not_switch_a_setting_on(log):
    assert incident("unless: [recompute]", log).fixes


@pytest.mark.parametrize("chunk_size", [37, 1 << 30])
def test_the_report_shows_the_facts_that_matter_wherever_chunks_end(chunk_size):
    log = "torch==2.4.0\nwandb==0.17.0\nper_device_eval_batch_size=8,\nlearning_rate=0.001,\n" + steps(1, 5)
    found = incident("snippet: '--batch {{eval_batch / 2}}'", log, chunk_size)
    assert (found.facts, found.fixes[0].snippet) == ({"torch": "2.4.0", "eval_batch": "8"}, "--batch 4")


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        ("{{batch * steps / 4}}", "4"),
        ("{{share - 0.2}}", "0.7"),
        ("{{batch / 16}}", None),
        ("{{batch / 16 or 1}}", "1"),
        ("{{batch / 0}}", None),
        ("{{name * 2}}", None),
        ("{{missing or PORT}}", "PORT"),
    ],
)
def test_sums(template, filled):
    assert fill(template, {"batch": "8", "steps": "2", "share": "0.9", "name": "x"}) == filled


def test_a_list_differs_from_a_value_only_if_no_item_equals_it():
    facts = {"framework": "verl, ray"}
    assert [holds(each, facts) for each in ("framework=ray", "framework!=ray", "framework!=jax")] == [True, False, True]


def test_a_bad_pattern_in_a_condition_is_reported(tmp_path):
    (tmp_path / "site.yaml").write_text(SITE % "only_if: ['text~(']")
    with pytest.raises(LogtriageError, match=r"fixes\.0\.only_if\.0: not a valid pattern"):
        Engine.load([tmp_path])


def test_a_signature_includes_shared_fixes_by_key(tmp_path):
    path = tmp_path / "site.yaml"
    path.write_text(SITE.replace("{summary: 'FIX', %s}", "keep-errors"))
    assert "--tee" in fixes_of(Engine.load([tmp_path]).catalogue.get("cache-lost"))[0].snippet
    path.write_text(SITE.replace("{summary: 'FIX', %s}", "keep-erors"))
    with pytest.raises(LogtriageError, match="no shared fixes are called 'keep-erors'"):
        Engine.load([tmp_path])
