"""The first fix for errors in the model, the data and checkpoints, and the advice that each must not get."""

import pytest

from tests.diagnose.test_version_skew import advice, raised
from tests.support import failure

MODEL = "transformers/trainer.py:train transformers/trainer.py:step transformers/models/tide/modeling_tide.py:forward"
FETCH = "torch/utils/data/_utils/fetch.py:fetch /srv/tide/reef.py:__getitem__"
PRETRAINED = "transformers/modeling_utils.py:from_pretrained"
LOADING = "RuntimeError: Error(s) in loading state_dict for Tide:\n\t"
SIZES = "copying a param with shape torch.Size([96, 640]) from checkpoint, in the model torch.Size([7, 640])."
EXPANDED = (
    "RuntimeError: The expanded size of the tensor (18) must match the existing size (9) "
    "at non-singleton dimension 3. Target sizes: [2, 4, 9, 18]."
)
SIZE_A = "RuntimeError: The size of tensor a (21) must match the size of tensor b (7) at non-singleton dimension 2"
IN_PLACE = "RuntimeError: a variable has been modified by an inplace operation: [torch.cuda.FloatTensor"
NO_GRAD = "RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn"
NO_ZIP = "RuntimeError: PytorchStreamReader failed reading zip archive: failed finding central directory"

