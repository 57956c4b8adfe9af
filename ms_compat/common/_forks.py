"""A fork of a process that has started CUDA cannot use it. So it computes on the CPU.

Each Tensor that it inherits from a GPU becomes a recipe, which asks the parent for the values when they are first read.
A data worker thus pays for the one table that it looks into, and not for the network beside it.
"""

from __future__ import annotations

import contextlib
import functools
import os
import socket
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any

import torch

from ms_compat._core import device, placement, slot
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._core.torch_internals import outside_transforms
from ms_compat.common.tensor._tensor import Tensor, Undrawn

_SMALL = 1 << 20
"""The parent keeps a tensor of up to this many bytes for as long as the child lives. A larger one it may free."""

_INHERITED: list[Any] = []
"""In a child, its line to the parent, and the torch tensors on the GPU. Even freeing one may call CUDA."""


class _Fork(threading.local):
    """One fork, from before it until after it."""

    tensors: list[TensorBase] | None = None

    def prepare(self) -> None:
        if not torch.cuda.is_initialized():
            return
        self.parents_end, self.childs_end = socket.socketpair()
        slot.DRAWING.acquire()  # the child must not inherit it from a thread that it lacks
        self.tensors = [x for x in placement.all_tensors() if placement.of(x).type == "cuda"]

    def go_on_as_parent(self) -> None:
        if (tensors := self._end()) is not None:
            self.childs_end.close()
            readers = [_reader(x) for x in tensors]
            threading.Thread(target=_serve, args=(self.parents_end, readers), daemon=True).start()

    def go_on_as_child(self) -> None:
        if (tensors := self._end()) is not None:
            self.parents_end.close()
            device.give_up_cuda()
            _INHERITED.append(self.childs_end)
            for number, x in enumerate(tensors):
                with outside_transforms():
                    form = torch.empty(x._form.shape, dtype=x._form.dtype, device="meta")
                source = functools.partial(_fetch, self.childs_end, number, form)
                _defer(x, slot.Recipe(form, torch.device("cpu"), source))

    def _end(self) -> list[TensorBase] | None:
        tensors, self.tensors = self.tensors, None
        if tensors is not None:
            slot.DRAWING.release()
        return tensors


def _reader(x: TensorBase) -> Callable[[], torch.Tensor | None]:
    """It gives None once `x` is gone, or has another shape or type."""
    layout, reference = (x._form.shape, x._form.dtype), weakref.ref(x)
    if x._recipe is None and x._form.nbytes <= _SMALL:
        return x._t.detach

    def read() -> torch.Tensor | None:
        x = reference()
        return x._t.detach() if x is not None and (x._form.shape, x._form.dtype) == layout else None

    return read


def _serve(requests: socket.socket, readers: list[Callable[[], torch.Tensor | None]]) -> None:
    """A request is a tensor's number and a pipe for its bytes, so the child's own threads and forks can all ask."""
    with requests:
        while (request := socket.recv_fds(requests, 4, 1))[0]:
            with contextlib.suppress(BrokenPipeError), open(request[1][0], "wb") as reply:
                if (t := readers[int.from_bytes(request[0], "little")]()) is not None:
                    reply.write(_bytes_of(t.cpu().resolve_conj().resolve_neg().contiguous()))


def _fetch(parent: socket.socket, number: int, form: torch.Tensor, box: slot.Box) -> torch.Tensor:
    t = torch.empty(form.shape, dtype=form.dtype, device="cpu")
    reading, writing = os.pipe()
    with open(reading, "rb") as reply:
        with open(writing, "wb"), contextlib.suppress(BrokenPipeError):
            socket.send_fds(parent, [number.to_bytes(4, "little")], [writing])
        if reply.readinto(_bytes_of(t)) < t.nbytes:
            raise RuntimeError(
                f"A forked process reads a Tensor of shape {tuple(t.shape)} that its parent had on the GPU, and no "
                "longer has. Keep the Tensor there, or hand over an array."
            )
    return t[tuple(slice(span.start, span.stop, span.step) for span in box)]


def _bytes_of(t: torch.Tensor) -> memoryview:
    return t.as_strided((t.numel(),), (1,)).view(torch.uint8).numpy().data


def _defer(x: Any, recipe: slot.Recipe) -> None:
    if isinstance(x, ParameterBase):
        is_trained = x.requires_grad
        _INHERITED.append(vars(x).pop("_p", None))
        x._recipe, x.requires_grad = recipe, is_trained
        return
    _INHERITED.append(x._form)
    if type(x) in (Tensor, Undrawn):
        x.__class__, x._recipe = Undrawn, recipe
    else:  # a user's subclass
        x._t = recipe.draw()


if sys.platform != "win32":
    _FORK = _Fork()
    os.register_at_fork(
        before=_FORK.prepare, after_in_parent=_FORK.go_on_as_parent, after_in_child=_FORK.go_on_as_child
    )
