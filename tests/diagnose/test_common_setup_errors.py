"""The failures of installations, machines and scripts that most people meet, with frames and without."""

# ruff: noqa: E501  One case a line.

import re

import pytest

from tests.diagnose.test_version_skew import advice, raised
from tests.support import failure

EXCEPTIONS = [
    # Displays and renderers
    ("_tkinter.TclError: no display name and no $DISPLAY environment variable", "MPLBACKEND=Agg"),
    ("ImportError: Cannot load backend 'QtAgg' which requires the 'qt' interactive framework, as 'headless' is currently running", "MPLBACKEND=Agg"),
    ("ValueError: Key backend: 'module://tide.inline' is not a valid value for backend", "MPLBACKEND=Agg"),
    ("cv2.error: (-2:Unspecified error) The function is not implemented. Rebuild the library with Windows, GTK+ 2.x or Cocoa support.", "cv2.imshow"),
    ("mujoco.FatalError: gladLoadGL error", "MUJOCO_GL=egl"),
    # The machine
    ("FileNotFoundError: [Errno 2] No such file or directory: 'ffprobe'", "Install FFmpeg"),
    ("ImportError: Bad git executable.", "Install git"),
    ("git.exc.InvalidGitRepositoryError: /srv/tide", "git clone"),
    ("KeyError: 'getpwuid(): uid not found: 4021'", "USER="),
    ("RuntimeError: cannot cache function 'frame': no locator available for file 'a.py'", "NUMBA_CACHE_DIR"),
    ("UnicodeEncodeError: 'cp932' codec can't encode character '\\u2714' in position 0", "PYTHONUTF8"),
    ("OSError: cannot open resource", "font"),
    ("OSError: sndfile library not found", "libsndfile1"),
    ("ImportError: /usr/lib64/libtide.so.2: undefined symbol: tide_open, version TIDE_1.1", "conda's lib folder"),
    ("ImportError: dlopen: cannot load any more object with static TLS", "first"),
    ("EOFError: EOF when reading a line", "input()"),
    # Windows
    ("NotImplementedError: cannot instantiate 'WindowsPath' on your system", "WindowsPath = pathlib.PosixPath"),
    ("ModuleNotFoundError: No module named 'pwd'", "Windows does not have"),
    ("AttributeError: module 'signal' has no attribute 'SIGUSR1'", "Windows does not have"),
    ("ValueError: cannot find context for 'forkserver'", "spawn"),
    ("SyntaxError: (unicode error) 'unicodeescape' codec can't decode bytes in position 2-3", "forward slashes"),
    # Packages
    ("AttributeError: module 'whisper' has no attribute 'load_model'", "openai-whisper"),
    ("ModuleNotFoundError: No module named 'pytorch3d'", "facebookresearch/pytorch3d"),
    ("ModuleNotFoundError: No module named 'google.colab'", "only in Google Colab"),
    ("ImportError: cannot import name '_imaging' from 'PIL'", "--force-reinstall pillow"),
    ("ImportError: cannot import name 'SGD' from 'keras.optimizers'", "tensorflow.keras.optimizers import SGD"),
    ("OSError: [E050] Can't find model 'de_core_news_sm'.", "spacy download de_core_news_sm"),
    ("gymnasium.error.NamespaceNotFound: Namespace ALE not found.", "ale-py"),
    ("ValueError: Tokenizer class LLaMATokenizer does not exist or is not currently imported.", "tokenizer_config.json"),
    ("ValueError: Tokenizer class LlamaTokenizer does not exist or is not currently imported.", "Upgrade transformers"),
    ("ValueError: Unknown CUDA arch (9.0) or GPU not supported", "This PyTorch"),
    # Known breaks
    ("RuntimeError: tf.placeholder() is not compatible with eager execution.", "disable_eager_execution"),
    ("ValueError: The filepath provided must end in `.keras` (Keras model format).", ".weights.h5"),
    ("TypeError: melspectrogram() takes 0 positional arguments but 2 were given", "Name each argument"),
    ("TypeError: Unable to convert function return value to a Python type! The signature was\n\t() -> handle", "numpy<2"),
    ('AttributeError: \n"safe_load()" has been removed, use\n\n  yaml = YAML(typ=\'safe\')', "ruamel.yaml<0.18"),
    ("TypeError: AsyncClient.__init__() got an unexpected keyword argument 'proxies'", "httpx<0.28"),
    ("ImportError: cannot import name '_new_empty_tensor' from 'torchvision.ops'", "version check"),
    # Settings
    ("AssertionError: embed_dim must be divisible by num_heads", "number of heads that divides"),
    ("RuntimeError: Dataset not found or corrupted. You can use download=True to download it", "folder above"),
    ("KeyError: 'TideHead is already registered in model at tide.heads'", "force=True"),
    ("KeyError: \"Dataset 'reef' is not registered! Available datasets are: coco\"", "Register the dataset"),
    ("omegaconf.errors.UnsupportedInterpolationType: Unsupported interpolation type mul", "register_new_resolver"),
    ("yaml.constructor.ConstructorError: could not determine a constructor for the tag '!join'", "a tag"),
]  # fmt: skip

