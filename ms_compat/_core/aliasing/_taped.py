"""Writing in place under a gradient, at the cost of the part that is written.

torch's own in-place write raises if the backward pass needs the old values, and copies the whole gradient. Here the
memory is written only when nothing else holds it, and the tensors over it first move to a copy otherwise. Backwards,
one gradient is handed down the line of writes and reads, each of which changes its own part of that.
"""

from __future__ import annotations

import weakref
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch

from ms_compat._core import indices, torch_internals
from ms_compat._core.aliasing._links import Group, root_in
from ms_compat._core.base import TensorBase, rebind
from ms_compat._core.indices import Parsed

_ALIGNMENT = 16
"""The bytes of the widest element."""

_ELEMENTS_PER_NODE = 1024
"""Looking at one node of the tape takes less time than copying this many elements."""


class Window(NamedTuple):
    """Where a view lies in the memory of its root."""

    shape: torch.Size
    strides: tuple[int, ...]
    offset: int

    @classmethod
    def of(cls, view: torch.Tensor, root: torch.Tensor) -> Window:
        return cls(view.shape, view.stride(), int(view.storage_offset() - root.storage_offset()))

    def on(self, root: torch.Tensor) -> torch.Tensor:
        return root.as_strided(self.shape, self.strides, root.storage_offset() + self.offset)


def is_plain(*tensors: torch.Tensor) -> bool:
    """Whether these are ordinary tensors, whose memory can be looked at."""
    if torch.compiler.is_compiling() or torch_internals.in_functorch_transform():
        return False
    return all(type(t) in (torch.Tensor, torch.nn.Parameter) and not t.is_inference() for t in tensors)


def span(t: torch.Tensor) -> range:
    """The elements of its memory from the first of `t` to the last."""
    start = int(t.storage_offset())
    return range(start, start + 1 + sum((length - 1) * step for length, step in zip(t.shape, t.stride(), strict=True)))


def repeats_elements(t: torch.Tensor) -> bool:
    """Whether two elements of `t` may be one in memory, as after a broadcast."""
    reach = 0
    for step, length in () if t.is_contiguous() else sorted(zip(t.stride(), t.shape, strict=True)):
        if length > 1 and step <= reach:
            return True
        reach += (length - 1) * step
    return False


def write(groups: list[Group], x: TensorBase, index: Parsed, value: torch.Tensor) -> None:
    """`x[index] = value`, for `groups` alone to see. `x` is in one of them, whose root repeats no element.

    A caller that holds a torch tensor of theirs makes this copy the memory.
    """
    root = root_in(groups, x)
    window = None if x is root else Window.of(x._t, root._t)
    views = [(view, group[0], Window.of(view._t, group[0]._t)) for group in groups for view in group[1:]]
    roots, is_recorded = [group[0] for group in groups], torch.is_grad_enabled()
    with torch.enable_grad():
        for each in roots:
            rebind(each, _successor(each._t, value if each is root and is_recorded else None))
        for view, its_root, _ in views:
            view._t = its_root._t
        try:
            _take_memory(roots, value)
            memory = root._t.data
            indices.put(memory if window is None else window.on(memory), index, value.detach())
            if is_recorded and (node := root._t.grad_fn) is not None:
                vars(node).update(window=window, index=_kept(index))
                root._is_written_in_parts = True
        finally:
            for view, its_root, its_window in views:
                rebind(view, its_window.on(its_root._t))


def read(x: TensorBase, index: Parsed) -> torch.Tensor | None:
    """The view `x[index]` as a step in the line of writes to `x`, if it has one. That gives `x` a new torch tensor."""
    t = x._t
    is_view = not index[0] and not any(isinstance(item, torch.Tensor | bool) for item in index[1])
    if not (is_view and torch.is_grad_enabled() and x._root is None and is_plain(t) and _is_step(t.grad_fn)):
        return None
    whole, part = _Read.apply(t, index)
    rebind(x, whole)
    return part


def _successor(t: torch.Tensor, value: torch.Tensor | None) -> torch.Tensor:
    """A tensor with the memory and the history of `t`, and a place on the tape for a write of `value`."""
    is_taped = t.requires_grad or (value is not None and value.requires_grad)
    return _Write.apply(t, value) if is_taped else t.data


def _kept(index: Parsed) -> Parsed:
    return index[0], tuple(item.clone() if isinstance(item, torch.Tensor) else item for item in index[1])


# Owning the memory.


