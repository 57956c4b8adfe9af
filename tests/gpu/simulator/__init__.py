"""One simulated GPU for a CPU build of torch.

Its tensors have the device cuda:0, so the CUDA branches of ms_compat and of torch run, and backward passes run on a
device thread. It sees mixed devices, missing kernels, CPU generators, device-side asserts, use after a fork, and waits
for the device. It cannot show rounding, unsigned kernels, cuDNN's RNNs, fused attention, Triton, NCCL or two GPUs.
"""

import contextlib
import ctypes
import os
from pathlib import Path

import torch

from tests.gpu.simulator import cuda_only, faults, native, rules, runtime

SITE = str(Path(__file__).with_name("site"))

_library = None
_python_kernels = None
_report = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_char_p)(faults.report)


def install():
    global _library, _python_kernels
    if is_installed():
        return
    if torch.version.cuda:
        raise RuntimeError(f"the simulated GPU needs a CPU build of torch, but this is {torch.__version__}.")
    _library = native.load()
    _library.add_device()
    _library.start_kernels(_report)
    for name, rule in rules.operators(_type_number):
        stem, _, overload = name.partition(".")
        _library.add_kernel(f"aten::{stem}".encode(), overload.encode(), rule)
    _python_kernels = cuda_only.register()
    runtime.provide(_library)


def is_installed():
    return _library is not None


def pass_to_children():
    """Each Python that this process starts gets the GPU too, if it keeps PYTHONPATH and once it imports torch."""
    paths = SITE, os.environ.get("PYTHONPATH")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


@contextlib.contextmanager
def lagging():
    """In this block the device seems to be behind the host: no event is complete."""
    _library.set_lag(True)
    try:
        yield
    finally:
        _library.set_lag(False)


def _type_number(dtype):
    t = torch.empty(0, dtype=dtype)
    return _library.type_number(ctypes.c_void_p(t._cdata))
