"""The base of the callbacks, and what they are given."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
from typing_extensions import Self

from ms_compat._core import checks
from ms_compat._core.errors import api, summarize
from ms_compat.common.tensor import Tensor

__all__ = ["Callback", "LambdaCallback", "RunContext"]


class _MissingKey(KeyError, AttributeError):
    """MindSpore raises KeyError. As an AttributeError it also lets `hasattr` and `copy` work."""


class InternalCallbackParam(dict[str, Any]):
    """`cb_params`: a dict whose keys are also attributes."""

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise _MissingKey(key)
        return self[key]

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = value


class RunContext:
    """The state of a run, and the means to stop it."""

    @api
    def __init__(self, original_args: dict[str, Any]) -> None:
        self._original_args = checks.instance("original_args", original_args, dict)
        self._stop_requested = False

    def original_args(self) -> Any:
        return self._original_args

    def request_stop(self) -> None:
        self._stop_requested = True

    def get_stop_requested(self) -> bool:
        return self._stop_requested


def _calling(name: str) -> Callable[[Callback, RunContext], None]:
    def method(self: Callback, run_context: RunContext) -> None:
        getattr(self, name)(run_context)

    return method


class Callback:
    """Override `step_end` and its kin for training and evaluation alike, or `on_train_step_end` and its kin for one.

    A run also enters each callback as a context manager. Users subclass our callbacks too, and may skip their
    `__init__`. So a private name of theirs is MindSpore's or is mangled, and what MindSpore lacks has a default.
    """

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *err: Any) -> bool | None:
        return None

    def begin(self, run_context: RunContext) -> None: ...
    def epoch_begin(self, run_context: RunContext) -> None: ...
    def step_begin(self, run_context: RunContext) -> None: ...
    def step_end(self, run_context: RunContext) -> None: ...
    def epoch_end(self, run_context: RunContext) -> None: ...
    def end(self, run_context: RunContext) -> None: ...

    on_train_begin = on_eval_begin = _calling("begin")
    on_train_epoch_begin = on_eval_epoch_begin = _calling("epoch_begin")
    on_train_step_begin = on_eval_step_begin = _calling("step_begin")
    on_train_step_end = on_eval_step_end = _calling("step_end")
    on_train_epoch_end = on_eval_epoch_end = _calling("epoch_end")
    on_train_end = on_eval_end = _calling("end")


def _broadcasting(name: str) -> Callable[[Any, RunContext], None]:
    def method(self: CallbackManager, run_context: RunContext) -> None:
        for callback in self._callbacks:
            getattr(callback, name)(run_context)

    return method


class CallbackManager(Callback):
    """Any number of callbacks as one."""

    def __init__(self, callbacks: Callback | list[Callback] | None) -> None:
        self._callbacks: list[Any] = (
            [] if callbacks is None else list(callbacks) if isinstance(callbacks, list | tuple) else [callbacks]
        )
        for callback in self._callbacks:
            if not isinstance(callback, Callback):
                raise TypeError(f"'callbacks' must be a Callback or a list of them, but got {summarize(callback)}.")
        self._exits = contextlib.ExitStack()

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as exits:
            entered = [(exits.enter_context(callback), callback) for callback in self._callbacks]
            self._callbacks = [target if isinstance(target, Callback) else given for target, given in entered]
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *err: Any) -> bool | None:
        return self._exits.__exit__(*err)


for _name in vars(Callback):
    if not _name.startswith("_"):
        setattr(CallbackManager, _name, _broadcasting(_name))

Hook = Callable[[RunContext], Any] | None


class LambdaCallback(Callback):
    """A callback from functions of the run's context."""

    def __init__(
        self,
        on_train_epoch_begin: Hook = None,
        on_train_epoch_end: Hook = None,
        on_train_step_begin: Hook = None,
        on_train_step_end: Hook = None,
        on_train_begin: Hook = None,
        on_train_end: Hook = None,
        on_eval_epoch_begin: Hook = None,
        on_eval_epoch_end: Hook = None,
        on_eval_step_begin: Hook = None,
        on_eval_step_end: Hook = None,
        on_eval_begin: Hook = None,
        on_eval_end: Hook = None,
    ) -> None:
        vars(self).update({name: hook for name, hook in locals().items() if name.startswith("on_") and hook})


def _set_cur_net(net: Any) -> None:
    """Names the network whose weights MindSpore must fetch from Ascend before a save. Ours are always at hand."""


def _handle_loss(loss: Any) -> Any:
    """The mean of a network's output as a float, or if there are several, the first as it is."""
    if isinstance(loss, tuple | list):
        return loss[0] if isinstance(loss[0], Tensor) else loss
    if not isinstance(loss, Tensor):
        return loss
    values = loss.asnumpy()
    return float(np.mean(values) if values.ndim else values)
