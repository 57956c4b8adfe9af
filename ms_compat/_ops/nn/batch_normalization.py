"""Normalization by the statistics of a batch, which several processes may share."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

import torch
import torch.distributed as dist

from ms_compat._core import aliasing, changes, checks, declare, torch_internals
from ms_compat._core.base import TensorBase, unwrap, unwrap_exact, wrap, wrap_all
from ms_compat._core.errors import op
from ms_compat._ops._replaceable import replaceable
from ms_compat._ops.nn import _window
from ms_compat._ops.nn.normalization import at_least_float32, with_channels

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["batch_norm"]

Ranks = tuple[tuple[int, ...], ...]
"""Sets of processes, by rank."""

# A group that outlived `destroy_process_group` would keep threads that can abort the interpreter's exit.
_groups: weakref.WeakValueDictionary[tuple[int, ...], dist.ProcessGroup] = weakref.WeakValueDictionary()


@op
@replaceable
def batch_norm(
    input_x: TensorBase,
    running_mean: TensorBase,
    running_var: TensorBase,
    weight: TensorBase,
    bias: TensorBase,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
    *,
    data_format: str = "NCHW",
    group: dist.ProcessGroup | None = None,
) -> Tensor:
    """Normalize each channel. Training uses the batch's statistics and moves the running ones by `momentum`.

    With a `group`, the batch is that of all its processes.
    """
    x = _window.channels_first(with_channels("input_x", input_x), data_format)
    # Half-precision inputs keep float32 statistics, also under `to_float`.
    dtype, channels = torch.promote_types(x.dtype, torch.float32), (x.shape[1],)
    given = (("running_mean", running_mean), ("running_var", running_var), ("weight", weight), ("bias", bias))
    mean, var, w, b = (checks.shape_is(name, unwrap_exact(value), channels).to(dtype) for name, value in given)
    mean, var = mean.detach(), var.detach()
    count = x.numel() // x.shape[1]
    if not checks.flag("training", training) or (count == 0 and group is None):
        y = _kernel(x, w, b, mean, var, False, eps)
        return wrap(_window.restore_channels(y, data_format))

    unbiased = changes.unbiased_moving_variance
    if group is None and count > 1:
        # With a momentum of 1 the kernel leaves the batch's mean and unbiased variance in these two.
        batch_mean, batch_var = x.new_zeros(channels, dtype=dtype), x.new_zeros(channels, dtype=dtype)
        y = _kernel(x, w, b, batch_mean, batch_var, True, eps)
        batch_var = batch_var if unbiased else batch_var * ((count - 1) / count)
    else:
        batch_mean, batch_var, total = moments(x, group)
        y = standardized(x, batch_mean, torch.rsqrt(batch_var + eps), w, b)
        batch_mean, batch_var = batch_mean.detach(), (_unbiased(batch_var, total) if unbiased else batch_var).detach()
    aliasing.assign(running_mean, torch.lerp(mean, batch_mean, momentum))
    aliasing.assign(running_var, torch.lerp(var, batch_var, momentum))
    return wrap(_window.restore_channels(y, data_format))


def _kernel(
    x: torch.Tensor, w: torch.Tensor, b: torch.Tensor, mean: torch.Tensor, var: torch.Tensor, training: bool, eps: float
) -> torch.Tensor:
    """`torch.batch_norm`, with a momentum of 1.

    Its backward kernel for a CPU gives wrong gradients in two cases. It ignores the stride of `w`. And where an axis
    has length 1, it may take a channels-last input or cotangent for a contiguous one. Three axes have no such layout.
    With a strided cotangent in half precision, it also rounds the terms that cancel.
    """
    is_taped_on_cpu = x.is_cpu and any(map(torch_internals.may_be_taped, (x, w, b)))
    if is_taped_on_cpu and training and x.dtype is not w.dtype:
        return _kernel(x.to(w.dtype), w, b, mean, var, training, eps).to(x.dtype)
    if is_taped_on_cpu and x.ndim > 3 and 1 in x.shape:
        return _kernel(x.flatten(2), w, b, mean, var, training, eps).unflatten(2, x.shape[2:])
    return torch.batch_norm(x, w.contiguous(), b, mean, var, training, 1.0, eps, torch.backends.cudnn.enabled)


def moments(x: torch.Tensor, group: dist.ProcessGroup | None = None) -> tuple[torch.Tensor, ...]:
    """The mean and the biased variance of each channel, and how many values they come from."""
    values = at_least_float32(x).transpose(0, 1).flatten(1)
    sums = _across(torch.cat([values.sum(1), values.new_full((1,), values.shape[1])]), group)
    mean, count = sums[:-1] / sums[-1], sums[-1].detach()
    return mean, _across((values - mean[:, None]).square().sum(1), group) / count, count


def standardized(x: torch.Tensor, *per_channel: torch.Tensor) -> torch.Tensor:
    """`(x - mean) * inverse * weight + bias`, given the other four."""
    mean, inverse, weight, bias = (t.view(-1, *(1,) * (x.ndim - 2)) for t in per_channel)
    return torch.addcmul(bias, x - mean, inverse * weight).to(x.dtype)


def _unbiased(var: torch.Tensor, count: torch.Tensor) -> torch.Tensor:
    return var * (count / (count - 1).clamp(min=1))


def sharing_group(ranks: Ranks | None = None) -> dist.ProcessGroup | None:
    """The processes that share a batch with this one, if any do: those in its set of `ranks`, or else all."""
    size = dist.get_world_size() if dist.is_available() and dist.is_initialized() else 1
    if ranks is None:
        return dist.group.WORLD if size > 1 else None
    if any(rank >= size for members in ranks for rank in members):
        raise ValueError(f"'process_groups' must hold ranks below {size}, the number of processes, but got {ranks}.")
    members = next((members for members in ranks if size > 1 and dist.get_rank() in members), ())
    if len(members) < 2:
        return None
    if (group := _groups.get(members)) is None:
        group = _groups[members] = torch_internals.named_group(f"batch of {members}", sorted(members))
    return group


def _across(t: torch.Tensor, group: dist.ProcessGroup | None) -> torch.Tensor:
    return t if group is None else _SumAcross.apply(t, group)


class _SumAcross(torch.autograd.Function):
    """The sum over a group of processes, which is its own transpose."""

    @staticmethod
    def forward(ctx: Any, t: torch.Tensor, group: dist.ProcessGroup) -> torch.Tensor:
        ctx.group, total = group, t.clone(memory_format=torch.contiguous_format)
        dist.all_reduce(total, group=group)
        return total

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return _SumAcross.apply(gradient, ctx.group), None


@op
def batch_norm_stats(input: TensorBase, eps: float) -> tuple[Tensor, ...]:
    """The mean of each channel, and one over its deviation."""
    mean, var, _ = moments(with_channels("input", input))
    return wrap_all((mean, torch.rsqrt(var + checks.real("eps", eps))))


@op
@declare.no_effect("eps", "`invstd` already includes it")
def batch_norm_elemt(
    input: TensorBase,
    weight: TensorBase | None = None,
    bias: TensorBase | None = None,
    mean: TensorBase | None = None,
    invstd: TensorBase | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Normalize each channel by the results of `batch_norm_stats`, which already include `eps`."""
    x = with_channels("input", input)
    statistics = (checks.shape_is(name, unwrap(t), x.shape[1:2]) for name, t in (("mean", mean), ("invstd", invstd)))
    w, b = x.new_ones(1) if weight is None else unwrap(weight), x.new_zeros(1) if bias is None else unwrap(bias)
    return wrap(standardized(x, *statistics, w, b))


