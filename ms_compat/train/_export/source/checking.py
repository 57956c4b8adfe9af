"""Whether the written module gives the network's outputs, gradients and state."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from ms_compat._core import changes, integer_tape, tree
from ms_compat.nn.cell import Cell
from ms_compat.train._export.comparing import export_error
from ms_compat.train._export.errors import Refusal, explained
from ms_compat.train._export.program import Exported, Tensors

MODES = {False: "evaluation", True: "training"}

_ROUNDINGS = 4
"""How many times the effect of rounding the inputs a difference may be, and still be put down to rounding."""
_MAX_ROUNDING = 5e-2
_NEGLIGIBLE = 1e-2
"""A gradient that is nothing but rounding, as of a bias before a normalization, counts by this share of the largest."""


@dataclasses.dataclass
class Outcome:
    outputs: list[torch.Tensor]
    gradients: dict[Any, torch.Tensor]
    """By the position of an input, or the key of a weight. One that no gradient reaches is left out."""
    state: dict[Any, torch.Tensor]


class _OneStream(TorchFunctionMode):
    """The file draws from torch's own stream, whatever seed an operator has. A hook shows only under a gradient."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.Tensor.register_hook and args[1].__module__ != integer_tape.__name__:
            raise Refusal("it puts a hook on a gradient, which is not written")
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
            taped = [t for t in outputs if t.requires_grad and backward and sources]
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
            zeros = (expected if key in expected.gradients else actual).gradients[key].new_zeros(())
            a, b = torch.broadcast_tensors(*(each.gradients.get(key, zeros).flatten() for each in (actual, expected)))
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


class Check:
    """Adds what it finds to `result`. `keys` has the network's tensors, by their keys in the module's state dict."""

    def __init__(
        self,
        network: Cell,
        weights: Weights,
        module: torch.nn.Module,
        keys: Mapping[str, torch.Tensor],
        result: Exported,
    ) -> None:
        self._network, self._weights, self._module, self._result = network, weights, module, result
        own = module.state_dict(keep_vars=True)
        twins = {id(t): own[key] for key, t in keys.items() if id(t) in weights.tensors}
        self._twins = Weights(twins, weights.values)
        self._names: dict[Any, str] = {id(t): key for key, t in keys.items() if id(t) in weights.tensors}
        if not changes.unbiased_moving_variance.holds:  # torch's is always the unbiased one
            self._names = {t: key for t, key in self._names.items() if not key.endswith(("running_var", "variance"))}

    def compare(self, training: bool, inputs: Tensors, expected: Outcome | None = None) -> None:
        """With no `expected`, of the outputs and the state alone."""
        result, backward, shapes = self._result, expected is not None, [list(t.shape) for t in inputs]
        if not result.matches:
            return
        self._network.set_train(training)
        run, where = functools.partial(Cell.forward, self._network), f"in {MODES[training]} mode, at shapes {shapes}"
        with explained(f"the network does not run {where}"):
            expected = expected or outcome(run, inputs, self._weights, backward)
        with explained(f"the written network does not run {where}"):
            actual = outcome(self._module.train(training), inputs, self._twins, backward)
        names = {at: f"input {at}" for at in range(len(inputs))} | self._names
        found = errors(actual, expected, names)
        worst = max(found, key=found.__getitem__)
        if result.tolerance < found[worst] <= _MAX_ROUNDING and self._is_rounding(inputs, expected, found[worst]):
            result.warnings.append(
                f"{where}, {worst} differs by {found[worst]:.1e}. Rounding the inputs moves the network about as much"
            )
            found = {worst: min(found["the outputs"], result.tolerance)}
        result.checked_shapes += [shapes] * (shapes not in result.checked_shapes)
        result.error = max(result.error or 0.0, found[worst])
        if not result.matches:
            result.warnings.append(f"the largest difference is in {worst}, {where}")

    def compare_if_it_runs(self, inputs: Tensors) -> None:
        """In evaluation mode, with the gradients."""
        run = functools.partial(Cell.forward, self._network.set_train(False))
        try:
            expected = outcome(run, inputs, self._weights, backward=True)
        except (IndexError, RuntimeError, TypeError, ValueError):
            return
        self.compare(False, inputs, expected)

    def _is_rounding(self, inputs: Tensors, expected: Outcome, error: float) -> bool:
        """Batch statistics of few values, and kinks, make much of the last bit."""
        nudged = [t * (1 + 2 * torch.finfo(t.dtype).eps) if t.is_floating_point() else t for t in inputs]
        run = functools.partial(Cell.forward, self._network)
        moved = outcome(run, nudged, self._weights, backward=bool(expected.gradients))
        return error <= _ROUNDINGS * max(errors(moved, expected, self._names).values())
