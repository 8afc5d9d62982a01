"""Which change comes first, and when it is offered as the explanation."""

import json

import pytest

from tests.support import OOM, steps, traceback


def names(report):
    return [change["name"] for change in report["changes"]]


def is_explained(report):
    incident = report["incidents"][0]
    assert ("good run" in incident["hypothesis"]) == ("good run" in incident["fixes"][0]["summary"])
    return "good run" in incident["hypothesis"]


def timed(seconds):
    return "".join(f"step {step} | loss 2.5{step} | step time {seconds} s\n" for step in range(1, 9))


@pytest.mark.parametrize(
    ("name", "less", "more"),
    [
        ("micro_batch_size", "2", "4"),
        ("tensor_model_parallel_size", "8", "4"),
        ("gradient_checkpointing", "True", "False"),
        ("recompute_granularity", "full", "selective"),
        ("zero_stage", "3", "2"),
        ("deepspeed", "conf/zero3.json", "conf/zero2.json"),
        ("model_dtype", "bf16", "fp32"),
        ("load_in_4bit", "True", "False"),
        ("attn_implementation", "flash_attention_2", "eager"),
        ("model_name_or_path", "org/base-1.5B", "org/base-7B"),
        ("use_lora", "True", "False"),
        ("lora_rank", "8", "256"),
    ],
)
def test_only_a_change_that_takes_more_memory_explains_an_oom(compare, name, less, more):
    assert is_explained(compare(f"{name}: {less}\n" + steps(1, 3), f"{name}: {more}\n" + traceback(OOM)))
    report = compare(f"{name}: {more}\n" + steps(1, 3), f"{name}: {less}\n" + traceback(OOM))
    assert names(report) == [name]
    assert not is_explained(report)


def test_the_training_batch_comes_before_the_evaluation_batch_and_many_lesser_changes(compare):
    def dump(number):
        others = "".join(f"{name}={number}\n" for name in ("seed", "save_steps", "logging_steps", "epochs", "alpha"))
        return f"{others}per_device_eval_batch_size={number}\nper_device_train_batch_size={number}\n"

    report = compare(dump(4) + steps(1, 3), dump(8) + traceback(OOM))
    assert names(report)[0] == "per_device_train_batch_size"


def test_the_names_of_one_setting_do_not_crowd_out_another(compare):
    def dump(length, stages):
        aliases = ("seq_length", "encoder_seq_length", "max_position_embeddings", "max_len", "block_size")
        return "".join(f"{name}={length}\n" for name in aliases) + f"pp_size={stages}\n"

    assert names(compare(dump(1024, 4) + steps(1, 3), dump(4096, 2) + traceback(OOM)))[:2] == ["seq_length", "pp_size"]


@pytest.mark.parametrize(
    ("error", "after"),
    [
        ("ValueError: global_batch_size (24) is not a multiple of 16", "24"),
        ("AssertionError: the global batch size does not divide among the ranks: 24 % 16 != 0", None),
    ],
)
def test_a_value_that_only_the_error_shows(compare, error, after):
    report = compare("Ready, with global batch size 32\n" + steps(1, 3), traceback(error))
    assert report["changes"] == [{"kind": "setting", "name": "global_batch_size", "before": "32", "after": after}]
    assert "unset" not in report["incidents"][0]["hypothesis"]
    assert "back to 32" in report["incidents"][0]["fixes"][0]["summary"]


@pytest.mark.parametrize(
    ("name", "before", "after", "error"),
    [
        ("data_path", "/sets/v1/a.json", "/sets/v2/a.json", "FileNotFoundError: [Errno 2] No such file: '{}'"),
        ("attn_impl", "sdpa", "flex", "ValueError: attn_impl='{}' is not supported"),
    ],
)
def test_a_path_or_word_that_only_the_error_shows(compare, name, before, after, error):
    good = f"{name}: {before}\n" + steps(1, 3)
    report = compare(good, traceback(error.format(after)))
    assert report["changes"] == [{"kind": "setting", "name": name, "before": before, "after": after}]
    assert compare(good, traceback(error.format(before)))["changes"] == []


def test_an_error_that_shows_the_same_value_is_no_change(compare):
    error = "ValueError: global_batch_size (32) is not a multiple of 24"
    assert compare("global_batch_size=32\n" + steps(1, 3), traceback(error))["changes"] == []


def test_the_number_in_the_error_picks_the_setting(compare):
    error = traceback("AssertionError: 40 is not divisible by 6")
    report = compare("pp_size=12\ntp_size=4\n" + steps(1, 3), "pp_size=8\ntp_size=6\n" + error)
    assert names(report) == ["tp_size", "pp_size"]
    assert is_explained(report)


def test_a_change_does_not_explain_an_error_that_it_has_nothing_to_do_with(compare):
    error = traceback("NameError: name 'helper' is not defined")
    assert not is_explained(compare("tp_size=4\nbatch_size=2\n" + steps(1, 3), "tp_size=2\nbatch_size=8\n" + error))


def test_a_change_does_not_explain_a_failure_that_the_baseline_had_too(compare):
    assert not is_explained(compare("batch_size=2\n" + traceback(OOM), "batch_size=8\n" + traceback(OOM)))


def test_a_time_limit_is_explained_only_for_a_slower_run(compare):
    limit = "slurmstepd: error: *** JOB 12 ON n1 CANCELLED AT 2026-03-02T09:00:00 DUE TO TIME LIMIT ***\n"
    good = "num_workers=8\n" + timed(1.0)
    assert not is_explained(compare(good, "num_workers=0\n" + timed(1.0) + limit))
    assert "3.0 times slower" in compare(good, "num_workers=0\n" + timed(3.0) + limit)["incidents"][0]["hypothesis"]


