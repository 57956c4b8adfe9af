"""What a call needs to know about the calls around it."""

import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import torch

if TYPE_CHECKING:
    from ms_compat._graph import Run


class Tape(dict[int, torch.Tensor]):
    """The tensor that each target Parameter of a transform, or of one around it, hands out, by the Parameter's `id`."""

    missed = False
    """Another thread used one of those Parameters, whose tensor belongs to a `torch.func` transform of this one."""

    has_micro_batches = False
    """A Cell that accumulates gradients has cut the batch."""

    def __init__(self, outer: dict[int, torch.Tensor] | None, stand_ins: dict[int, torch.Tensor]) -> None:
        super().__init__({**(outer or {}), **stand_ins})
        self.depth: int = getattr(outer, "depth", 0) + 1
        self.thread = threading.get_ident()


open_tapes: dict[int, Tape] = {}
"""The tapes of all threads."""


class State(threading.local):
    tape: dict[int, torch.Tensor] | None = None
    """Inside a gradient transform: the taped stand-in of each target Parameter, by `id`. Otherwise None."""

    made: list[Any] | None = None
    """Inside a gradient transform: a weak reference to each Tensor that has got a value there."""

    live: bool = False
    """A Cell was entered from torch, so every Parameter hands out its `torch.nn.Parameter`."""

    graph: "Run | None" = None
    """Where MindSpore would be running a compiled graph, in `jit` or in a Cell under GRAPH_MODE: this run of it."""

    release: Any = None
    """While the operators of a MindIR file run: the release that wrote it, whose meanings they have."""

    precision: torch.dtype | None = None
    """The type that `Cell.to_float` asked the innermost such Cell to compute in."""

    device: torch.device | None = None
    """Where tensors are made and operators run, if a `DeviceCtx`, a moved Cell or an operator's operands say so."""

    device_target: str | None = None
    """The name that the innermost `DeviceCtx` was given."""

    defers_init: bool = False
    """Inside `no_init_parameters`."""

    amp_strategy: Any = None
    """That of a Cell around this call in a graph, if it has every floating operand cast to `precision`."""

    in_network: bool = False
    """Inside the forward network of a model that is split over processes, where tensors have their whole shapes."""

    rehearsal: bool = False
    """The call is a repeat or a trial, and must leave the members of Cells as they are."""

    recomputing: bool = False
    """The backward pass will make this call again, and must find it running the same kernels."""

    exporting: bool = False
    """Each graph is compiled anew, with the values that attributes have now."""

    stand_ins: dict[Callable[..., Any], Callable[..., Any]] | None = None
    """While a network is traced for ONNX or for source: what to call in place of each `replaceable` function."""

    replay: bool = False
    """The call has been made already, so it prints and reports nothing."""

    updating: bool = False
    """An optimizer is running, so one that it calls does not make a step of its own."""

    taylor: bool = False
    """Tensors carry Taylor series, which no other transform can pass through."""

    in_program: bool = False
    """The compiler has been offered a call around this one."""

    trace: Any = None
    """What records this call's kernels for the compiler, if anything does."""


state = State()


class Settings:
    """What `set_context` decides for every thread."""

    graph_mode: bool = False
    compile: bool = os.environ.get("MS_COMPAT_COMPILE", "").strip().lower() not in ("", "0", "false", "no", "off")

    mode_was_set: bool = False
    """Until then, the mode is the default of the release."""

    splits: bool = False
    """Whether there are several processes, under a parallel mode that splits the model over them."""

    several_devices: bool = False
    """Whether the program has put anything on another device than its own."""


settings = Settings()


def set_compile(enabled: bool = True) -> None:
    """Send `jit` functions, Cells in graph mode and training steps through inductor."""
    settings.compile = bool(enabled)


def after_graph(action: Callable[..., None], *tensors: torch.Tensor) -> None:
    """Call `action`, which reads `tensors` or changes Python's state. A compiled graph does so after each run."""
    if state.replay:
        return
    if state.trace is None:
        action(*tensors)
    else:
        state.trace.defer(action, tensors)


def is_free_to_read(t: torch.Tensor) -> bool:
    """Whether Python can have the values of `t` without stalling a GPU or spoiling a trace."""
    return t.is_cpu and state.trace is None and state.stand_ins is None and not torch.compiler.is_exporting()


def snapshot() -> dict[str, Any]:
    """For `override`, in code that runs later or on another thread, as a backward pass does."""
    return {name: getattr(state, name) for name in State.__annotations__}


class override:
    """Set fields of this thread's `state` for the length of a block."""

    def __init__(self, **fields: Any) -> None:
        self._fields = fields

    def __enter__(self) -> None:
        self._swap()

    def __exit__(self, *exception: object) -> None:
        self._swap()

    def _swap(self) -> None:
        for name, value in self._fields.items():
            self._fields[name] = getattr(state, name)
            setattr(state, name, value)
