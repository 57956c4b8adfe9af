"""Callbacks that report on a run. Scripts parse their lines, so those are MindSpore's."""

from __future__ import annotations

import math
import time
from typing import Any

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.train.callback._callback import Callback, RunContext, _handle_loss

__all__ = ["History", "LossMonitor", "TimeMonitor"]


def step_in_epoch(cb_params: Any) -> int:
    return (cb_params.cur_step_num - 1) % cb_params.batch_num + 1


class LossMonitor(Callback):
    """Print the loss every `per_print_times` steps, or never for 0. A loss that is not finite ends the run."""

    @api
    def __init__(self, per_print_times: int = 1) -> None:
        self._per_print_times = checks.integer("per_print_times", per_print_times, at_least=0)
        self._last_print_time = 0

    def step_end(self, run_context: RunContext) -> None:
        cb_params = run_context.original_args()
        epoch, step, loss = (
            cb_params.get("cur_epoch_num", 1),
            step_in_epoch(cb_params),
            _handle_loss(cb_params.net_outputs),
        )
        if isinstance(loss, float) and not math.isfinite(loss):
            raise ValueError(f"In epoch: {epoch} step: {step}, the loss is {loss}, so training cannot go on.")
        if not self._per_print_times:
            return
        while cb_params.cur_step_num <= self._last_print_time:  # another run has begun
            self._last_print_time -= max(
                self._per_print_times, cb_params.batch_num if cb_params.dataset_sink_mode else 1
            )
        if cb_params.cur_step_num - self._last_print_time >= self._per_print_times:
            self._last_print_time = cb_params.cur_step_num
            print(f"epoch: {epoch} step: {step}, loss is {loss!s}", flush=True)

    def on_train_epoch_end(self, run_context: RunContext) -> None:
        cb_params = run_context.original_args()
        if cb_params.get("metrics"):
            print(f"Eval result: epoch {cb_params.cur_epoch_num}, metrics: {cb_params.metrics}")


class TimeMonitor(Callback):
    """Print the time of each epoch and of its steps, and with `data_time`, the wait for each step's data."""

    data_size: int | None = None
    data_time = False
    data_time_sum = data_time_start = 0.0

    @api
    def __init__(self, data_size: int | None = None, data_time: bool = False) -> None:
        self.data_size = data_size
        self.data_time = checks.flag("data_time", data_time)
        self.epoch_time = time.time()

    def epoch_begin(self, run_context: RunContext) -> None:
        self.epoch_time = self.data_time_start = time.time()
        self.data_time_sum = 0.0

    def on_train_step_begin(self, run_context: RunContext) -> None:
        self.data_time_sum += time.time() - self.data_time_start
        super().on_train_step_begin(run_context)

    def on_train_step_end(self, run_context: RunContext) -> None:
        super().on_train_step_end(run_context)
        self.data_time_start = time.time()

    def epoch_end(self, run_context: RunContext) -> None:
        cb_params, elapsed = run_context.original_args(), 1000 * (time.time() - self.epoch_time)
        steps = checks.integer("data_size", cb_params.get("batch_num") or self.data_size, at_least=1)
        mode = cb_params.get("mode", "").title()
        line = f"{mode} epoch time: {elapsed:5.3f} ms, per step time: {elapsed / steps:5.3f} ms"
        times_data = self.data_time and mode == "Train"
        print(line + (f" (data time: {1000 * self.data_time_sum / steps:5.3f} ms)" if times_data else ""), flush=True)


class History(Callback):
    """Keeps the last output and the metrics of each epoch in `history`, and the epochs in `epoch`."""

    def __init__(self) -> None:
        self.history: dict[str, list[Any]] = {}
        self.epoch: Any = None

    def begin(self, run_context: RunContext) -> None:
        self.epoch = {"epoch": []}

    def epoch_end(self, run_context: RunContext) -> None:
        cb_params = run_context.original_args()
        self.epoch["epoch"].append(cb_params.get("cur_epoch_num", 1))
        output = cb_params.net_outputs
        output = output[0] if isinstance(output, tuple | list) and isinstance(output[0], Tensor) else output
        values = {"net_output": output.asnumpy().mean() if isinstance(output, Tensor) else output}
        for name, value in {**values, **(cb_params.get("metrics") or {})}.items():
            self.history.setdefault(name, []).append(value)
