"""Rewrites examples/composed-reasons.jsonl: the reasons that C libraries give, inside the wordings that report them.

    python models/capture/reasons.py && logtriage model train

The same wording reports a full disk or a dead link, so the model must learn to go by the reason. Left to the written
examples, it takes `NCCL WARN` for the network and `Check failed` for a crash.
"""

import errno
import json
import os
import random
from collections.abc import Iterator

from logtriage.training.examples import BUILT_IN, FORMAT

WORDINGS_A_REASON = 5

# Only those that mean one thing: ENOENT or EINVAL may be anything.
ERRNOS = {
    "storage": "ENOSPC EDQUOT ESTALE EIO EROFS EACCES EMFILE ENFILE EFBIG ENOLCK EREMOTEIO EUCLEAN ESHUTDOWN",
    "host_memory": "ENOMEM",
}
ERRNO_WORDINGS = [
    "OSError: [Errno {code}] {reason}: '/scratch/run7/events.out'",
    "RuntimeError: could not write the shard /ckpt/iter_900/part3: {reason}",
    "RuntimeError: unable to open file </data/tokens.bin> for mapping: {reason} ({code})",
    "OSError: libshard.so: failed to map segment: {reason}",
    "Exception: {reason} (os error {code})",
    "what():  filesystem error: cannot copy: {reason} [/tmp/build/a.o]",
    "RuntimeError: Error building extension 'fused_rope': fatal error: when writing output: {reason}",
    "OSError: Unable to synchronously open file (errno = {code}, error message = '{reason}')",
    "ValueError: UNKNOWN: Error reading local file [OS error {code}: {name} {reason}]",
    "cp: error writing '/out/model.tar': {reason}",
    "torch._dynamo.exc.BackendCompilerFailed: backend='inductor' raised: OSError: [Errno {code}] {reason}",
    "datasets.exceptions.DatasetGenerationError: preparing the split failed: [Errno {code}] {reason}",
    "E io_utils.cc:71] pwrite returned -1, errno {code} ({reason})",
]

# cudaError_t: its number, its name without the prefix, and what cudaGetErrorString says.
CUDA_ERRORS = {
    "gpu_memory": [(2, "MemoryAllocation", "out of memory")],
    "cuda_kernel": [
        (9, "InvalidConfiguration", "invalid configuration argument"),
        (700, "IllegalAddress", "an illegal memory access was encountered"),
        (701, "LaunchOutOfResources", "too many resources requested for launch"),
        (702, "LaunchTimeout", "the launch timed out and was terminated"),
        (710, "Assert", "device-side assert triggered"),
        (714, "HardwareStackError", "hardware stack error"),
        (715, "IllegalInstruction", "an illegal instruction was encountered"),
        (716, "MisalignedAddress", "misaligned address"),
        (717, "InvalidAddressSpace", "operation not supported on global/shared address space"),
        (718, "InvalidPc", "invalid program counter"),
        (719, "LaunchFailure", "unspecified launch failure"),
        (720, "CooperativeLaunchTooLarge", "too many blocks in cooperative launch"),
    ],
    "gpu_hardware": [
        (214, "ECCUncorrectable", "uncorrectable ECC error encountered"),
        (220, "NvlinkUncorrectable", "uncorrectable NVLink error detected during the execution"),
        (226, "Contained", "Invalid access of peer GPU memory over nvlink or a hardware error"),
    ],
    "device_setup": [
        (46, "DevicesUnavailable", "CUDA-capable device(s) is/are busy or unavailable"),
        (100, "NoDevice", "no CUDA-capable device is detected"),
        (101, "InvalidDevice", "invalid device ordinal"),
        (217, "PeerAccessUnsupported", "peer access is not supported between these two devices"),
    ],
    "environment": [
        (34, "StubLibrary", "CUDA driver is a stub library"),
        (35, "InsufficientDriver", "CUDA driver version is insufficient for CUDA runtime version"),
        (36, "CallRequiresNewerDriver", "API call is not supported in the installed CUDA driver"),
        (98, "InvalidDeviceFunction", "invalid device function"),
        (200, "InvalidKernelImage", "device kernel image is invalid"),
        (209, "NoKernelImageForDevice", "no kernel image is available for execution on the device"),
        (218, "InvalidPtx", "a PTX JIT compilation failed"),
        (222, "UnsupportedPtxVersion", "the provided PTX was compiled with an unsupported toolchain"),
        (803, "SystemDriverMismatch", "system has unsupported display driver / cuda driver combination"),
        (804, "CompatNotSupportedOnDevice", "forward compatibility was attempted on non supported HW"),
    ],
}
CUDA_WORDINGS = [
    "torch.AcceleratorError: CUDA error: {reason}",
    "RuntimeError: HIP error: {reason}",
    "RuntimeError: Triton Error [CUDA]: {reason}",
    "RuntimeError: cuda runtime error ({code}) : {reason} at /src/ops/scan.cu:88",
    "enqueue.cc:1402 NCCL WARN Cuda failure '{reason}'",
    "torch.distributed.DistBackendError: NCCL error, unhandled cuda error\nLast error:\nCuda failure {code} '{reason}'",
    "what():  [PG ID 2 Rank 5] Process group watchdog thread terminated with exception: CUDA error: {reason}",
    "cupy_backends.cuda.api.runtime.CUDARuntimeError: cudaError{name}: {reason}",
    "jaxlib.xla_extension.XlaRuntimeError: INTERNAL: failed to synchronize the stream: {reason}",
    "F gpu_stream.cc:61] Check failed: status == 0: {reason}",
    "OSError: (External) CUDA error({code}), {reason}. [Hint: 'cudaError{name}']",
    "RuntimeError: /te/common/util/cuda_runtime.cpp:52 in function launch: CUDA Error: {reason}",
    "Failed: Cuda error /kernels/all_reduce.cuh:310 '{reason}'",
    "thrust::system::system_error: parallel_for failed: cudaError{name}: {reason}",
]

