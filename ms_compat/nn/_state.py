"""A Cell's state by name, in MindSpore's terms or in torch's: both call these methods by the same names."""

from __future__ import annotations

import contextvars
import sys
from collections.abc import Iterator
from typing import Any

import torch

from ms_compat._core import checks, device, dtypes
from ms_compat._core.base import wrap
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.nn._members import Members, forget

_wants_tensors = contextvars.ContextVar("wants_tensors", default=False)


def _caller_uses_torch() -> bool:
    """Whether the method that asks was called from a module that imports torch."""
    return sys._getframe(2).f_globals.get("torch") is torch


class State(Members):
    """MindSpore code gets Parameters and Tensors from these methods, and torch code gets torch tensors."""

    def state_dict(self, *args: Any, destination: Any = None, prefix: str = "", keep_vars: bool = False) -> Any:
        """The Parameters and the persistent buffers, by attribute path."""
        token = _wants_tensors.set(_wants_tensors.get() or not _caller_uses_torch())
        try:
            return super().state_dict(*args, destination=destination, prefix=prefix, keep_vars=keep_vars)
        finally:
            _wants_tensors.reset(token)

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        super()._save_to_state_dict(destination, prefix, keep_vars)
        if _wants_tensors.get():
            kept = {name: x for name, x in self._buffers.owners.items() if prefix + name in destination}
            destination.update({prefix + name: x for name, x in {**self._params, **kept}.items()})

    def register_buffer(self, name: str, tensor: Any, persistent: bool = True) -> None:
        """Keep a tensor that is part of the state, but is no Parameter."""
        if not isinstance(tensor, Tensor):
            super().register_buffer(name, tensor, persistent)
            forget(name, self._buffers.owners, vars(self))
            return
        super().register_buffer(name, tensor._t, persistent)
        tensor._is_member = True
        vars(self)[name] = self._buffers.owners[name] = tensor

    def named_buffers(self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True) -> Iterator[Any]:
        if _caller_uses_torch():
            return super().named_buffers(prefix, recurse, remove_duplicate)
        return self._named_members(_buffers_as_tensors, prefix, recurse, remove_duplicate)

    def buffers(self, recurse: bool = True) -> Iterator[Any]:
        if _caller_uses_torch():
            return super().buffers(recurse)
        return (buffer for _, buffer in self._named_members(_buffers_as_tensors, "", recurse))

    @api
    def get_sub_cell(self, target: str) -> Any:
        """The Cell at a dotted attribute path."""
        return torch.nn.Module.get_submodule(self, checks.instance("target", target, str))

    def to(self, *args: Any, **kwargs: Any) -> Any:
        """`Module.to`, which also takes MindSpore's types and device names."""
        return super().to(*map(_in_torch_terms, args), **{name: _in_torch_terms(v) for name, v in kwargs.items()})

    def to_empty(self, *, device: Any = None, recurse: bool = True) -> Any:
        return super().to_empty(device=_in_torch_terms(device), recurse=recurse)


def _buffers_as_tensors(module: torch.nn.Module) -> list[tuple[str, Tensor]]:
    owners = getattr(module._buffers, "owners", {})
    return [(name, owners[name] if name in owners else wrap(t)) for name, t in module._buffers.items() if t is not None]


def _in_torch_terms(value: Any) -> Any:
    if isinstance(value, dtypes.Type):
        return dtypes.torch_dtype(value)
    if isinstance(value, str) and value.partition(":")[0] in device.TARGETS:
        return device.current()
    return value._t if isinstance(value, Tensor) else value
