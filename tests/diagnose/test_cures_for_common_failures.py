"""Failures that many people meet get their usual cure first, also from an error line with no frames."""

import pytest

from tests.diagnose.test_version_skew import advice, raised
from tests.support import failure, failures, steps

ABORTED = "\nAborted (core dumped)"
BARRIER = "torch/distributed/distributed_c10d.py:barrier"
REFUSED = "sbatch: error: Batch job submission failed: "
UNTRUSTED = "[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: "
NO_ROUTE = "urllib.error.URLError: <urlopen error [Errno 113] No route to host>"


def https(host, problem):
    return f"requests.exceptions.ConnectionError: HTTPSConnectionPool(host='{host}', port=443): {problem}"


def crashed_in(path, function):
    stack = (
        f'Current thread 0x00007f1 (most recent call first):\n  File "/env/site-packages/{path}", line 3 in {function}'
    )
    return "Fatal Python error: Segmentation fault\n\n" + stack


DOWNLOADS = [
    (NO_ROUTE, "where there is access"),
    (steps(1, 5) + raised(NO_ROUTE), "had been training"),
    (raised("TimeoutError: [Errno 110] Connection timed out", "torch/hub.py:load"), "where there is access"),
    (raised("ConnectionResetError: [Errno 104] Connection reset by peer", "torch/hub.py:load"), "Run it again"),
    (f"ssl.SSLError: {UNTRUSTED}unable to get local issuer certificate", "certifi"),
    (f"ssl.SSLError: {UNTRUSTED}certificate has expired", "clock"),
    (https("huggingface.co", f"Max retries exceeded ({UNTRUSTED}self-signed certificate)"), "site's root"),
    (https("cdn-lfs.hf.co", "Read timed out."), "HF_HUB_DOWNLOAD_TIMEOUT"),
    (https("files.example.org", "Max retries exceeded with url: /tide.tiktoken"), "TIKTOKEN_CACHE_DIR"),
    ("RuntimeError: CAS service error : request failed", "HF_HUB_DISABLE_XET"),
    ("urllib.error.HTTPError: HTTP Error 403: rate limit exceeded", "skip_validation"),
    ("urllib.error.HTTPError: HTTP Error 410: Gone", "has moved"),
    ("ValueError: Unknown scheme for proxy URL URL('socks://10.0.0.9:1080')", "socks5://"),
    ("openai.RateLimitError: Error code: 429 - insufficient_quota", "credit"),
]
START_UP = [
    ("RuntimeError: No rendezvous handler for tcp://", "Windows"),
    ("ValueError: Error initializing torch.distributed using file:// rendezvous: path missing", "file:///"),
    ("RuntimeError: The server socket has failed to bind to [::]:443 (errno: 13 - Permission denied).", "1023"),
    ("ValueError: Invalid rank 9, rank should be in the interval [0, 7]", "DistributedSampler"),
    (raised("RuntimeError: Socket Timeout", BARRIER), "works alone"),
    (raised("RuntimeError: NCCL error: invalid usage", "trl/extras/vllm_client.py:init"), "different GPUs"),
    ("RuntimeError: NCCL Error 2: unhandled system error", "--shm-size"),
    ("tide:7:7 [0] NCCL WARN Message truncated : received 512 bytes instead of 8", "same NCCL version"),
    ("ServiceStartTimeoutError: Timed out waiting for wandb service to start after 30.0 seconds.", "SERVICE_WAIT"),
    ("pdsh@tide-0: tide-1: rcmd: socket: Permission denied", "PDSH_RCMD_TYPE"),
    ("There are not enough slots available in the system to satisfy the 16", "-np"),
    ("InvalidArgumentError: No OpKernel was registered to support Op 'NcclAllReduce'", "HierarchicalCopy"),
    (raised("socket.gaierror: [Errno -2] Name or service not known"), "/etc/hosts"),
    (REFUSED + "Invalid qos specification", "sacctmgr show associations"),
    (REFUSED + "Requested time limit is invalid (missing or exceeds some limit)", "--time"),
    (REFUSED + "Socket timed out on send/recv operation", "controller"),
]
CRASHES = [
    ("Process finished with exit code -1073741515 (0xC0000135)", "DLLs"),
    ("Process finished with exit code -1073741571 (0xC00000FD)", "recursion"),
    ("Process finished with exit code -1073741795 (0xC000001D)", "AVX"),
    ("zsh: illegal hardware instruction  python fit.py", "arm64"),
    ("F tide/launch.h:12] Check failed: work_element_count > 0 (0 vs. 0)" + ABORTED, "empty tensor"),
    (crashed_in("spconv/ops.py", "convolve"), "Rebuild it"),
    (crashed_in("tide/native.py", "<module>"), "import order"),
]
PEERS = [
    (raised("BrokenPipeError: [Errno 32] Broken pipe", "tqdm/utils.py:inner"), "while printing"),
    (raised("EOFError", "gym/async_vector_env.py:step", "/lib/multiprocessing/connection.py:_recv"), "DummyVecEnv"),
    ("nbclient.exceptions.DeadKernelError: Kernel died", "less RAM"),
    ("AssertionError: loss log variables are different across GPUs!", "same loss keys"),
    (raised("KeyboardInterrupt", "filelock/_api.py:acquire"), ".lock files"),
    (raised("KeyboardInterrupt", "torch/nn/parallel/parallel_apply.py:parallel_apply"), "NCCL_P2P_DISABLE"),
]


@pytest.mark.parametrize(("log", "cure"), [*DOWNLOADS, *START_UP, *CRASHES, *PEERS], ids=lambda text: text[-40:])
def test_the_usual_cure_comes_first(log, cure):
    assert cure in advice(failure(log + "\n"), 1)


@pytest.mark.parametrize("log", [log for log, _ in DOWNLOADS], ids=lambda text: text[-40:])
def test_a_web_request_gets_no_advice_on_nccl(log):
    assert "NCCL" not in advice(failure(log + "\n"), 4)


@pytest.mark.parametrize(
    "line",
    [
        "WARNING could not check for updates: <urlopen error [Errno 101] Network is unreachable>",
    ],
)
def test_a_complaint_that_training_follows_is_no_failure(line):
    assert not failures(line + "\n" + steps(1, 5))
