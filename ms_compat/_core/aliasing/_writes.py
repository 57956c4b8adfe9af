"""How the contents of an existing tensor change: in place, or by giving it another torch tensor."""

import torch

from ms_compat._core import changes, indices, integer_tape, placement, slot, torch_internals
from ms_compat._core.aliasing import _origins, _taped
from ms_compat._core.aliasing._links import family, root_in, unlink
from ms_compat._core.base import ParameterBase, TensorBase, rebind, splitting
from ms_compat._core.state import open_tapes, override, settings, state


def storage(parameter: ParameterBase) -> torch.Tensor:
    """The tensor to update `parameter` through, in place and off the tape.

    `.data` skips torch's version check, so a backward pass that comes after the update sees the new value, as in
    eager MindSpore. A tracer would silently drop a write to `.data`, and gets the Parameter's own tensor.
    """
    if settings.splits and state.in_network:
        splitting.to_store(parameter, None)
    if state.rehearsal:
        return parameter._p.detach().clone()
    if state.graph is not None:
        state.graph.before_write(parameter)
    return parameter._p.detach() if torch.compiler.is_compiling() else parameter._p.data


def storages(parameters: list[ParameterBase]) -> list[torch.Tensor]:
    if state.rehearsal or torch.compiler.is_compiling() or (state.graph is not None and state.graph.guards_memory()):
        return [storage(parameter) for parameter in parameters]
    return [parameter._p.data for parameter in parameters]


def relocate(parameter: ParameterBase) -> None:
    """Move `parameter` to a copy of its memory, so that a write leaves alone what was read from it."""
    if torch_internals.in_functorch_transform() or torch.compiler.is_compiling():
        return
    old = parameter._p.detach()
    memory = old.clone()
    for tape in (state.tape or {}, *open_tapes.values()):
        stand_in = tape.get(id(parameter))
        if type(stand_in) is torch.Tensor and stand_in.untyped_storage() is old.untyped_storage():
            with torch.enable_grad():
                tape[id(parameter)] = _moved(stand_in.clone(), memory)
        elif isinstance(stand_in, integer_tape.TapedInteger):
            tape[id(parameter)] = integer_tape.pair(memory, stand_in.twin)
    _moved(parameter._p, memory)


def _moved(t: torch.Tensor, memory: torch.Tensor) -> torch.Tensor:
    if state.trace is not None:
        state.trace.move(t, memory)
    t.data = memory
    return t


def may_write_in_place(*tensors: torch.Tensor) -> bool:
    """Whether a write may go to memory that views share, and that a backward pass may yet read."""
    taped = state.tape is not None or any(t.requires_grad for t in tensors)
    return not taped and bool(changes.views_share_writes)


def assign(target: TensorBase, value: torch.Tensor) -> bool:
    """Give `target` the contents of `value`, which has its shape. Returns False if that took a new torch tensor."""
    if state.rehearsal and target._is_member:
        return True
    if settings.splits and state.in_network and isinstance(target, ParameterBase):
        value = splitting.to_store(target, value)
        with override(in_network=False):
            return assign(target, value)
    if isinstance(target, ParameterBase):
        if is_never_drawn(target):
            replace(target, value.to(target._form.dtype).expand(target._form.shape))
        elif not torch_internals.in_functorch_transform():
            storage(target).copy_(value.detach())
        elif torch_internals.is_batched(target._t):
            target._t.detach().copy_(value.detach())
        elif torch_internals.is_batched(value):
            raise RuntimeError("For 'vmap', a Parameter that is not mapped cannot take a value that is.")
        else:
            torch_internals.copy_outside_transforms(target._p, value)
    elif may_write_in_place(target._t, value):
        target._t.copy_(value)
    else:
        return _assign_on_tape(target, value.to(target._t.device, target._t.dtype, copy=True))
    return True


def _assign_on_tape(target: TensorBase, value: torch.Tensor) -> bool:
    """`assign`, where a backward pass may read the old values, or where views do not share writes."""
    groups = family(target)
    members = [member for group in groups for member in group]
    is_alone = len(members) == 1 and (torch.is_grad_enabled() or not target._t.requires_grad)
    is_trial = state.rehearsal and any(member._is_member for member in members)
    if is_alone or is_trial or not changes.views_share_writes:
        as_if_in_place(target, value)
    elif not _taped.is_plain(value, *(x._t for x in members)) or (state.trace is None and torch_internals.is_traced()):
        # torch can follow the views here, but raises if it needs the old values. So `a[i]` is left to its origin.
        if {*map(id, members)} - {*map(id, _origins.line_of(target))}:
            target._t.copy_(value)
            return True
        as_if_in_place(target, value)
    elif not value.numel() or any(_taped.repeats_elements(x._t) for x in (target, root_in(groups, target))):
        as_if_in_place(target, value)
    else:
        if state.trace is not None:
            state.trace.refuse("it writes in place to a tensor that has views, under a gradient")
        if not isinstance(members[0], ParameterBase):
            _taped.write(groups, target, indices.WHOLE, value)
        else:  # a Parameter is written off the tape. `target` has the gradient of `value` all the same
            rebind(target, _moved(value, target._t.data.copy_(value.detach())))
    return False


def is_never_drawn(parameter: ParameterBase) -> bool:
    """Whether a write of all of `parameter` can take the place of its recipe. A transform or a graph may look back."""
    is_watched = state.tape is not None or state.graph is not None or state.trace is not None
    has_recipe = parameter._recipe is not None and parameter._recipe.device.type != "meta"
    return has_recipe and not is_watched and not torch_internals.is_traced()


def as_if_in_place(target: TensorBase, value: torch.Tensor) -> None:
    """Give `target` another torch tensor. All its names see that, and so do graphs that hold it as a constant."""
    if state.graph is not None and state.graph.constants.is_constant(target):
        state.graph.passes.note_write(target, "_t")
    target._is_assigned = True
    unlink(target)
    rebind(target, value)


def replace(target: TensorBase, value: torch.Tensor) -> None:
    """Make `target` hold `value`, of any shape and type. Earlier views and arrays of it keep the old contents."""
    if state.rehearsal and target._is_member:
        return
    if not isinstance(target, ParameterBase):
        unlink(target)
        rebind(target, value)
    elif settings.splits and state.in_network:
        assign(target, value)
    elif state.tape is None and value.is_meta is not (placement.of(target).type == "meta"):
        slot.fill(target, value.detach().clone(memory_format=torch.contiguous_format))
    elif is_never_drawn(target):
        slot.fill(target, value.detach().to(placement.of(target), copy=True, memory_format=torch.contiguous_format))
    elif (state.tape is not None or state.trace) and (value.shape, value.dtype) == (target._t.shape, target._p.dtype):
        assign(target, value)  # the Parameter's stand-in on the tape reads the old memory, and so does a trace
    else:
        if state.trace:
            state.trace.refuse("it changes the shape or the type of a Parameter")
        if state.graph is not None:
            state.graph.passes.note_write(target._p, "data")
        if not value.is_floating_point() and not value.is_complex():
            target._p.requires_grad_(False)
        target._p.data = slot.ordinary(value.detach()).to(target._p.device)  # frees the old memory before the copy
        target._p.data = target._p.data.clone(memory_format=torch.contiguous_format)
