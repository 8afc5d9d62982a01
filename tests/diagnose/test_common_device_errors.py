"""Well-known memory, device, numerics and storage errors get their own cure, with or without frames."""

import pytest

from tests.diagnose.test_version_skew import advice, raised
from tests.support import OOM, diagnose, failure, steps

TENSORFLOW = "tensorflow.python.framework.errors_impl."
OPENRLHF = "openrlhf/trainer/ray/vllm_engine.py:__init__"
ASSERTED = "RuntimeError: CUDA error: device-side assert triggered"
KERNEL = "{}.cu:7: run: block: [1,0,0], thread: [2,0,0] Assertion `{}` failed.".format
NAN_IN = "RuntimeError: Function '{}Backward0' returned nan values in its 1th output.".format
NO_RAM = "numpy._core._exceptions._ArrayMemoryError: Unable to allocate {} for an array".format
SEGMENT = "RuntimeError: unable to open shared memory object </torch_4_5> in read-write mode"

BY_MESSAGE = [
    ("E tensorflow/stream_executor/cuda/cuda_dnn.cc:9] No handle: CUDNN_STATUS_INTERNAL_ERROR", "ALLOW_GROWTH"),
    (TENSORFLOW + "InternalError: BLAS operation using StreamExecutor without BLAS support", "ALLOW_GROWTH"),
    (TENSORFLOW + "UnknownError: Fail to find the dnn implementation.", "ALLOW_GROWTH"),
    (TENSORFLOW + "InternalError: Failed to call ThenRnnForward with model config: 2, 0", "ALLOW_GROWTH"),
    (TENSORFLOW + "InternalError: Failed to create session.", "what else is on the GPU"),
    (TENSORFLOW + "InternalError: to run _EagerConst: Dst tensor is not initialized.", "generator"),
    (TENSORFLOW + "ResourceExhaustedError: OOM when allocating tensor with shape[7,9] [Op:RandomUniform]", "Dense"),
    ("RuntimeError: Virtual devices cannot be modified after being initialized", "right after importing"),
    ("mxnet.base.MXNetError: cudaMalloc failed: out of memory", "batch size"),
    (SEGMENT, "ulimit -n"),
    (SEGMENT + ": No such file or directory (2)", "RemoveIPC"),
    (SEGMENT + ": No space left on device (28)", "shm-size"),
    ("ImportError: DLL load failed while importing _tide: The paging file is too small", "fewer workers"),
    (NO_RAM("96.0 GiB"), "One tensor"),
    (NO_RAM("6.00 MiB"), "more RAM"),
    ("LLVM ERROR: out of memory", "more RAM"),
    ("OverflowError: cannot serialize a string larger than 4GiB", "protocol=4"),
    ("OMP: Error #34: System unable to allocate necessary resources for OMP thread:", "OMP_NUM_THREADS"),
    ("RuntimeError: Some background workers are no longer alive", "-np"),
    (KERNEL("NLLLoss2d", "t >= 0 && t < n_classes"), "255"),
    (KERNEL("ScatterGatherKernel", 'i < size && "index out of bounds"'), "-100"),
    (KERNEL("Indexing", "srcIndex < srcSelectDimSize"), "resize_token_embeddings"),
    ("RuntimeError: CUDA error: too many resources requested for launch", "fewer threads"),
    ("RuntimeError: cublas runtime error : the GPU program failed to execute", "supports this GPU"),
    ("RuntimeError: cuda runtime error (11) : invalid argument at THCGeneral.cpp:9", "supports this GPU"),
    (r"RuntimeError: cuda runtime error (801) : operation not supported at a\StorageSharing.cpp:9", "num_workers=0"),
    ("RuntimeError: Expected canUse32BitIndexMath(input) to be true", "chunks"),
    ("RuntimeError: arguments are located on different GPUs", "DataParallel"),
    ("AssertionError: Gather function not implemented for CPU tensors", "must return"),
    ("RuntimeError: Invalid device string: '1'", "Name one device"),
    ("RuntimeError: Device index must not be negative", "LOCAL_RANK"),
    ("ValueError: Invalid CUDA 'device=0' requested.", "GPU build"),
    ("ValueError: Invalid CUDA 'device=0,5' requested.", "GPUs that exist"),
    ("RuntimeError: Found no NVIDIA driver on your system.", "cannot reach a driver"),
    ("docker: Error response from daemon: unknown or invalid runtime name: nvidia.", "nvidia-ctk"),
    ("nvidia-container-cli: initialization error: nvml error: driver not loaded", "dkms"),
    ("srun: error: Invalid generic resource (gres) specification", "remove --gres"),
    ("There are not enough slots available in the system", "--oversubscribe"),
    (NAN_IN("Pow"), "epsilon"),
    (NAN_IN("Asin"), "just inside"),
    (NAN_IN("CtcLoss"), "zero_infinity"),
    (NAN_IN("MseLoss"), "not finite already"),
    ("RuntimeError: normal expects all elements of std >= 0.0", "log_std"),
    ("ValueError: Input y contains NaN.", "impute"),
    ("ParameterError: Audio buffer is not finite everywhere", "silent clip"),
    ("AssertionError: underflow in dt nan", "Normalize"),
    (r"PermissionError: [Errno 13] Permission denied: 'E:\\tide\\images'", "folder is opened as a file"),
    ("OSError: [Errno 22] Invalid argument: 'tide 09:41.pt'", "colons"),
    (r"OSError: [Errno 22] Invalid argument: 'E:\tide.csv'", "escapes"),
    ("FileNotFoundError: [WinError 206] Too long: 'a'", "LongPathsEnabled"),
    ("OSError: Unable to create file (unable to truncate a file which is already open)", "Close the HDF5"),
    ("lmdb.ReadersFullError: MDB_READERS_FULL", "lock=False"),
    ("lmdb.Error: tide: There is not enough space on the disk.", "map_size"),
    ("OSError: [Errno 30] Read-only file system: '/kaggle/input/tide/x'", "/kaggle/working"),
    ("RuntimeError: HIP out of memory. GPU 0 has a total capacity of 512.00 MiB", "integrated"),
    (TENSORFLOW + "InternalError: launch failed with 'CUDA_ERROR_INVALID_HANDLE'", "release of the framework"),
    ("RuntimeError: there are no platforms that are instances of gpu", "jax[cuda12]"),
    ("ValueError: The histogram is empty, please file a bug report.", "learning rate"),
]
BY_FRAME = [
    (OOM, "transformers/modeling_utils.py:_init_added_lm_head_weights_with_mean", "mean_resizing=False"),
    (OOM, "torch/optim/lbfgs.py:step", "history_size"),
    (OOM, "torch/functional.py:cdist", "chunks of rows"),
    (OOM, "torch/_inductor/cudagraph_trees.py:record", "reduce-overhead"),
    (OOM, "torch_geometric/nn/conv/message_passing.py:propagate", "NeighborLoader"),
    ("MemoryError", "numpy/lib/_npyio_impl.py:load", "mmap_mode"),
    (
        "RuntimeError: DefaultCPUAllocator: not enough memory: you tried to allocate 80000000000 bytes.",
        "torch/nn/modules/sparse.py:__init__",
        "One layer's weights",
    ),
    ("OSError: [Errno 38] Function not implemented", "multiprocess/synchronize.py:__init__", "/dev/shm"),
    ("PermissionError: [Errno 1] Operation not permitted", "/usr/lib/python3.11/shutil.py:copymode", "copyfile"),
    ("OSError: [Errno 22] Invalid argument", "torch/serialization.py:_save", "local disk"),
    ("RuntimeError: value cannot be converted to type float without overflow", "torch/optim/sgd.py:sgd", "schedule"),
    ("ValueError: No available memory for the cache blocks.", OPENRLHF, "--vllm.gpu_memory_utilization 0.7"),
    (
        "ValueError: Free memory on device (40.0/80.0 GiB) on startup is less than desired",
        OPENRLHF,
        "--vllm.gpu_memory_utilization 0.45",
    ),
    (OOM, "torch/utils/data/_utils/fetch.py:fetch", "dataset and collate function on the CPU"),
    (OOM, "monai/inferers/utils.py:sliding_window_inference", "sw_device"),
    (OOM, "torchmetrics/metric.py:compute", "compute_on_cpu"),
    (OOM, "/srv/tide/splats.py:densify_and_split", "Gaussians"),
    ("MemoryError", "pandas/io/parsers/readers.py:read", "chunksize"),
    ("MemoryError", "/usr/lib/python3.11/multiprocessing/reduction.py:dump", "pickled copy"),
    (NO_RAM("96.0 GiB"), "scipy/sparse/_base.py:todense", "sparse"),
    (
        "BlockingIOError: [Errno 11] Resource temporarily unavailable",
        "/usr/lib/python3.11/subprocess.py:_execute_child",
        "fewer workers",
    ),
    (ASSERTED, "torch/nn/functional.py:binary_cross_entropy", "BCEWithLogitsLoss"),
    (ASSERTED, "torch/cuda/memory.py:empty_cache", "Restart"),
    (
        "RuntimeError: CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`",
        "transformers/models/tide/modeling_tide.py:forward",
        "max_position_embeddings",
    ),
    ("RuntimeError: device >= 0 && device < num_gpus", "torch/cuda/__init__.py:_check_capability", "above every"),
    ("ZeroDivisionError: float division by zero", "apex/amp/scaler.py:unscale", "learning rate"),
    ("sqlite3.OperationalError: database is locked", "optuna/study/study.py:ask", "JournalStorage"),
]


@pytest.mark.parametrize(("line", "cure"), BY_MESSAGE)
def test_the_message_alone_gives_the_cure(line, cure):
    assert cure in advice(failure(line + "\n"), 1)


@pytest.mark.parametrize(("error", "frame", "cure"), BY_FRAME, ids=[frame for _, frame, _ in BY_FRAME])
def test_the_frame_chooses_the_cure(error, frame, cure):
    assert cure in advice(failure(raised(error, frame)), 1)


def test_loading_data_is_not_taken_for_loading_weights():
    assert "weights alone" not in advice(failure(raised(OOM, "torch/utils/data/_utils/fetch.py:fetch")), 4)


def test_a_job_that_needs_no_gpu_is_not_failed_by_nvidia_smi():
    incidents = diagnose("NVIDIA-SMI has failed because there is no driver\n" + steps(1, 30))
    assert {incident.severity for incident in incidents} == {"warning"}
