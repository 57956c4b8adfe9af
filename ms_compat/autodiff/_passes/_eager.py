"""The forward passes that eager code keeps."""

from __future__ import annotations

import functools
import weakref
from typing import Any, NamedTuple

import torch

from ms_compat._core import changes, tree
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.integer_tape import untaped
from ms_compat._core.state import after_graph, state
from ms_compat.autodiff._passes._pass import Arguments, Function, Pass, Targets
from ms_compat.autodiff._tape import Recording
from ms_compat.common.tensor import Tensor


class _KeptPasses:
    """Those of Cells that have had `set_grad()`."""

    _LIMIT = 2
    """How many one Cell may have. Each holds the activations of a call."""

    def __init__(self) -> None:
        self._latest: weakref.ref[Any] | None = None

    def call(self, cell: Any, function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Tape a call, for whichever gradient may be asked of it."""
        if state.tape is not None or state.taylor or state.rehearsal or not torch.is_grad_enabled():
            self.forget(cell)
            return function(*args, **kwargs)
        if not changes.keeps_several_forward_passes.holds:
            after_graph(functools.partial(self._supersede, weakref.ref(cell)))
        if (held := cell._kept_passes) is None:
            held = cell._kept_passes = _Held()
        held[:] = [old for old in held if old.training == cell.training and not old.arguments.match(args, kwargs)]
        del held[: 1 - self._LIMIT or None]
        # Taping integers is slow, so it stops once a gradient has shown that they are not wanted.
        positions = [
            position
            for position, x in enumerate((*args, *kwargs.values()))
            if isinstance(x, tree.Holder) or (isinstance(x, TensorBase) and (is_inexact(x._t.dtype) or held.all_inputs))
        ]
        arguments, made = Arguments(args, kwargs), Pass(function, args, kwargs, Targets(positions, _weights(cell)))
        held.append(_Kept(arguments, cell.training, made))
        # The caller may write to the output, which the backward pass may need.
        return tree.map_leaves(lambda y: wrap(untaped(y._t).detach().clone()), made.recording.output, TensorBase)

    def take(self, fn: Any, args: tuple[Any, ...], kwargs: dict[str, Any], targets: Targets) -> Recording | None:
        held = getattr(fn, "_kept_passes", None) if isinstance(fn, torch.nn.Module) else None
        if held is not None:
            held.all_inputs = bool(targets.positions)
        for i, (arguments, training, made) in enumerate(held or ()):
            if training == fn.training and arguments.match(args, kwargs):
                del fn._kept_passes[i]
                return made.narrowed(targets)
        if not changes.keeps_several_forward_passes.holds:
            after_graph(functools.partial(self._supersede, None))
        return None

    def _supersede(self, latest: weakref.ref[Any] | None) -> None:
        self.forget(self._latest and self._latest())
        self._latest = latest

    def forget(self, cell: Any) -> None:
        if cell is not None and (held := cell._kept_passes):
            held.clear()


class _Kept(NamedTuple):
    arguments: Arguments
    training: bool
    made: Pass


class _Held(list[_Kept]):
    all_inputs = True
    """Whether the next gradient may want those of integer inputs."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Held, ()


def _weights(cell: torch.nn.Module) -> list[Tensor]:
    """Like `get_parameters`, whose paths would cost a small step several percent."""
    cells, seen = [cell], {id(cell)}
    for parent in cells:
        for child in parent._modules.values():
            if child is not None and id(child) not in seen:
                seen.add(id(child))
                cells.append(child)
    found = {id(weight): weight for member in cells for weight in vars(member).get("_params", {}).values()}
    if any(len(member._parameters) > len(vars(member).get("_params", ())) for member in cells):
        found = {id(x): x for _, x in cell.parameters_and_names()}  # type: ignore[operator]  # with torch Modules'
    return [weight for weight in found.values() if weight._form.is_floating_point() or weight.requires_grad]


kept = _KeptPasses()
