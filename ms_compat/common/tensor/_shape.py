"""Tensor methods that reshape, slice, reorder, split or repeat."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from ms_compat._core import changes, checks
from ms_compat._core.aliasing import wrap_reinterpreted, wrap_view
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.dtypes import Type, torch_dtype
from ms_compat._core.errors import api, op
from ms_compat._core.old_calls import in_forms, old_form, renamed
from ms_compat._ops import _old_forms, _short_paths
from ms_compat._ops._short_paths import tried_first
from ms_compat._ops.indexing import slicing
from ms_compat._ops.nn import patches
from ms_compat._ops.shape import joining, padding, reordering, shaping

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


def _flatten(x: TensorBase, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    return shaping.flatten(x, start_dim=start_dim, end_dim=end_dim)


def _flatten_in_order(x: TensorBase, order: str = "C", *, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    return shaping.flatten(x, order, start_dim=start_dim, end_dim=end_dim)


def _repeat_whole(x: TensorBase, *counts: Any, repeats: Any = None) -> Tensor:
    dims = checks.integers("repeats", _packed(counts if repeats is None else (*counts, repeats)))
    if len(dims) < x._t.ndim:
        raise ValueError(
            f"For 'repeat', 'repeats' must have a count for each of the {x._t.ndim} axes, but got {dims}. "
            "To repeat each element, as older releases do, choose release 2.0."
        )
    return joining.tile(x, dims)


class ShapingMethods(TensorBase):
    __slots__ = ()

    ravel = shaping.ravel
    swapaxes = tried_first(_short_paths.swapaxes)(old_form(None, _old_forms.swapaxes)(shaping.swapaxes))
    swapdims = shaping.swapaxes
    moveaxis = movedim = shaping.moveaxis
    t = shaping.t
    adjoint = shaping.adjoint
    reshape_as = view_as = shaping.view_as
    expand_as = renamed(x="other")(shaping.expand_as)
    expand_dims = unsqueeze = shaping.expand_dims
    split = old_form(changes.split_takes_count, _old_forms.split)(
        renamed(split_size="split_size_or_sections", dim="axis")(joining.split)
    )
    chunk = renamed(dim="axis")(joining.chunk)
    unbind = joining.unstack
    tensor_split = joining.tensor_split
    vsplit = joining.vsplit
    hsplit = joining.hsplit
    dsplit = joining.dsplit
    narrow = renamed(axis="dim")(slicing.narrow_view)
    slice_scatter = slicing.slice_scatter
    select_scatter = slicing.select_scatter
    flip = reverse = reordering.flip
    fliplr = reordering.fliplr
    flipud = reordering.flipud
    roll = reordering.roll
    rot90 = reordering.rot90
    unfold = patches.unfold

    def reverse_sequence(self, seq_lengths: TensorBase, seq_dim: int = 0, batch_dim: int = 0) -> Tensor:
        return reordering.reverse_sequence(self, seq_lengths, seq_dim, batch_dim)

    @tried_first(_short_paths.reshape)
    def reshape(self, *lengths: Any, shape: checks.Shape | None = None) -> Tensor:
        return shaping.reshape(self, _packed(lengths if shape is None else (*lengths, shape)))

    @renamed(multiples="dims", reps="dims")
    def tile(self, dims: checks.Shape, *counts: int) -> Tensor:
        return joining.tile(self, _packed((dims, *counts)))

    @tried_first(_short_paths.reshape)
    @op
    def view(self, *shape: Any) -> Tensor:
        """`reshape`, or given a type, the same bytes read as that type."""
        if len(shape) == 1 and isinstance(shape[0], Type):
            dtype = torch_dtype(shape[0])
            return wrap_view(self._t, self) if dtype is self._t.dtype else wrap_reinterpreted(dtype, self)
        if not shape:
            raise ValueError("'shape' must be given.")
        return self.reshape(*shape)

    @op
    def resize(self, *new_shape: Any) -> Tensor:
        """A new tensor of that shape, with the elements cut short or followed by zeros."""
        shape = checks.integers("new_shape", _packed(new_shape), at_least=0) if new_shape else self._t.shape
        flat = unwrap(self).reshape(-1)
        return wrap(padding.with_constant(flat, [(0, math.prod(shape) - len(flat))], 0).reshape(shape))

    @op
    def sum_to_size(self, *size: Any) -> Tensor:
        """Undo a broadcast from the shape `size` by summing."""
        t = unwrap(self)
        total = t.sum_to_size(checks.integers("size", _packed(size), at_least=0))
        return wrap_view(
            total if total.dtype is t.dtype or changes.integer_reductions_widen else total.to(t.dtype), self
        )

    @in_forms(_flatten, _flatten_in_order)
    def flatten(self, *args: Any, **kwargs: Any) -> Tensor:
        """`flatten(order="C", *, start_dim=0, end_dim=-1)`, or `flatten(start_dim=0, end_dim=-1)`."""
        return (_flatten_in_order if "order" in kwargs or (args and isinstance(args[0], str)) else _flatten)(
            self, *args, **kwargs
        )

    @renamed(dim="axis")
    def squeeze(self, axis: checks.Axes = None) -> Tensor:
        return shaping.squeeze(self, axis)

    def permute(self, *axis: Any) -> Tensor:
        return shaping.permute(self, _packed(axis))

    @api
    def transpose(self, *axes: Any, dim0: int | None = None, dim1: int | None = None) -> Tensor:
        """Put the axes in the given order, or reverse them. Where the release does so, two ints swap two axes."""
        if dim0 is not None or dim1 is not None:
            return shaping.swapaxes(self, *axes, *(dim for dim in (dim0, dim1) if dim is not None))
        if len(axes) == 2 and (axes != (1, 0) or self._t.ndim != 2) and changes.transpose_swaps:
            return shaping.swapaxes(self, *axes)
        return self.permute(*axes) if axes else self.T

    @property
    def T(self) -> Tensor:
        """All axes reversed."""
        return shaping.permute(self, tuple(reversed(range(self._t.ndim))))

    @property
    @api
    def H(self) -> Tensor:
        """The conjugate transpose of a matrix."""
        checks.rank("input", self._t, 2)
        return shaping.adjoint(self)

    @property
    def mT(self) -> Tensor:
        """The last two axes swapped."""
        return shaping.swapaxes(self, -2, -1)

    mH = property(shaping.adjoint)

    @tried_first(_short_paths.broadcast_to)
    @renamed(size="shape")
    def broadcast_to(self, shape: checks.Shape, *lengths: int) -> Tensor:
        return shaping.broadcast_to(self, _packed((shape, *lengths)))

    expand = broadcast_to

    @in_forms(_repeat_whole, joining.repeat_interleave)
    def repeat(self, *args: Any, **kwargs: Any) -> Tensor:
        """`repeat(*repeats)`, which tiles, or `repeat(repeats, axis=None)`, which repeats each element.

        The release decides, unless `axis` is given by name.
        """
        if "axis" not in kwargs and changes.repeat_tiles:
            return _repeat_whole(self, *args, **kwargs)
        return joining.repeat_interleave(self, *args, **kwargs)

    @api
    def repeat_interleave(
        self, repeats: checks.Shape, dim: int | None = None, *, output_size: int | None = None
    ) -> Tensor:
        result = joining.repeat_interleave(self, repeats, dim)
        if output_size not in (None, result.shape[dim or 0]):
            raise ValueError(f"'output_size' must be {result.shape[dim or 0]}, but got {output_size}.")
        return result


def _packed(values: tuple[Any, ...]) -> Any:
    """The lengths or axes in `f(2, 3)` or in `f((2, 3))`."""
    return values[0] if len(values) == 1 and isinstance(values[0], tuple | list | TensorBase) else values
