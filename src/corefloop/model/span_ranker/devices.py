"""Which device a model runs on, and why a GPU that is present may go unused."""

import os
import re
import shutil
import subprocess
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import torch

from corefloop.common.cores import usable_cores
from corefloop.common.errors import CorefloopError

_SECONDS_TO_ANSWER = 20


def chosen_device(wanted: str) -> str:
    is_usable = wanted != "cpu" and torch.cuda.is_available() and not _why_unsupported()
    return "cuda" if is_usable else "cpu"


def limit_threads() -> None:
    """torch counts the machine's cores, though a container may be allowed only a few of them."""
    if "OMP_NUM_THREADS" not in os.environ and torch.get_num_threads() > usable_cores():
        torch.set_num_threads(usable_cores())


@contextmanager
def gpu_errors_explained() -> Iterator[None]:
    """For a block that moves a model to its device."""
    try:
        yield
    except RuntimeError as error:
        raise CorefloopError(
            f"The model cannot be put on the GPU ({str(error).splitlines()[0]}). Free the GPU, or "
            "choose the device cpu."
        ) from None


def has_bfloat16_gpu() -> bool:
    """A T4 says that it has bfloat16, but only emulates it, which is slower than float32."""
    return torch.cuda.is_bf16_supported(including_emulation=False)


def why_gpu_is_unusable() -> str | None:
    """Nothing if torch can use a GPU, or if the machine has none."""
    with warnings.catch_warnings(action="ignore"):
        if torch.cuda.is_available():
            return _why_unsupported()
    if not (gpu := _nvidia_gpu()):
        return None
    if torch.version.cuda is None:
        cause = f"torch {torch.__version__} was built without CUDA. Install its CUDA build."
    elif (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) in ("", "-1"):
        cause = f"CUDA_VISIBLE_DEVICES is {visible!r}, which hides it."
    else:
        cause = (
            f"torch is built for CUDA {torch.version.cuda}, and cannot start it. Upgrade the "
            "driver, or install a build of torch for the CUDA version that `nvidia-smi` shows."
        )
    return f"The GPU ({gpu}) is not used: {cause}"


def _why_unsupported() -> str | None:
    """torch says that a GPU is available even if it has no code that can run on it."""
    if torch.version.cuda is None:  # A build for AMD's GPUs names them otherwise.
        return None
    try:
        major, minor = torch.cuda.get_device_capability()
    except RuntimeError as error:
        return f"The GPU is not used: CUDA cannot start it ({str(error).splitlines()[0]})."
    built = re.findall(r"(sm|compute)_(\d+)", " ".join(torch.cuda.get_arch_list()))
    # Machine code runs on later GPUs of its own generation, and PTX on all later ones.
    oldest = {"sm": 10 * major, "compute": 0}
    if not built or any(oldest[kind] <= int(n) <= 10 * major + minor for kind, n in built):
        return None
    supported = ", ".join(f"{n / 10}" for n in sorted({int(n) for _, n in built}))
    return (
        f"The GPU ({torch.cuda.get_device_name()}) is not used: its compute capability is "
        f"{major}.{minor}, and torch {torch.__version__} is built for {supported}. Install a "
        "build of torch that supports it."
    )


def _nvidia_gpu() -> str | None:
    """Its name and driver; or the complaint of a driver that was upgraded without a restart."""
    if not shutil.which("nvidia-smi"):
        return None
    command = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    with suppress(OSError, subprocess.TimeoutExpired):
        said = subprocess.run(command, capture_output=True, text=True, timeout=_SECONDS_TO_ANSWER)
        first = said.stdout.strip().partition("\n")[0]
        if said.returncode == 0:
            return first.replace(", ", ", driver ") or None
        return first if "mismatch" in first else None
    return None
