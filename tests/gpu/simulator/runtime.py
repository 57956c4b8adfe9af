"""The functions under `torch.cuda` that a CPU build lacks. torch's own Python runs on top of them."""

import ctypes
import os

import torch

GPU = torch.device("cuda", 0)


def provide(library):
    generator = torch.Generator(GPU)
    library.set_default_generator(ctypes.c_void_p(generator._cdata))
    vars(torch._C).update(
        _cuda_init=lambda: os.register_at_fork(after_in_child=_enter_bad_fork),
        _cuda_getDeviceCount=lambda: 1,
        _cuda_getDevice=lambda: 0,
        _cuda_setDevice=_select,
        _cuda_synchronize=lambda: torch.Stream(GPU).synchronize(),
        _cuda_set_sync_debug_mode=lambda mode: library.set_sync_debug_mode(mode),
        _cuda_get_sync_debug_mode=lambda: library.get_sync_debug_mode(),
        _cuda_getCurrentRawStream=lambda index: 0,
        _cuda_memoryStats=lambda index: {},
        _cuda_emptyCache=lambda: None,
        _cuda_resetPeakMemoryStats=lambda index: None,
    )
    vars(torch.cuda).update(
        default_generators=(generator,),
        is_current_stream_capturing=lambda: False,
        _cudart=object(),
        _device_count_nvml=lambda: -1,
        _exchange_device=lambda index: _select(index),  # Dynamo wants these to be two functions
        _maybe_exchange_device=lambda index: _select(index),
    )
    torch.cuda.graphs._cuda_isCurrentStreamCapturing = lambda: False
    torch.backends.cudnn.m.is_acceptable = lambda t: False
    _provide_storages()


def _select(index):
    if index > 0:
        raise RuntimeError("CUDA error: invalid device ordinal")
    return 0


def _enter_bad_fork():
    torch.cuda._is_in_bad_fork = lambda: True


def _provide_storages():
    """A CPU build cannot allocate a CUDA storage except through a tensor. Copying and loading both need one."""

    def on_gpu(storage):
        return (
            torch.empty(0, dtype=torch.uint8, device=storage.device).set_(storage).to(GPU, copy=True).untyped_storage()
        )

    clone = torch.UntypedStorage.clone
    torch.UntypedStorage.clone = lambda storage: on_gpu(storage) if storage.device == GPU else clone(storage)
    torch.serialization.register_package(0, lambda _: None, lambda s, place: on_gpu(s) if "cuda" in place else None)
