"""The executors of `mindspore.common.api`, through which libraries compile a Cell, or take a gradient in steps."""

from __future__ import annotations

import threading
import weakref
from typing import Any

import torch

from ms_compat._core import device, rng, tree
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.errors import summarize
from ms_compat._core.state import override, state
from ms_compat.autodiff._grad import Grad, checked_positions, checked_weights
from ms_compat.autodiff._jit import call_as_graph
from ms_compat.autodiff._open_recording import OpenRecording
from ms_compat.autodiff._repeats import torch_buffers_kept


class _GraphExecutor:
    def __init__(self) -> None:
        self._phases: weakref.WeakKeyDictionary[Any, set[str]] = weakref.WeakKeyDictionary()

    def compile(
        self,
        obj: Any,
        *args: Any,
        phase: str = "predict",
        do_convert: bool = True,
        jit_config_dict: Any = None,
        **kwargs: Any,
    ) -> tuple[str, bool]:
        """Try the Cell on `args`, to raise what compiling would, and leave it as it was.

        Returns a name for this Cell with these arguments, and whether that is new.
        """
        args = self._spread(args)
        name = f"{phase}.{id(obj)}.{summarize(args)}"
        is_new = name not in self._phases.get(obj, ())
        if is_new:
            copies = tree.map_leaves(lambda x: x if x._is_member else wrap(x._t), (args, kwargs), TensorBase)
            with override(rehearsal=True), rng.rewound(rng.positions()), torch_buffers_kept():
                _as_graph(obj, *copies)
            self._phases.setdefault(obj, set()).add(name)
        return name, is_new

    def __call__(self, obj: Any, *args: Any, phase: str = "predict") -> Any:
        """Run a Cell that has been compiled."""
        if obj not in self._phases:
            raise KeyError(f"This {type(obj).__name__} has not been compiled. Call 'compile' first.")
        return _as_graph(obj, self._spread(args), {})

    run = __call__

    def _spread(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        return args


def _as_graph(obj: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return obj._run_as_graph(args, kwargs) if hasattr(obj, "_run_as_graph") else call_as_graph(obj, args, kwargs)


class _OldGraphExecutor(_GraphExecutor):
    """Utilities of the oldest releases pass all arguments in one tuple or list."""

    def _spread(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(args[0]) if len(args) == 1 and isinstance(args[0], tuple | list) else args


class _EagerExecutor(threading.local):
    _recording: OpenRecording | None = None
    _is_open = False

    enable_grad = staticmethod(torch.is_grad_enabled)
    set_enable_grad = torch.set_grad_enabled

    def new_graph(self, obj: Any, /, *args: Any, **kwargs: Any) -> None:
        """Tape what follows. A recording that an exception left open ends here."""
        self.clear_res()
        self._recording, self._is_open = OpenRecording((args, kwargs)), True

    def end_graph(self, obj: Any, output: Any, /, *args: Any, **kwargs: Any) -> None:
        if self._recording is None or not self._is_open:
            raise RuntimeError("For 'end_graph', there is no open 'new_graph'. They cannot be nested.")
        self._recording.close(output)
        self._is_open = False

    def grad(self, obj: Any, grad: Grad, weights: Any, grad_position: Any, *args: Any) -> Any:
        """The gradients that the flags of `grad` ask for, of the output that `end_graph` was given."""
        recording = self._recording
        if recording is None or self._is_open:
            raise RuntimeError("For 'grad', 'new_graph' and 'end_graph' must come first.")
        self._recording = None
        arguments, sens = (list(args[:-1]), args[-1]) if grad.sens_param else (list(args), None)
        inputs = grad._choose_inputs(arguments, checked_positions(grad_position) if grad.get_by_position else None)
        parameters = checked_weights(weights) if grad.get_by_list else []
        gradients = recording.pull_back([*tree.leaves(inputs, TensorBase), *parameters], sens)
        return grad._arrange(gradients, inputs, parameters, isinstance(weights, TensorBase))

    def clear_res(self) -> None:
        if self._recording is not None:
            self._recording.close()
        self._recording, self._is_open = None, False

    def grad_flag(self) -> bool:
        """Whether operators are being taped."""
        return state.tape is not None and torch.is_grad_enabled()

    def set_grad_flag(self, flag: bool) -> None:
        """Pause or resume the tape, if there is one."""
        if state.tape is not None:
            torch.set_grad_enabled(flag)

    def set_is_run_recompute(self, status: bool) -> None:
        """A note for MindSpore's tape, which torch's does not need."""

    def set_async_for_graph(self, flag: bool) -> None:
        """Whether a graph's call returns before the device has finished. Here it always may."""

    def sync(self) -> None:
        """Wait until the device has finished."""
        if device.current().type == "cuda":
            torch.cuda.synchronize(device.current())


_cell_graph_executor = _GraphExecutor()
_executor = _OldGraphExecutor()
_executor._phases = _cell_graph_executor._phases
_pynative_executor = _EagerExecutor()