@op
def batch_norm_gather_stats_with_counts(
    input: TensorBase,
    mean: TensorBase,
    invstd: TensorBase,
    running_mean: TensorBase | None = None,
    running_var: TensorBase | None = None,
    momentum: float = 0.1,
    eps: float = 1e-5,
    counts: TensorBase | None = None,
) -> tuple[Tensor, ...]:
    """Merge the results of `batch_norm_stats` on parts of a batch, a row for each, and move the running statistics."""
    x, means = with_channels("input", input), checks.rank("mean", unwrap(mean), 2)
    sizes = means.new_full(means.shape[:1], x.numel() // x.shape[1]) if counts is None else unwrap(counts)
    shares = checks.shape_is("counts", sizes, means.shape[:1])[:, None] / sizes.sum()
    merged = (shares * means).sum(0)
    variances = checks.shape_is("invstd", unwrap(invstd), means.shape).pow(-2) - eps
    var = torch.where(shares > 0, shares * (variances + (means - merged).square()), 0).sum(0)
    for running, value in ((running_mean, merged), (running_var, _unbiased(var, sizes.sum()))):
        if running is not None:
            old = unwrap_exact(running).detach()
            aliasing.assign(running, torch.lerp(old, value.detach().to(old.dtype), momentum))
    return wrap_all((merged, torch.rsqrt(var + eps)))
