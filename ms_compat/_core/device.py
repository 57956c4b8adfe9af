"""Which device the program has, and so where a new tensor lives."""

import os
import sys

import numpy as np
import torch

from ms_compat._core.state import state

TARGETS = ("Ascend", "GPU", "CPU")


def _number_in(*variables: str) -> int | None:
    return next((int(text) for name in variables if (text := os.environ.get(name, "").strip()).isdecimal()), None)


def local_rank() -> int | None:
    """Under torchrun or mpirun, this process's place on its machine. Each takes another GPU."""
    return _number_in("LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK")


DEFAULT_ID = _number_in("LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "DEVICE_ID") or 0

_requested_target: str | None = None
_requested_id = DEFAULT_ID
_device: torch.device | None = None
_announced: set[str] = set()
_conv_takes_tf32 = False
_cuda_has_failed = False
_is_cut_off = False

if sys.platform != "win32":  # a fork has none of OpenMP's threads, and would wait for them for ever
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def current() -> torch.device:
    """The device for new tensors: that of the innermost scope, or else the program's."""
    return state.device or _device or of_program()


def of_program() -> torch.device:
    """It is chosen on first use, so that neither importing nor `set_context` touches CUDA."""
    global _device
    if _device is None:
        _device = _opened(choose())
    return _device


def _opened(device: torch.device) -> torch.device:
    """A GPU may be listed and yet unusable, as with an old driver."""
    global _cuda_has_failed
    if device.type == "cuda":
        try:
            torch.cuda.init()
        except (RuntimeError, AssertionError) as error:
            if os.environ.get("MS_COMPAT_DEVICE"):
                raise
            _cuda_has_failed = True
            print(f"ms_compat: running on the CPU, since CUDA does not start: {error}", file=sys.stderr)
            return choose()
        torch.cuda.set_device(device)
        torch.backends.cudnn.allow_tf32 = _conv_takes_tf32
    elif device.type == "cpu":
        _keep_freed_memory()
    return device


def _keep_freed_memory() -> None:
    """Let a step reuse the pages of the one before. Faulting them in again can be a fifth of its time.

    Unless the user has set its limits, glibc keeps twice the largest block under 32 MiB that it has seen freed. So free
    such a block, of which no page is touched.
    """
    np.empty((32 << 20) - (64 << 10), np.uint8)


def give_up_cuda() -> None:
    """This process is a fork of one that has started CUDA, and has only the CPU whatever it asks for."""
    global _device, _is_cut_off
    _device, _is_cut_off, state.device = None, True, None


def request(target: str | None, device_id: int | None) -> torch.device | None:
    """Record what `set_context` asked for, and say so once if it gets something else. Returns the device in use."""
    global _requested_target, _requested_id, _device
    _requested_target = target or _requested_target
    _requested_id = _requested_id if device_id is None else device_id
    before, _device = _device, None
    if target is not None and target != _target_of(choose()) and target not in _announced:
        _announced.add(target)
        print(f"ms_compat: device_target {target!r} runs on {choose()}.", file=sys.stderr)
    return before


def requested() -> str:
    """The `device_target` that the program asked for, or else the one that it has."""
    return _requested_target or _target_of(choose())


def target() -> str:
    """`requested`, or the name of the `DeviceCtx` around the call."""
    return state.device_target or requested()


def allow_tf32(conv: bool | None = None, matmul: bool | None = None) -> None:
    """Let CUDA run float32 in TF32. torch would by default for convolutions, and its setting for products stands."""
    global _conv_takes_tf32
    if conv is not None:
        _conv_takes_tf32 = torch.backends.cudnn.allow_tf32 = conv
    if matmul:
        torch.backends.cuda.matmul.allow_tf32 = True
    elif matmul is not None:
        torch.set_float32_matmul_precision("highest")


def _parse(name: str) -> torch.device:
    """Read a device as a user types it: "cpu", "CUDA:1" or "GPU"."""
    try:
        return torch.device(name.strip().lower().replace("gpu", "cuda"))
    except RuntimeError:
        raise ValueError(f"a device is written like 'cpu', 'cuda' or 'cuda:1', but got {name!r}.") from None


def choose() -> torch.device:
    """`MS_COMPAT_DEVICE` if it is set. Otherwise CUDA if there is any, unless the program asked for the CPU."""
    return _device_for(_requested_target, _requested_id)


def stand_in(target: str, device_id: int | None) -> torch.device:
    """The device that a tensor goes to when it is sent to one of `TARGETS`."""
    if target == requested() and device_id is None:
        return of_program()
    if target == "CPU":
        return torch.device("cpu")
    return _device_for(target, _requested_id if device_id is None else device_id)


def _device_for(target: str | None, device_id: int) -> torch.device:
    if _is_cut_off:
        return torch.device("cpu")
    if name := os.environ.get("MS_COMPAT_DEVICE"):
        device = _parse(name)
        if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
            raise RuntimeError(f"MS_COMPAT_DEVICE is {name!r}, but torch sees {torch.cuda.device_count()} GPUs.")
    else:
        has_gpu = target != "CPU" and not _cuda_has_failed and torch.cuda.device_count()
        device = torch.device("cuda" if has_gpu else "cpu")
    if device.type == "cuda" and device.index is None:
        return torch.device("cuda", device_id % torch.cuda.device_count())
    return device


def _target_of(device: torch.device) -> str:
    return "GPU" if device.type == "cuda" else "CPU"
