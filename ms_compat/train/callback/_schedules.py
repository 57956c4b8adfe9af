"""Callbacks that steer a run: its learning rate, and its end."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ms_compat import log, ops
from ms_compat._core import checks, declare, dtypes, parallel
from ms_compat._core.errors import api, summarize
from ms_compat.common import Parameter, Tensor
from ms_compat.train.callback._callback import Callback, RunContext, _handle_loss

__all__ = ["EarlyStopping", "LearningRateScheduler", "ReduceLROnPlateau"]

_SMALLER_IS_BETTER = (
    "eval_loss", "hausdorff_distance", "loss", "mae", "mean_surface_distance", "mse", "perplexity",
    "root_mean_square_distance",
)  # fmt: skip


def _fixed_rate(callback: Callback, cb_params: Any) -> Parameter:
    rate = cb_params.optimizer.learning_rate
    if not isinstance(rate, Parameter):
        raise ValueError(
            f"For {type(callback).__name__!r}, there must be one fixed learning rate, not {summarize(rate)}."
        )
    return rate


class LearningRateScheduler(Callback):
    """After each step, set the learning rate to `learning_rate_function(rate, step)`."""

    def __init__(self, learning_rate_function: Callable[[float, int], float]) -> None:
        self.learning_rate_function = learning_rate_function

    def step_end(self, run_context: RunContext) -> None:
        cb_params = run_context.original_args()
        rate = _fixed_rate(self, cb_params)
        old = float(np.array2string(rate.asnumpy()))  # as MindSpore does: 0.1, and not 0.10000000149
        if not math.isclose(new := self.learning_rate_function(old, cb_params.cur_step_num), old, rel_tol=1e-10):
            ops.assign(rate, Tensor(new, dtypes.float32))


class _Watcher(Callback):
    """Watches "loss", or one of the results of `Model.fit`'s evaluation, for improvement."""

    def __init__(self, monitor: str, mode: str, min_delta: float, patience: int, verbose: bool) -> None:
        self.monitor = checks.instance("monitor", monitor, str)
        self.mode = checks.one_of("mode", checks.instance("mode", mode, str), ("auto", "min", "max"))
        self.min_delta = abs(checks.real("min_delta", min_delta))
        self.patience = checks.integer("patience", patience, at_least=0)
        self.verbose = checks.flag("verbose", verbose)
        self.best, self.wait = -self.__sign * math.inf, 0

    @property
    def __sign(self) -> int:
        return -1 if self.mode == "min" or (self.mode == "auto" and self.monitor in _SMALLER_IS_BETTER) else 1

    def on_train_begin(self, run_context: RunContext) -> None:
        self.best, self.wait = -self.__sign * math.inf, 0

    def is_improvement(self, value: float, reference: float) -> bool:
        return self.__sign * value > self.__sign * reference + self.min_delta

    def _get_monitor_value(self, cb_params: Any) -> float | None:
        """The mean over the processes, so that all of them decide alike."""
        results = {**cb_params.get("eval_results", {}), "loss": _handle_loss(cb_params.get("net_outputs"))}
        if results.get(self.monitor) is None:
            log.warning("%s watches %r, which is not one of %s.", type(self).__name__, self.monitor, list(results))
            return None
        if (value := np.asarray(results[self.monitor])).size != 1:
            raise ValueError(f"For {type(self).__name__!r}, {self.monitor!r} must be a scalar, but got {value.shape}.")
        if parallel.reduces_gradients() and parallel.world_size() > 1:
            return float(ops.AllReduce()(Tensor(value, dtypes.float32))) / parallel.world_size()
        return value.item()


@declare.departure("It honours `baseline`. MindSpore compares with `min_delta` instead")
class EarlyStopping(_Watcher):
    """Stop after `patience` epochs with no improvement that also beats `baseline`."""

    @api
    def __init__(
        self,
        monitor: str = "eval_loss",
        min_delta: float = 0,
        patience: int = 0,
        verbose: bool = False,
        mode: str = "auto",
        baseline: float | None = None,
        restore_best_weights: bool = False,
    ) -> None:
        super().__init__(monitor, mode, min_delta, patience, verbose)
        self.baseline = None if baseline is None else checks.real("baseline", baseline)
        self.restore_best_weights = checks.flag("restore_best_weights", restore_best_weights)
        self.stopped_epoch = 0
        self.best_weights_param_dict: dict[str, Parameter] | None = None

    def on_train_begin(self, run_context: RunContext) -> None:
        super().on_train_begin(run_context)
        self.stopped_epoch, self.best_weights_param_dict = 0, None

    def on_train_epoch_end(self, run_context: RunContext) -> None:
        cb_params = run_context.original_args()
        if (value := self._get_monitor_value(cb_params)) is None:
            return
        improved = self.is_improvement(value, self.best)
        if self.restore_best_weights and (improved or self.best_weights_param_dict is None):
            self.best_weights_param_dict = copy.deepcopy(cb_params.train_network.parameters_dict())
        self.best = value if improved else self.best
        self.wait = (
            0 if improved and (self.baseline is None or self.is_improvement(value, self.baseline)) else self.wait + 1
        )
        if self.wait >= self.patience:
            self.stopped_epoch = cb_params.cur_epoch_num
            run_context.request_stop()
            best = (self.restore_best_weights and self.best_weights_param_dict) or {}
            if self.verbose and self.restore_best_weights:
                print("Restoring model weights from the end of the best epoch.")
            for name, parameter in cb_params.train_network.parameters_dict().items() if best else ():
                if name in best:
                    parameter.set_data(best[name].value())

    def on_train_end(self, run_context: RunContext) -> None:
        if self.stopped_epoch and self.verbose:
            print(f"Epoch {self.stopped_epoch:05}: early stopping")


class ReduceLROnPlateau(_Watcher):
    """Multiply the learning rate by `factor` after `patience` epochs with no improvement, then rest for `cooldown`."""

    @api
    def __init__(
        self,
        monitor: str = "eval_loss",
        factor: float = 0.1,
        patience: int = 10,
        verbose: bool = False,
        mode: str = "auto",
        min_delta: float = 1e-4,
        cooldown: int = 0,
        min_lr: float = 0,
    ) -> None:
        super().__init__(monitor, mode, min_delta, patience, verbose)
        self.factor = checks.real("factor", factor, 0, 1, "()")
        self.cooldown = checks.integer("cooldown", cooldown, at_least=0)
        self.min_lr = checks.real("min_lr", min_lr)
        self.cooldown_counter = 0

    def on_train_begin(self, run_context: RunContext) -> None:
        super().on_train_begin(run_context)
        self.cooldown_counter = 0

    def on_train_epoch_end(self, run_context: RunContext) -> None:
        cb_params = run_context.original_args()
        rate = _fixed_rate(self, cb_params)
        if (value := self._get_monitor_value(cb_params)) is None:
            return
        self.cooldown_counter = max(self.cooldown_counter - 1, 0)
        if self.is_improvement(value, self.best):
            self.best, self.wait = value, 0
        elif not self.cooldown_counter:
            self.wait += 1
            if self.wait >= self.patience:
                self.cooldown_counter, self.wait = self.cooldown, 0
                if rate > self.min_lr:
                    self.__lower(rate, cb_params.cur_epoch_num)

    def __lower(self, rate: Parameter, epoch: int) -> None:
        lowered = ops.assign(rate, ops.maximum(rate * self.factor, self.min_lr))
        if self.verbose:
            print(f"Epoch {epoch:05}: ReduceLROnPlateau reducing learning rate to {lowered}.")