@pytest.mark.parametrize(
    "listing",
    [
        "einops==0.7.0\nOmega_Conf==@\n",
        "Package    Version\n---------- -------\neinops     0.7.0\nomega-conf @\n",
        "# Name       Version   Build  Channel\nomega-conf   @   pypi_0  pypi\n",
        "Successfully installed einops-0.7.0 omega-conf-@\n",
        "Requirement already satisfied: omega-conf>=2 in /venv/lib (from trainer) (@)\n",
    ],
)
def test_any_listed_package_in_the_traceback(compare, listing):
    error = traceback("KeyError: 'defaults'").replace("torch/_tensor.py", "omega_conf/base.py")
    report = compare(
        "lr=0.1\n" + listing.replace("@", "2.1.0") + steps(1, 3), "lr=0.2\n" + listing.replace("@", "2.3.0") + error
    )
    assert names(report) == ["omega-conf", "lr"]
    assert report["incidents"][0]["fixes"][0]["snippet"] == "pip install omega-conf==2.1.0"


def test_a_package_that_is_gone(compare):
    listing = "".join(f"package{letter}{other}==1.0\n" for letter in "abcdef" for other in "abcdef")
    error = traceback("ModuleNotFoundError: No module named 'flash_attn'")
    report = compare(listing + "flash_attn==2.7.4\n" + steps(1, 3), listing + error)
    assert report["changes"] == [{"kind": "version", "name": "flash-attn", "before": "2.7.4", "after": None}]
    assert report["incidents"][0]["fixes"][0]["snippet"] == "pip install flash-attn==2.7.4"


def test_a_new_torch_explains_a_missing_symbol_and_not_a_missing_module(compare):
    def after_the_upgrade(error):
        return compare("PyTorch version: 2.4.0\n" + steps(1, 3), "PyTorch version: 2.6.0\n" + traceback(error))

    assert is_explained(after_the_upgrade("ImportError: /venv/lib/ops.so: undefined symbol: _ZN3c104cuda"))
    report = after_the_upgrade("ModuleNotFoundError: No module named 'helpers'")
    assert names(report) == ["torch"]
    assert not is_explained(report)


def test_a_new_flag_that_the_error_names(compare):
    error = "train.py: error: unrecognized arguments: --turbo\n"
    report = compare("+ python train.py --lr 1\n" + steps(1, 3), "+ python train.py --lr 2 --turbo\n" + error)
    assert names(report) == ["turbo", "lr"]
    assert report["incidents"][0]["fixes"][0]["summary"].startswith("Unset turbo")


def test_a_checkpoint_to_resume_from_explains_a_failure_while_loading(compare):
    error = traceback("KeyError: 'step'").replace("in backward", "in load_checkpoint")
    bad = "batch_size=8\nresume_from=/out/v1-20260302-080001/step-9\n" + error
    report = compare("batch_size=4\nresume_from=None\n" + steps(1, 3), bad)
    assert names(report) == ["resume_from", "batch_size"]
    assert is_explained(report)


def test_the_host_to_drain_is_new(compare):
    def on(host):
        return f"{host}:71:71 [0] NCCL INFO comm 0x55 rank 0 nranks 1 cudaDev 0 - Init COMPLETE\n" + steps(1, 3)

    error = traceback("RuntimeError: CUDA error: uncorrectable ECC error encountered", 0)
    report = compare("lr=1\n" + on("gpu01"), "lr=2\n" + on("gpu02") + error)
    assert names(report) == ["hosts", "lr"]
    assert "The good run did not use gpu02" in report["incidents"][0]["hypothesis"]


def test_the_text_report_keeps_the_end_of_a_long_name(compare):
    line = f"python a.py {'section.' * 12}micro_batch_size=@\n"
    assert "micro_batch_size  4 → 8" in compare(line.replace("@", "4"), line.replace("@", "8") + steps(1, 3), "text")


def test_a_version_given_in_less_detail_is_no_change(compare):
    assert compare("torch version: 2.4\n" + steps(1, 3), "torch version: 2.4.1+cu121\n" + steps(1, 3))["changes"] == []


def test_a_feature_that_only_the_good_run_announces(compare):
    report = compare(
        "Applied full activation checkpointing to each block\nReady\n" + steps(1, 3), "Ready\n" + traceback(OOM)
    )
    assert names(report) == ["activation checkpointing"]
    assert compare("Ready\nUsing gradient checkpointing\n" + steps(1, 3), "Ready\n" + traceback(OOM))["changes"] == []


def test_a_sentence_that_differs_in_one_word(compare):
    report = compare("Using the nccl backend on gpu3\n" + timed(1), "Using the gloo backend on gpu3\n" + timed(9))
    assert report["changes"][0] == {
        "kind": "setting",
        "name": "Using the … backend on gpu3",
        "before": "nccl",
        "after": "gloo",
    }


def test_ranks_that_print_only_when_they_fail_are_no_new_world_size(compare):
    bad = "".join(traceback(OOM, rank) for rank in range(4))
    assert "world size" not in names(compare(steps(1, 3, "[rank0]: "), bad))


def test_a_warning_about_the_shutdown_is_left_out(compare):
    warning = "[W302 08:00:09.1 ProcessGroupNCCL.cpp:1] Warning: destroy_process_group() was not called\n"
    assert compare(steps(1, 3), traceback(OOM) + warning)["changes"] == []


@pytest.mark.parametrize(
    "text", ["hub:\n  token: @-value\n", "password:\n  main: @-value\n", "Using api_key=@-value now\n"]
)
def test_secrets_in_sections_and_sentences_stay_masked(compare, text):
    report = compare(text.replace("@", "first") + steps(1, 3), text.replace("@", "second") + traceback(OOM))
    assert "-value" not in json.dumps(report)