SIGNALS = {
    "process_crash": [
        (11, "SIGSEGV", "Segmentation fault"),
        (6, "SIGABRT", "Aborted"),
        (4, "SIGILL", "Illegal instruction"),
    ],
    "host_memory": [(9, "SIGKILL", "Killed")],
    "scheduler": [(1, "SIGHUP", "Hangup"), (2, "SIGINT", "Interrupt")],
}
SIGNAL_WORDINGS = [
    "torch.multiprocessing.spawn.ProcessExitedException: process 3 terminated with signal {name}",
    "subprocess.CalledProcessError: Command '['python', 'fit.py']' died with <Signals.{name}: {code}>.",
    "mpirun noticed that process rank 6 on node n14 exited on signal {code} ({reason}).",
    "RuntimeError: worker 2 ended with exit code -{code} ({name})",
    "n14: rank 6 died from signal {code}",
    "ERROR the trainer process was ended by signal {name}: {reason}",
]

Reasons = dict[str, list[tuple[int, str, str]]]


def errno_reasons() -> Reasons:
    return {
        category: [(code := getattr(errno, name), name, os.strerror(code)) for name in names.split()]
        for category, names in ERRNOS.items()
    }


def rows(kind: str, reasons: Reasons, wordings: list[str]) -> Iterator[str]:
    for category, listed in reasons.items():
        for code, name, reason in listed:
            # A category with one reason gets every wording, or the wordings would come to stand for the others.
            count = len(wordings) if len(listed) == 1 else WORDINGS_A_REASON
            for wording in random.Random(name).sample(wordings, count):
                row = {"format": FORMAT, "category": category, "family": f"{kind}/{name}", "origin": "written"}
                yield json.dumps(row | {"text": wording.format(code=code, name=name, reason=reason)}) + "\n"


if __name__ == "__main__":
    composed = [
        *rows("errno", errno_reasons(), ERRNO_WORDINGS),
        *rows("cuda", CUDA_ERRORS, CUDA_WORDINGS),
        *rows("signal", SIGNALS, SIGNAL_WORDINGS),
    ]
    (BUILT_IN / "composed-reasons.jsonl").write_text("".join(composed), encoding="utf-8")
