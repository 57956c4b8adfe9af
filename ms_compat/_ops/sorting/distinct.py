"""Operators that find the distinct values of a tensor."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core import changes, checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.dtypes import Type, torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.integer_tape import untaped
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import Operand, as_type, operand
from ms_compat._core.unsigned import widen, widened
from ms_compat._ops._naming import known_as
from ms_compat._ops.indexing.gathering import slices

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["unique", "unique_consecutive", "unique_with_pad"]


def _comparable(t: torch.Tensor) -> torch.Tensor:
    return widen(untaped(t).detach(), modular=True)


@renamed(x="input")
@op
@declare.refused("Complex values, as in its kin (TypeError)")
def unique(input: TensorBase) -> tuple[Tensor, Tensor]:
    """The distinct values in the order of their first appearance, and the index of each element among them.

    The indices are int64 for int64 values, and otherwise int32.
    """
    t = unwrap(input)
    flat = t.reshape(-1)
    values, groups = torch.unique(_comparable(flat), return_inverse=True)  # which come sorted
    positions = torch.arange(len(flat), device=t.device)
    firsts, order = positions.new_full(values.shape, len(flat)).scatter_reduce(0, groups, positions, "amin").sort()
    index = order.argsort()[groups].reshape(t.shape)
    return wrap(slices(flat, firsts, 0)), wrap(index if t.dtype is torch.int64 else index.int())


@op
def unique_with_pad(x: TensorBase, pad_num: Operand) -> tuple[Tensor, Tensor]:
    """`unique` of a vector, with the values padded to its length."""
    t = checks.rank("x", unwrap(x), 1)
    values, index = unique(x)
    padding = as_type(operand(pad_num), t.dtype, t.device).expand(len(t) - len(values._t))
    return wrap(torch.cat([values._t, padding])), index


@op
@known_as("unique")
@declare.no_effect("sorted", "The result is always sorted")
def sorted_unique(
    input: TensorBase,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """The distinct values, or slices along `dim`, always sorted. Their int64 indices and counts follow on request."""
    t = untaped(unwrap(input)).detach()
    checks.flag("sorted", sorted)
    dim = None if dim is None else checks.axis("dim", dim, t.ndim)
    found = widened(torch.unique, t, return_inverse=True, return_counts=True, dim=dim)
    return _requested(wrap_all(found), return_inverse, return_counts)


@op
@known_as("unique_consecutive")
def runs(input: TensorBase, dim: int | None) -> tuple[Tensor, ...]:
    """One value or slice from each run of equal ones, the run of each element, and the length of each run."""
    t = unwrap(input)
    dim = None if dim is None else checks.axis("dim", dim, t.ndim)
    _, inverse, counts = torch.unique_consecutive(_comparable(t), True, True, dim)
    values = slices(t.reshape(-1) if dim is None else t, counts.cumsum(0) - counts, dim or 0)
    dtype = torch.int64 if changes.run_indices_are_int64 else torch.int32
    return wrap_all([values, inverse.to(dtype), counts.to(dtype)])


@renamed(return_idx="return_inverse", axis="dim", x="input")
@op
def unique_consecutive(
    input: TensorBase, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    """One value, or slice along `dim`, from each run of equal ones. Indices and counts follow on request."""
    return _requested(runs(input, dim), return_inverse, return_counts)


def _requested(found: tuple[Tensor, ...], return_inverse: bool, return_counts: bool) -> Any:
    wanted = (True, checks.flag("return_inverse", return_inverse), checks.flag("return_counts", return_counts))
    chosen = tuple(part for part, is_wanted in zip(found, wanted, strict=True) if is_wanted)
    return chosen if len(chosen) > 1 else chosen[0]


@op
@known_as("ListDiff")
def list_diff(x: TensorBase, y: TensorBase, out_idx: Type) -> tuple[Tensor, Tensor]:
    """The elements of the vector `x` that are not in `y`, and their positions."""
    t, excluded = checks.rank("x", unwrap(x), 1), checks.rank("y", unwrap(y), 1)
    checks.same_dtype("x", t, "y", excluded)
    positions = torch.isin(_comparable(t), _comparable(excluded), invert=True).nonzero()[:, 0]
    return wrap(slices(t, positions, 0)), wrap(positions.to(torch_dtype(out_idx)))