LINES = [
    ("launch.sh: line 2: $'\\r': command not found", "Windows line endings"),
    ("launch.sh: 9: Bad substitution", "bash, not sh"),
    ("launch.sh: 3: source: not found", "bash, not sh"),
    ("'PYTHONPATH' is not recognized as an internal or external command,", "set NAME=VALUE"),
    ("launch.sh: line 9: tools/tide.sh: Permission denied", "chmod +x tools/tide.sh"),
    ("CondaError: Run 'conda init' before 'conda activate'", "shell.bash hook"),
    ("error: externally-managed-environment", "venv"),
    ("error: Microsoft Visual C++ 14.0 or greater is required.", "Build Tools"),
    ('pool.cu(41): error: identifier "AT_CHECK" is undefined', "TORCH_CHECK"),
    ("pool.cu:4:10: fatal error: THC/THC.h: No such file or directory", "torch 1.10"),
    ("This application failed to start because no Qt platform plugin could be initialized.\nAborted (core dumped)", "headless"),
]  # fmt: skip

STEPS = "".join(f"step {step} | loss {3 - step / 100:.3f}\n" for step in range(1, 30))


@pytest.mark.parametrize("form", [raised, "{}\n".format], ids=["frames", "alone"])
@pytest.mark.parametrize(("error", "wanted"), EXCEPTIONS)
def test_an_exception_gets_its_usual_cure_first(error, wanted, form):
    assert wanted in advice(failure(form(error)), 1)


@pytest.mark.parametrize(("line", "wanted"), LINES)
def test_a_line_of_a_shell_or_a_compiler_gets_its_usual_cure_first(line, wanted):
    assert wanted in advice(failure(line + "\n"), 1)


@pytest.mark.parametrize(
    "line",
    [
        "launch.sh: line 7: --warmup: command not found",
        "python: can't open file '/srv/tide/export.py': [Errno 2] No such file or directory",
        "/opt/env/bin/python: No module named tide.export",
        "slurmstepd: error: pyxis: couldn't start container",
    ],
)
def test_a_run_that_logged_steps_is_not_said_never_to_have_started(line):
    assert not re.search("never (started|began)", failure(f"{STEPS}{line}\n").hypothesis)


def test_an_option_that_was_run_as_a_command_is_said_to_be_lost():
    incident = failure(f"{STEPS}launch.sh: line 7: --warmup: command not found\n")
    assert "did not get that option" in incident.hypothesis
    assert "before --warmup with a backslash" in advice(incident, 1)


@pytest.mark.parametrize("line", ["CondaError: Run 'conda init' before 'conda activate'", "launch.sh: 3: source: not found"])  # fmt: skip
def test_a_shell_error_that_training_outlived_is_not_the_cause(line):
    log = f"{line}\n{STEPS}" + raised("ZeroDivisionError: division by zero")
    assert failure(log).category == "model_code"


def test_without_frames_the_training_code_is_not_blamed():
    error = "AttributeError: module 'numpy' has no attribute 'float'."
    assert "The training code" in failure(raised(error)).hypothesis
    assert "The training code" not in failure(error + "\n").hypothesis
