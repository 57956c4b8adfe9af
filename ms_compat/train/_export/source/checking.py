"""Whether the written module gives the network's outputs, gradients and state."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from ms_compat._core import tree
from ms_compat.train._export.comparing import export_error

_NEGLIGIBLE = 1e-2
"""A gradient that is nothing but rounding, as of a bias before a normalization, counts by this share of the largest."""


@dataclasses.dataclass
class Outcome:
    outputs: list[torch.Tensor]
    gradients: dict[Any, torch.Tensor]
    """By the position of an input, or the key of a weight. One that no gradient reaches is left out."""
    state: dict[Any, torch.Tensor]


class _OneStream(TorchFunctionMode):
    """The file draws from torch's own stream, whatever seed an operator has."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return func(*args, **{name: value for name, value in (kwargs or {}).items() if name != "generator"})


class Weights:
    """Tensors that a call may write to, and the values that they have between calls."""

    def __init__(self, tensors: Mapping[Any, torch.Tensor], values: Mapping[Any, torch.Tensor] | None = None) -> None:
        self.tensors = tensors
        self.values = values or {key: t.detach().clone() for key, t in tensors.items()}

    def restore(self) -> dict[Any, torch.Tensor]:
        """Returns what had been written."""
        written = {}
        for key, t in self.tensors.items():
            old = self.values[key].reshape(t.shape)
            if not t.equal(old) and not torch.allclose(t, old, 0, 0, equal_nan=True):
                written[key] = t.detach().clone()
                t.data.copy_(old)
        return written


def outcome(function: Callable[..., Any], inputs: Sequence[torch.Tensor], weights: Weights, backward: bool) -> Outcome:
    """One seeded call. What it writes to `weights` is undone."""
    leaves = {at: t.detach().requires_grad_(t.is_floating_point()) for at, t in enumerate(inputs)}
    sources = {key: t for key, t in {**leaves, **weights.tensors}.items() if t.requires_grad}
    devices = {t.device for t in inputs if t.is_cuda}
    try:
        with torch.random.fork_rng(devices), torch.set_grad_enabled(backward):
            torch.manual_seed(0)
            with _OneStream():
                outputs = tree.leaves(function(*(t.clone() for t in leaves.values())), torch.Tensor)
            taped = [t for t in outputs if t.requires_grad and backward]
            seeds = [torch.randn(t.shape, generator=torch.Generator().manual_seed(1)).to(t) for t in taped]
            found = torch.autograd.grad(taped, [*sources.values()], seeds, allow_unused=True) if taped else ()
        outputs = [t.detach().clone() for t in outputs]
    finally:
        state = weights.restore()
    return Outcome(outputs, {key: t for key, t in zip(sources, found, strict=False) if t is not None}, state)


def errors(actual: Outcome, expected: Outcome, names: Mapping[Any, str]) -> dict[str, float]:
    """The relative error of each thing that is compared. `names` has those of the inputs and weights that count."""
    found = {"the outputs": export_error(actual.outputs, expected.outputs)}
    largest = max((_largest(t) for t in expected.gradients.values()), default=0.0)
    for key, name in names.items():
        if key in actual.gradients or key in expected.gradients:
            like = expected.gradients.get(key, actual.gradients.get(key))
            a, b = (each.gradients[key] if key in each.gradients else like * 0 for each in (actual, expected))  # type: ignore[operator]
            found[f"the gradient of {name}"] = _error(a, b, _NEGLIGIBLE * largest)
        if key in actual.state and key in expected.state:
            found[f"the new value of {name}"] = _error(actual.state[key], expected.state[key], _NEGLIGIBLE)
        elif (key in actual.state or key in expected.state) and not name.endswith(("running_mean", "running_var")):
            found[f"the new value of {name}"] = torch.inf
    return found


def _largest(t: torch.Tensor) -> float:
    return float(t.abs().nan_to_num(0, 0).max()) if t.numel() else 0.0


def _error(actual: torch.Tensor, expected: torch.Tensor, least_scale: float) -> float:
    actual, expected = actual.flatten(), expected.flatten()
    if actual.equal(expected):
        return 0.0
    scale = max(_largest(expected), least_scale) or 1.0
    if (difference := (actual - expected).abs().max()).isfinite():
        return float(difference) / scale
    return export_error([actual], [expected])
