"""A call that is made again, or only tried, must not update the statistics of torch Modules inside a Cell."""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

import torch


@contextlib.contextmanager
def torch_buffers_kept() -> Iterator[None]:
    """Each torch Module that this thread calls in the block works on copies of its buffers."""
    thread, originals = threading.get_ident(), dict[int, tuple[Any, dict[str, torch.Tensor]]]()

    def copy_buffers(module: torch.nn.Module, args: Any) -> None:
        is_cell = "_params" in vars(module)  # whose writes go through `_core.aliasing`
        if threading.get_ident() == thread and not is_cell and id(module) not in originals:
            buffers = {name: t for name, t in module._buffers.items() if t is not None}
            originals[id(module)] = module._buffers, buffers
            for name, t in buffers.items():
                module._buffers[name] = t.clone()

    try:
        with torch.nn.modules.module.register_module_forward_pre_hook(copy_buffers):
            yield
    finally:
        for registry, buffers in originals.values():
            for name, t in buffers.items():
                registry[name] = t
