"""Which Tensors are views of which, for the writes that cannot simply go to their shared memory.

A view holds its root: the first tensor of its line, with the views between left out. The root knows its views weakly.
A view through which no gradient passes, such as the result of `stop_gradient`, is the root of its own views.
"""

from __future__ import annotations

import weakref

import torch

from ms_compat._core import torch_internals
from ms_compat._core.base import ParameterBase, TensorBase, wrap

Group = list[TensorBase]
"""A root, and then the views that get their gradient from it."""


def link(view: TensorBase, source: TensorBase) -> None:
    view._root = root = source if source._root is None or source._is_cut else source._root
    if isinstance(root, ParameterBase):  # which is always written in place, so its views need not be told
        return
    if root._origin is not None:  # the view must not hold that, or `x = x[rows].T` in a loop would hold every `x`
        view._root = root = _hand_over(source := root)
        link(source, root)
    if (views := root._views) is None:
        root._views = [weakref.ref(view)]
    elif views and views[-1]() is None:  # as most views are by the time of the next
        views[-1] = weakref.ref(view)
    elif len(views) < root._views_limit:
        views.append(weakref.ref(view))
    else:
        root._views = views = [*map(weakref.ref, views_of(root)), weakref.ref(view)]
        root._views_limit = 2 * len(views) + TensorBase._views_limit


def views_of(root: TensorBase) -> list[TensorBase]:
    """Those that are alive. The others are forgotten."""
    if not root._views:
        return []
    views = [view for reference in root._views if (view := reference()) is not None and view._root is root]
    root._views = list(map(weakref.ref, views))
    return views


def unlink(x: TensorBase) -> None:
    """`x` is about to get other memory. The tensors that stay behind remain views of each other."""
    if views_of(x):
        _hand_over(x)
    if x._root is not None:
        x._root, x._is_cut = None, False


def _hand_over(root: TensorBase) -> TensorBase:
    """Another Tensor over the same torch tensor, which takes the place of `root` among the links."""
    heir = wrap(root._t)
    for view in views_of(root):
        view._root = heir
    heir._views, root._views = root._views, None
    if root._root is not None:
        heir._is_cut = True
        link(heir, root._root)
    root._root, root._is_cut = None, False
    return heir


def shares_memory(a: torch.Tensor, b: torch.Tensor) -> bool:
    """Where memory cannot be seen, as in a tracer, it may be shared."""
    if torch.compiler.is_compiling() or torch_internals.is_wrapped(a) or torch_internals.is_wrapped(b):
        return True
    return a.untyped_storage() is b.untyped_storage()


def family(x: TensorBase) -> list[Group]:
    """The Tensors over the memory of `x`, which is no Parameter. The first root spans them all."""
    top = x
    while top._root is not None and shares_memory(top._root._t, x._t):
        top = top._root
    if isinstance(top, ParameterBase):
        return [[top, x]]
    groups = [[top]]
    for group in groups:
        for view in views_of(group[0]):
            if view is x or (view._t.numel() and shares_memory(view._t, x._t)):
                if view._is_cut:
                    groups.append([view])
                else:
                    group.append(view)
    return groups


def root_in(groups: list[Group], x: TensorBase) -> TensorBase:
    return next(group[0] for group in groups if any(member is x for member in group))
