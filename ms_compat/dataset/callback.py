"""Callbacks that `map` calls as rows pass through it."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments
from ms_compat.train.callback import Callback, RunContext


@dataclasses.dataclass(frozen=True)
class CallbackParam:
    """Where a `map` stands. A step is a row, and all three count from 1."""

    cur_epoch_num: int = 0
    cur_step_num_in_epoch: int = 0
    cur_step_num: int = 0


class DSCallback:
    """Override what you need. The step methods are called for the first of each `step_size` rows."""

    step_size = 1

    @api
    def __init__(self, step_size: int = 1) -> None:
        self.step_size = _arguments.bounded("step_size", step_size, 1)

    def ds_begin(self, ds_run_context: CallbackParam) -> None: ...
    def ds_epoch_begin(self, ds_run_context: CallbackParam) -> None: ...
    def ds_epoch_end(self, ds_run_context: CallbackParam) -> None: ...
    def ds_step_begin(self, ds_run_context: CallbackParam) -> None: ...
    def ds_step_end(self, ds_run_context: CallbackParam) -> None: ...


class WaitedDSCallback(Callback, DSCallback):
    """Lets training steer the pipeline. Give it to both `map` and `Model.train`, with the batch size as `step_size`.

    Nothing has to wait: a pipeline with one of these makes each batch only when training asks for it.
    """

    _training: RunContext | None = None

    def __init__(self, step_size: int = 1) -> None:
        DSCallback.__init__(self, step_size)

    def sync_epoch_begin(self, train_run_context: RunContext, ds_run_context: CallbackParam) -> None:
        """Called between one epoch of training and the first row of the next."""

    def sync_step_begin(self, train_run_context: RunContext, ds_run_context: CallbackParam) -> None:
        """Called between one step of training and the first row of the next."""

    def step_end(self, run_context: RunContext) -> None:
        self._training = run_context

    def ds_epoch_begin(self, ds_run_context: CallbackParam) -> None:
        if ds_run_context.cur_epoch_num > 1:
            self.sync_epoch_begin(self._feedback(), ds_run_context)

    def ds_step_begin(self, ds_run_context: CallbackParam) -> None:
        overridden = type(self).sync_step_begin is not WaitedDSCallback.sync_step_begin
        if overridden and ds_run_context.cur_step_num > self.step_size:
            self.sync_step_begin(self._feedback(), ds_run_context)

    def _feedback(self) -> RunContext:
        if self._training is None:
            advice = "Give it to 'Model.train' too, and make 'step_size' the batch size"
            raise RuntimeError(f"{type(self).__name__} needs a step of training, and none has ended. {advice}.")
        return self._training


def checked(callbacks: DSCallback | list[DSCallback] | None) -> list[DSCallback]:
    listed = [] if callbacks is None else callbacks if isinstance(callbacks, list | tuple) else [callbacks]
    return [checks.instance("callbacks", callback, DSCallback) for callback in listed]


class Announcer:
    """Calls the callbacks of one `map` for one iterator."""

    def __init__(self, callbacks: Sequence[DSCallback]) -> None:
        self._callbacks, self._now = callbacks, CallbackParam()
        for callback in callbacks:
            callback.ds_begin(self._now)

    def begin_pass(self, epoch: int) -> None:
        """A later `repeat` makes several passes in one epoch."""
        if epoch != self._now.cur_epoch_num:
            self._now = CallbackParam(epoch, 0, self._now.cur_step_num)
            for callback in self._callbacks:
                callback.ds_epoch_begin(self._now)

    @contextlib.contextmanager
    def step(self) -> Iterator[None]:
        epoch, done, done_in_all = dataclasses.astuple(self._now)
        self._now = CallbackParam(epoch, done + 1, done_in_all + 1)
        due = [callback for callback in self._callbacks if done % callback.step_size == 0]
        for callback in due:
            callback.ds_step_begin(self._now)
        yield
        for callback in due:
            callback.ds_step_end(self._now)

    def end_epoch(self) -> None:
        for callback in self._callbacks:
            callback.ds_epoch_end(self._now)
