"""The `mint` products of vectors and matrices, their norms and their inverses."""

from __future__ import annotations

import functools
from typing import Any

import torch

from ms_compat._core import checks, declare, tree
from ms_compat._core.aliasing import write_through
from ms_compat._core.base import TensorBase
from ms_compat._core.checks import Axes
from ms_compat._core.dtypes import Type, from_torch_dtype
from ms_compat._core.errors import api
from ms_compat._ops.linalg import contraction, linalg, norms
from ms_compat._ops.linalg.contraction import cross, outer, vdot
from ms_compat._ops.linalg.linalg import addbmm, addmm, addmv, baddbmm, bmm, matmul, mm
from ms_compat._ops.linalg.matrix_functions import inverse
from ms_compat._ops.linalg.solving import triangular_solve
from ms_compat.common.tensor import Tensor
from ms_compat.mint.linalg import matrix_norm, vector_norm

__all__ = [
    "addbmm",
    "addmm",
    "addmv",
    "addr_",
    "baddbmm",
    "bmm",
    "cdist",
    "cross",
    "dot",
    "einsum",
    "inverse",
    "matmul",
    "mm",
    "mv",
    "norm",
    "outer",
    "triangular_solve",
    "vdot",
]


def mv(input: Tensor, vec: Tensor) -> Tensor:
    """The product of a matrix and a vector."""
    return linalg.mv(input, vec)


@api
def addr_(input: Tensor, vec1: Tensor, vec2: Tensor, beta: float = 1, alpha: float = 1) -> Tensor:
    """`ops.addr` in place."""
    result = linalg.addr(input, vec1, vec2, beta=beta, alpha=alpha)._t
    write_through(input, checks.shape_is("outer(vec1, vec2)", result, input.shape))
    return input


@api
def norm(
    input: Tensor, p: float | str = "fro", dim: Axes = None, keepdim: bool = False, *, dtype: Type | None = None
) -> Tensor:
    """The vector norm over all of `dim`, however many axes that names. Only "nuc" is a matrix norm."""
    if isinstance(p, int | float):
        return vector_norm(input, p, dim, keepdim, dtype=dtype)
    if checks.one_of("p", p, ("fro", "nuc")) == "nuc":
        return matrix_norm(input, p, tuple(range(input.ndim)) if dim is None else dim, keepdim, dtype=dtype)
    if isinstance(dim, tuple | list) and len(dim) > 2:
        raise ValueError(f"'dim' must name at most 2 axes for the Frobenius norm, but got {dim}.")
    return vector_norm(input, 2, dim, keepdim, dtype=dtype)


@api
def einsum(equation: str | Tensor, *operands: Any) -> Tensor:
    """`ops.einsum`. MindSpore builds this one from products, so operands of different types are promoted."""
    arguments = (equation, *operands)
    if len(types := {x._t.dtype for x in tree.leaves(arguments, TensorBase)}) > 1:
        common = from_torch_dtype(functools.reduce(torch.promote_types, types))
        arguments = tree.map_leaves(lambda x: x.astype(common), arguments, TensorBase)
    return contraction.einsum(*arguments)


@declare.no_effect("compute_mode", "As in MindSpore, distances are always computed from differences")
def cdist(x1: Tensor, x2: Tensor, p: float = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary") -> Tensor:
    """`ops.cdist`. As in MindSpore, `compute_mode` has no effect."""
    return norms.cdist(x1, x2, p)


dot = contraction.vector_dot