# The error, its frames, words of the first fix, and words that no fix may have.
CASES = [
    ("RuntimeError: cu_seqlens_k must have shape (batch_size + 1)", MODEL, "2D mask", "num_labels"),
    ("RuntimeError: cu_seqlens_k must have dtype int32", MODEL, "int32", "autocast"),
    (EXPANDED, f"torch/utils/checkpoint.py:checkpoint {MODEL}", "use_cache=False", "num_labels"),
    ("RuntimeError: shape '[-1, 41003]' is invalid for input of size 82000", MODEL, "vocab_size", "num_labels"),
    (
        "ValueError: Expected input batch_size (90) to match target batch_size (64).",
        f"{MODEL} transformers/loss/loss_utils.py:ForCausalLMLoss",
        "same length",
        "num_labels",
    ),
    (
        "RuntimeError: The size of tensor a (9) must match the size of tensor b (18) at non-singleton dimension 2",
        "/srv/tide/net.py:apply_rotary",
        "position table",
        "multiple of 32",
    ),
    (
        "RuntimeError: shape '[6, 5, 5]' is invalid for input of size 216",
        "/srv/tide/net.py:forward",
        "assumes a size",
        "upgrade",
    ),
    ("RuntimeError: Found dtype Long but expected Float", "torch/nn/functional.py:mse_loss", ".float()", "autocast"),
    ("TypeError: list indices must be integers or slices, not str", "", "where a dict is expected", "int()"),
    ("TypeError: 'float' object cannot be interpreted as an integer", "", "int()", "upgrade"),
    (
        "TypeError: stat: path should be string, bytes, os.PathLike or integer, not NoneType",
        "",
        "A path is None",
        "int()",
    ),
    (
        "TypeError: on_train_start() takes 1 positional argument but 2 were given",
        "pytorch_lightning/trainer/call.py:hook",
        "your hook",
        "batch has a key",
    ),
    (
        "TypeError: tide_score() got an unexpected keyword argument 'depth'",
        "trl/trainer/grpo_trainer.py:_calculate_rewards",
        "**kwargs",
        "batch has a key",
    ),
    ("UnboundLocalError: local variable 'batch' referenced before assignment", "", "probably empty", "import"),
    ("UnboundLocalError: local variable 'encoder' referenced before assignment", "", "an option", "import"),
    ("ZeroDivisionError: float division by zero", "", "batch size", "too large"),
    ("OverflowError: cannot convert float infinity to integer", "", "too large", "zero"),
    ("IndexError: list index out of range", "/srv/tide/coco_eval.py:convert", "number of classes", "upgrade"),
    ("AttributeError: 'collections.OrderedDict' object has no attribute 'eval'", "", "load_state_dict", "upgrade"),
    ("AttributeError: 'Column' object has no attribute 'sum'", "", "datasets<4", "spelling"),
    ("TypeError: cannot pickle '_thread.lock' object", "torch/serialization.py:save", "state_dict", "num_workers"),
    ("TypeError: cannot pickle 'Tide' object", "datasets/arrow_dataset.py:map", "num_proc", "num_workers"),
    (
        "ValueError: Default process group has not been initialized",
        "torch/nn/modules/batchnorm.py:forward",
        "SyncBatchNorm",
        "twice",
    ),
    ("StopIteration", "transformers/modeling_utils.py:get_parameter_dtype", "parameters", "upgrade"),
    ("ValueError: empty range for randrange() (0, -4, -4)", FETCH, "smaller than the crop", "upgrade"),
    ("KeyError: 731", f"{FETCH} pandas/core/frame.py:__getitem__", ".iloc", "upgrade"),
    ("IndexError: too many indices for tensor of dimension 1", FETCH, "no objects", "upgrade"),
    (
        "ValueError: Image features and image tokens do not match: tokens: 0, features 96",
        MODEL,
        "no media token",
        "Raise max_length",
    ),
    (
        "pyarrow.lib.ArrowInvalid: cannot mix list and non-list, non-null values",
        "datasets/arrow_writer.py:write",
        "one type",
        "2 GB",
    ),
    (
        "jinja2.exceptions.UndefinedError: 'dict object' has no attribute 'role'",
        "jinja2/environment.py:render",
        "role and content",
        "num_labels",
    ),
    (f"{LOADING}size mismatch for classifier.weight: {SIZES}", PRETRAINED, "ignore_mismatched_sizes", "LoRA"),
    (
        f"{LOADING}size mismatch for model.layers.0.self_attn.k_proj.weight: {SIZES}",
        PRETRAINED,
        "upgrade transformers",
        "ignore_mismatched_sizes",
    ),
    (f'{LOADING}Missing key(s) in state_dict: "text.embeddings.position_ids".', "", "buffer", "LoRA"),
    ("KeyError: 'param_groups'", "torch/optim/optimizer.py:load_state_dict", "not an optimizer's state", "upgrade"),
    ("KeyError: 'message_hub'", "mmengine/runner/runner.py:resume", "load_from", "tokenizer"),
    (
        "_pickle.UnpicklingError: Weights only load failed.",
        "mmengine/runner/checkpoint.py:load_from_local torch/serialization.py:load",
        "Upgrade mmengine",
        "rng_state",
    ),
    (
        "ValueError: Multiple checkpoints [PosixPath('/r/a-last'), PosixPath('/r/b-last')] that matches *last.ckpt.",
        "nemo/utils/exp_manager.py:check_resume",
        "Keep the newest",
        "parallel",
    ),
    (SIZE_A, "mmdet/models/losses/focal_loss.py:forward", "num_classes", "multiple of 32"),
    (
        SIZE_A,
        "transformers/models/tide/modeling_tide.py:apply_rotary_pos_emb",
        "install the transformers",
        "num_classes",
    ),
    (f"{IN_PLACE} [9, 4]], which is output 0 of TBackward0, is at version 2", "", "optimizer.step()", "broadcast"),
    (f"{IN_PLACE} [96]] is at version 4", "", "broadcast_buffers", "A weight changed"),
    (f"{IN_PLACE} [9, 4]], which is output 0 of ReluBackward0, is at version 1", "", "inplace=True", "broadcast"),
    (
        NO_GRAD,
        "lightning/pytorch/core/module.py:step transformers/optimization.py:step",
        "torch.optim.AdamW",
        "detach it",
    ),
    ("EOFError: Ran out of input", "/usr/lib/python3.11/multiprocessing/spawn.py:_main", "num_workers=0", "download"),
    (
        "RecursionError: maximum recursion depth exceeded",
        f"{FETCH} /srv/tide/reef.py:__getitem__",
        "all of them fail",
        "upgrade",
    ),
    ("AssertionError: log_prob length mismatch: len(log_prob)=9", "", "same length", "upgrade"),
    (
        "TypeError: 'NoneType' object is not callable",
        "transformers/tide.py:_flash_attention_forward",
        "flash-attn",
        "int()",
    ),
    ("AttributeError: property 'device' of 'Tide' object has no setter", "", "read-only", "tokenizer"),
    ("ValueError: too many values to unpack (expected 4)", "gym/wrappers/tide.py:step", "five values", "blank line"),
    (f'{LOADING}Unexpected key(s) in state_dict: "mask_token".', "", "fine-tuning", "LoRA"),
    ("FileNotFoundError: [Errno 2] No such file or directory: 'reef/7.jpg'", FETCH, "data root", "upgrade"),
    ("UnboundLocalError: local variable 'depth' referenced before assignment", MODEL, "upgrade transformers", "import"),
    (NO_ZIP, "transformers/trainer.py:_load_optimizer_and_scheduler", "interrupted", "torch.jit"),
    (NO_ZIP, PRETRAINED, "download it again", "was probably interrupted"),
    ("_pickle.UnpicklingError: A load persistent id instruction was encountered", "", "torch.load", "upgrade"),
    (
        "TypeError: conv1d() received an invalid combination of arguments - got (list, Parameter, NoneType)",
        "",
        "Unpack",
        "the None",
    ),
    ("TypeError: dropout(): argument 'input' (position 1) must be Tensor, not str", "", "return_dict=False", "upgrade"),
    ("AttributeError: 'int' object has no attribute 'backward'", "", "plain number", "upgrade"),
    ("RuntimeError: Expected target size [6, 90], got [6, 12]", "", "class indices", "upgrade"),
    (
        "RuntimeError: stack expects a non-empty TensorList",
        "torch/nn/utils/clip_grad.py:clip_grad_norm_",
        "No parameter",
        "upgrade",
    ),
    ("ValueError: max() arg is an empty sequence", "", "is empty", "upgrade"),
    ("TypeError: object of type 'NoneType' has no len()", FETCH, "None", "max_steps"),
    (
        "KeyError: 'base_model.model.score.weight'",
        "peft/utils/save_and_load.py:set_peft_model_state_dict",
        "task_type",
        "Lightning",
    ),
    (
        "KeyError: 'mlp.linear_fc1.layer_norm_weight from model not in state dict'",
        "",
        "--transformer-impl",
        "tokenizer",
    ),
    (f"{IN_PLACE} [9, 4]], which is output 0 of AsStrided, is at version 2", "", "optimizer.step()", "broadcast"),
    (SIZE_A, "torch/nn/functional.py:mse_loss torch/functional.py:broadcast_tensors", "num_classes", "multiple of 32"),
    (
        SIZE_A.replace("n 2", "n 0"),
        "transformers/models/tide/modeling_tide.py:eager_attention_forward",
        "Install the version",
        "num_classes",
    ),
    (SIZE_A, "verl/models/tide.py:split_packed_seqs", "packing", "num_classes"),
    (SIZE_A, "peft/tide.py:forward", "one batch", "packing"),
    (
        "AssertionError: (1, dict_keys([2]))",
        "torchdata/stateful_dataloader/stateful_dataloader.py:__init__",
        "num_workers",
        "tokenizer",
    ),
]


@pytest.mark.parametrize(("error", "frames", "wanted", "unwanted"), CASES, ids=[case[2] for case in CASES])
def test_the_first_fix_is_the_usual_cure(error, frames, wanted, unwanted):
    incident = failure(raised(error, *frames.split()))
    assert wanted in advice(incident, 1)
    assert unwanted not in advice(incident, 4)
