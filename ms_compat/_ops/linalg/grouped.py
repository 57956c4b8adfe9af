"""Products in which each group of rows has a matrix of its own."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap_all
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import op

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

Tensors: TypeAlias = Sequence[TensorBase]
Ends: TypeAlias = TensorBase | Sequence[int] | None


@op
@declare.departure("The rows past the last group are zeros. Ascend leaves them unset")
def grouped_matmul(
    x: Tensors,
    weight: Tensors,
    bias: Tensors | None = None,
    scale: None = None,
    offset: None = None,
    antiquant_scale: None = None,
    antiquant_offset: None = None,
    group_list: Ends = None,
    split_item: int = 0,
    group_type: int = -1,
    transpose_a: bool = False,
    transpose_b: bool = False,
) -> tuple[Tensor, ...]:
    """`x[i] @ weight[i] + bias[i]` for each item of the lists.

    With `split_item=3` each list has one tensor. `group_list` then has the end of each group of rows, and the first
    axis of the weight and the bias counts the groups. Rows past the last end give zeros.
    """
    checks.absent(scale=scale, offset=offset, antiquant_scale=antiquant_scale, antiquant_offset=antiquant_offset)
    if (split_item, group_type) not in ((0, -1), (3, 0)):
        raise TypeError(
            f"'split_item' and 'group_type' must be 0 and -1, or 3 and 0, but got {split_item, group_type}."
        )
    inputs = [t.mT if transpose_a else t for t in _listed("x", x)]
    weights = [t.mT if transpose_b else t for t in _listed("weight", weight)]
    biases = _listed("bias", bias) if bias else []
    if split_item == 0:
        checks.absent(group_list=group_list)
        return wrap_all(_products(inputs, weights, biases))
    if group_list is None:
        raise TypeError("'group_list' must be given when 'split_item' is 3.")
    checks.one_of("the length of 'x' and 'weight'", (len(inputs), len(weights)), [(1, 1)])
    rows, matrices = checks.rank("x", inputs[0], 2), checks.rank("weight", weights[0], 3)
    ends = checks.integers("group_list", group_list)
    sizes = [end - start for start, end in itertools.pairwise((0, *ends, len(rows)))]
    if min(sizes) < 0 or len(ends) != len(matrices):
        raise ValueError(f"'group_list' must have {len(matrices)} rising ends up to {len(rows)}, but got {list(ends)}.")
    *groups, rest = rows.split(sizes)
    products = _products(groups, matrices.unbind(), biases[0].unbind() if biases else [])
    return wrap_all([torch.cat([*products, rest.new_zeros(len(rest), matrices.shape[2])])])


@op
@declare.no_effect("output_dtype", "It matters only with quantized weights, which are refused")
def grouped_matmul_v4(
    x: Tensors,
    weight: Tensors,
    bias: Tensors | None = None,
    scale: None = None,
    offset: None = None,
    antiquant_scale: None = None,
    antiquant_offset: None = None,
    pre_token_scale: None = None,
    group_list: Ends = None,
    activation_input: None = None,
    activation_quant_scale: None = None,
    activation_quant_offset: None = None,
    split_item: int = 0,
    group_type: int = -1,
    group_list_type: int = 0,
    act_type: int = 0,
    output_dtype: Type | None = None,
) -> tuple[Tensor, ...]:
    """`grouped_matmul`. With `group_list_type=1`, `group_list` has the groups' sizes. `output_dtype` is for int4."""
    checks.absent(pre_token_scale=pre_token_scale, activation_input=activation_input)
    checks.absent(activation_quant_scale=activation_quant_scale, activation_quant_offset=activation_quant_offset)
    checks.unsupported("act_type", act_type, 0)
    if checks.one_of("group_list_type", group_list_type, range(2)) and group_list is not None:
        group_list = list(itertools.accumulate(checks.integers("group_list", group_list)))
    quantization = scale, offset, antiquant_scale, antiquant_offset
    return grouped_matmul(x, weight, bias, *quantization, group_list, split_item, group_type)


def _listed(name: str, tensors: Tensors) -> list[torch.Tensor]:
    return [checks.floating(name, unwrap(t)) for t in checks.instance(name, tensors, list, tuple)]


def _products(
    inputs: Sequence[torch.Tensor], weights: Sequence[torch.Tensor], biases: Sequence[torch.Tensor]
) -> list[torch.Tensor]:
    products = [t @ w for t, w in zip(inputs, weights, strict=True)]
    return [(y + b).to(y.dtype) for y, b in zip(products, biases, strict=True)] if biases else products
