"""Tensors that are not on the program's device: naming a place, moving there, and where operands meet."""

from __future__ import annotations

import contextlib
import gc
from typing import Any

import torch

from ms_compat._core import device, slot, tree
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._core.state import override, settings

_CPU, _META = torch.device("cpu"), torch.device("meta")
_TARGETS = {"CPU": "CPU", "cpu": "CPU", "GPU": "GPU", "Ascend": "Ascend", "npu": "Ascend"}


def named(name: object, argument: str = "device") -> torch.device:
    """The device that stands for one of MindSpore's, or one of torch's own."""
    if not isinstance(name, str | torch.device):
        raise TypeError(f"'{argument}' must be of type str, but got {name!r}.")
    kind, colon, number = str(name).partition(":")
    if kind not in (*_TARGETS, "cuda", "meta") or (colon and not number.isdecimal()):
        raise ValueError(f"'{argument}' must be 'CPU', 'GPU', 'Ascend', 'meta' or like 'cuda:0', but got {name!r}.")
    index = int(number) if colon else None
    if kind == "meta":
        return using(_META)
    if kind != "cuda":
        return using(_CPU if isinstance(name, torch.device) else device.stand_in(_TARGETS[kind], index))
    if (index or 0) >= torch.cuda.device_count():
        raise ValueError(f"'{argument}' is {str(name)!r}, but torch sees {torch.cuda.device_count()} GPUs.")
    return using(torch.device("cuda", torch.cuda.current_device() if index is None else index))


def name_of(place: torch.device) -> str:
    """In the program's own terms, so a CPU that stands in for an Ascend device is "Ascend:0"."""
    if place.type == "meta":
        return "meta"
    target = device.requested()
    if place == device.of_program():
        return target if target == "CPU" else f"{target}:{place.index or 0}"
    return "CPU" if place.type == "cpu" else f"{'GPU' if target == 'CPU' else target}:{place.index}"


def using(place: torch.device) -> torch.device:
    """`place`. Until a program uses a second device, operators need not look at where their operands are."""
    if place != device.of_program():
        settings.several_devices = True
    return place


def on(name: object) -> contextlib.AbstractContextManager[None]:
    """A block for a `device` argument: new tensors are made there, and operators run there."""
    return contextlib.nullcontext() if name is None else override(device=named(name))


def at(place: torch.device) -> contextlib.AbstractContextManager[None]:
    """`on`, for a device that a tensor is on."""
    return contextlib.nullcontext() if place == device.current() else override(device=using(place))


def chosen(name: object, otherwise: torch.device | None = None) -> torch.device:
    """What an optional `device` argument comes to."""
    return named(name) if name is not None else otherwise or device.current()


def of(x: TensorBase) -> torch.device:
    return x._t.device if x._recipe is None else x._recipe.device


def meeting_place(operands: Any) -> torch.device:
    """Where an operator runs: on the device of its operands, or if they have several, on a GPU."""
    places = [of(x) for x in tree.leaves(operands, TensorBase) if not x._is_placeholder]
    return max(places, key=lambda place: ("cpu", "cuda", "meta").index(place.type), default=device.of_program())


def move(x: TensorBase, place: torch.device) -> None:
    """Move `x` itself, so that all its names see that. A constant that goes to the meta device can come back."""
    if isinstance(x, ParameterBase):
        slot.convert(x, lambda t: t.to(place))
    elif x._recipe is not None:
        x._recipe = x._recipe.then(lambda t: t.to(place))
    elif not x._is_placeholder and x._t.device != place:
        values = vars(x).pop("_before_meta", x._t)
        if place.type == "meta":
            vars(x)["_before_meta"] = values
        x._t = values if values.is_meta else values.to(place)


def follow(old: torch.device | None) -> None:
    """The program has chosen another device than `old`. Take its tensors along, with the memory that they share."""
    if old is None or old.type == "meta" or old == (new := device.of_program()):
        return
    moved: dict[torch.UntypedStorage, torch.UntypedStorage] = {}

    def over_moved_memory(t: torch.Tensor) -> torch.Tensor:
        if t.requires_grad or t.is_conj() or t.is_neg():
            return t.to(new)
        if (memory := t.untyped_storage()) not in moved:
            moved[memory] = t.new_empty(0, dtype=torch.uint8).set_(memory).to(new).untyped_storage()
        return t.new_empty(0, device=new).set_(moved[memory], t.storage_offset(), t.shape, t.stride())

    for x in all_tensors():
        if of(x) == old:
            if x._recipe is not None:
                move(x, new)
            elif isinstance(x, ParameterBase):
                slot.convert(x, over_moved_memory)
            else:
                x._t = over_moved_memory(x._t)


def all_tensors() -> list[TensorBase]:
    """Each Tensor of the process that has values, or a recipe for them."""
    return [x for x in gc.get_objects() if issubclass(type(x), TensorBase) and _has_values(x)]


def _has_values(x: TensorBase) -> bool:
    """False for a placeholder, and for what a refused call of a constructor has left behind."""
    if isinstance(x, ParameterBase):
        return not vars(x).keys().isdisjoint(("_p", "_recipe"))
    return not x._is_placeholder and (x._recipe is not None or hasattr(x, "_t"))
