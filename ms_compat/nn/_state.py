"""A Cell's state by name, in MindSpore's terms or in torch's: both call these methods by the same names."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator, Mapping
from typing import Any

import torch

from ms_compat._core import aliasing, checks, device, dtypes, placement
from ms_compat._core.base import form_of, wrap
from ms_compat._core.errors import api
from ms_compat._core.state import settings
from ms_compat.common.tensor import Tensor
from ms_compat.nn._borrowed import Lenders
from ms_compat.nn._members import Members, forget


class State(Members):
    """These methods give Parameters and Tensors. Only the state dict of a torch Module above gets torch tensors."""

    def state_dict(self, *args: Any, destination: Any = None, prefix: str = "", keep_vars: bool = False) -> Any:
        """The Parameters and the persistent buffers, by attribute path."""
        given = dict(zip(("destination", "prefix", "keep_vars"), args, strict=False))
        destination, prefix = given.get("destination", destination), given.get("prefix", prefix)
        if destination is None:
            destination = OrderedDict()
            vars(destination).update(_metadata=OrderedDict(), _is_a_cells=True)
        state = super().state_dict(destination=destination, prefix=prefix, keep_vars=given.get("keep_vars", keep_vars))
        if not _is_torchs(state):
            borrowed = Lenders(self).parameters(self, "")
            state.update({prefix + path: parameter for path, parameter in borrowed if prefix + path in state})
        return state

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        if _is_torchs(destination):
            super()._save_to_state_dict(destination, prefix, keep_vars)
            return
        with vars(self)["_parameters"].showing(self._undrawn_forms()):
            super()._save_to_state_dict(destination, prefix, keep_vars)
        kept = {name: x for name, x in self._buffers.owners.items() if prefix + name in destination}
        destination.update({prefix + name: x for name, x in {**self._params, **kept}.items()})

    def _load_from_state_dict(self, state_dict: Any, prefix: str, local_metadata: Any, *rest: Any) -> None:
        """torch would draw each Parameter, to write over it. So those are loaded here, and torch sees their forms."""
        is_plain = not (self._load_state_dict_pre_hooks or local_metadata.get("assign_to_params_buffers"))
        shown, loaded = {}, {}
        for name, form in self._undrawn_forms().items() if is_plain and not settings.splits else ():
            parameter, value = self._params[name], state_dict.get(key := prefix + name)
            if key not in state_dict:
                shown[name] = form
            elif _fits(value, form) and aliasing.is_never_drawn(parameter):
                parameter._replace_values(value if isinstance(value, Tensor) else wrap(value))
                shown[name] = loaded[key] = form.detach()
        state_dict = {**state_dict, **loaded} if loaded else state_dict
        with vars(self)["_parameters"].showing(shown):
            super()._load_from_state_dict(state_dict, prefix, local_metadata, *rest)

    def load_state_dict(self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False) -> Any:
        """Take the values in `state_dict`, or with `assign` their memory. Returns the missing and the extra names."""
        if assign:
            state_dict = {name: x._t if isinstance(x, Tensor) else x for name, x in state_dict.items()}
        return super().load_state_dict(state_dict, strict, assign)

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
        """Each buffer as it was registered: a Tensor, or a torch tensor."""
        return self._named_members(_registered_buffers, prefix, recurse, remove_duplicate)

    def buffers(self, recurse: bool = True) -> Iterator[Any]:
        return (buffer for _, buffer in self._named_members(_registered_buffers, "", recurse))

    @api
    def get_sub_cell(self, target: str) -> Any:
        """The Cell at a dotted attribute path."""
        return torch.nn.Module.get_submodule(self, checks.instance("target", target, str))

    def to(self, *args: Any, **kwargs: Any) -> Any:
        """`Module.to`, which also takes MindSpore's types and device names."""
        return super().to(*map(_in_torch_terms, args), **{name: _in_torch_terms(v) for name, v in kwargs.items()})

    def to_empty(self, *, device: Any = None, recurse: bool = True) -> Any:
        return super().to_empty(device=_in_torch_terms(device), recurse=recurse)


def _fits(value: object, form: torch.Tensor) -> bool:
    is_dense = isinstance(value, Tensor) or (type(value) is torch.Tensor and value.layout is torch.strided)
    return is_dense and form_of(value).shape == form.shape and not value.is_meta  # type: ignore[attr-defined]


def _is_torchs(destination: dict[str, Any]) -> bool:
    """Whether a torch Module began this state dict."""
    return hasattr(destination, "_metadata") and not hasattr(destination, "_is_a_cells")


def _registered_buffers(module: torch.nn.Module) -> list[tuple[str, Any]]:
    owners = getattr(module._buffers, "owners", {})
    return [(name, owners.get(name, t)) for name, t in module._buffers.items()]


def _in_torch_terms(value: Any) -> Any:
    if isinstance(value, dtypes.Type):
        return dtypes.torch_dtype(value)
    if isinstance(value, str) and value.partition(":")[0] in (*device.TARGETS, "npu"):
        return placement.named(value)
    return value._t if isinstance(value, Tensor) else value