def _take_memory(roots: list[TensorBase], value: torch.Tensor) -> None:
    """See to it that only `roots` hold their memory."""
    top = roots[0]._t
    storage = top.untyped_storage()
    if storage.resizable():  # otherwise it is lent by NumPy or the like, where others may read it unseen
        saved = _saved_tensors(value, top.numel() // _ELEMENTS_PER_NODE)
        while torch_internals.holders(storage) > len(roots) and (entry := next(saved, None)) is not None:
            _set_aside(entry, top)
        if torch_internals.holders(storage) == len(roots):
            return
    elements, size = span(top), top.element_size()
    start = elements.start * size // _ALIGNMENT * _ALIGNMENT
    copy = top.new_empty(0, dtype=torch.uint8).set_(storage)[start : elements.stop * size].clone().untyped_storage()
    for t in (root._t for root in roots):
        t.data = t.new_empty(0).set_(copy, t.storage_offset() - start // t.element_size(), t.shape, t.stride())


def _saved_tensors(value: torch.Tensor, most_nodes: int) -> Iterator[Any]:
    """What the last steps to `value` have saved for the backward pass. In `x[i] = f(x[i - 1])`, that is part of `x`."""
    nodes, seen = [value.grad_fn], {None, value.grad_fn}
    for node in nodes:
        if node is not None and not _is_step(node):
            yield from torch_internals.saved_by(node)
            found = {parent for parent, _ in node.next_functions} - seen
            if len(nodes) < most_nodes:
                nodes += found
                seen |= found


def _set_aside(entry: Any, whole: torch.Tensor) -> None:
    """Have the tape keep a copy instead, if it has saved a small part of `whole`."""
    t: Any = entry.data if entry.unpack_hook is None else None
    is_small = type(t) is torch.Tensor and t.layout is torch.strided and 2 * t.numel() <= whole.numel()
    if is_small and t.untyped_storage() is whole.untyped_storage():
        entry.register_hooks(lambda part: part.detach().clone(), lambda copy: copy)


# The steps on the tape.


class _Write(torch.autograd.Function):
    """The node gets its `index` and `window` once the write has succeeded. Until then it passes the gradient on."""

    @staticmethod
    def forward(ctx: Any, t: torch.Tensor, value: torch.Tensor | None) -> torch.Tensor:
        _begin_step(ctx, t)
        ctx.index, ctx.strides, ctx.value_shape = None, t.stride(), None if value is None else value.shape
        return t.data

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor | None]:
        if ctx.index is None:
            return gradient, None
        if not _was_handed(ctx, gradient) or gradient.stride() != ctx.strides:
            gradient = gradient.new_empty_strided(gradient.shape, ctx.strides).copy_(gradient)
        written = gradient if ctx.window is None else ctx.window.on(gradient)
        part = indices.pick(written, ctx.index).clone()
        indices.put(written, ctx.index, part.new_zeros(()))
        part = part[(None,) * (len(ctx.value_shape) - part.ndim)].sum_to_size(ctx.value_shape)
        return _hand_on(ctx, gradient), part


class _Read(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, t: torch.Tensor, index: Parsed) -> tuple[torch.Tensor, torch.Tensor]:
        _begin_step(ctx, t)
        ctx.index = index
        return t.data, indices.pick(t.data, index).data

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor, part: torch.Tensor) -> tuple[torch.Tensor, None]:
        if not _was_handed(ctx, gradient):
            gradient = gradient + part.new_zeros(())  # a copy, which under `vmap` is mapped if `part` is
        indices.pick(gradient, ctx.index).add_(part)
        return _hand_on(ctx, gradient), None


def _is_step(node: object) -> bool:
    return hasattr(node, "handed")


def _begin_step(node: Any, t: torch.Tensor) -> None:
    node.handed, node.source, node.is_watched = None, weakref.ref(t), torch_internals.has_hooks(t)


def _hand_on(node: Any, gradient: torch.Tensor) -> torch.Tensor:
    """Let the step before change `gradient`, if no hook and no caller of torch's can ask for it in between."""
    if _is_step(before := node.next_functions[0][0]) and node.source() is None and not node.is_watched:
        before.handed = weakref.ref(gradient)
    return gradient


def _was_handed(node: Any, gradient: torch.Tensor) -> bool:
    handed, node.handed = node.handed, None
    return handed is not None and handed() is gradient and not torch.is_grad_enabled() and is_plain(gradient)
