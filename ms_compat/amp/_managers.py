"""Loss scale managers, which tell `Model` and `build_train_network` how to scale."""

from __future__ import annotations

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.nn import Cell, DynamicLossScaleUpdateCell, FixedLossScaleUpdateCell

__all__ = ["DynamicLossScaleManager", "FixedLossScaleManager", "LossScaleManager"]


class LossScaleManager:
    """The base of the managers."""

    def get_loss_scale(self) -> float | None:
        return None

    def update_loss_scale(self, overflow: bool) -> None:
        """Take note of a step."""

    def get_update_cell(self) -> Cell | None:
        """The Cell for `TrainOneStepWithLossScaleCell`, or None for a plain step."""
        return None


class FixedLossScaleManager(LossScaleManager):
    """Without `drop_overflow_update`, gradients stay scaled, and the optimizer needs the same `loss_scale`."""

    @api
    def __init__(self, loss_scale: float = 128.0, drop_overflow_update: bool = True) -> None:
        self._loss_scale = checks.real("loss_scale", loss_scale, 1)
        self._drop_overflow_update = drop_overflow_update

    def get_loss_scale(self) -> float:
        return self._loss_scale

    def get_drop_overflow_update(self) -> bool:
        return self._drop_overflow_update

    def get_update_cell(self) -> Cell | None:
        return FixedLossScaleUpdateCell(self._loss_scale) if self._drop_overflow_update else None


class DynamicLossScaleManager(LossScaleManager):
    """Follows the scale of its update Cell on the host, and raises after 1000 overflows in a row."""

    bad_step_max = 1000

    @api
    def __init__(self, init_loss_scale: float = 2**24, scale_factor: float = 2, scale_window: int = 2000) -> None:
        self.loss_scale = checks.real("init_loss_scale", init_loss_scale, 1)
        self.scale_factor = checks.real("scale_factor", scale_factor, 0, ends="()")
        self.scale_window = checks.integer("scale_window", scale_window, at_least=1)
        self.cur_iter, self.last_overflow_iter, self.bad_step = 1, 0, 0

    def get_loss_scale(self) -> float:
        return self.loss_scale

    def get_drop_overflow_update(self) -> bool:
        return True

    def get_update_cell(self) -> Cell:
        return DynamicLossScaleUpdateCell(self.loss_scale, self.scale_factor, self.scale_window)

    def update_loss_scale(self, overflow: bool) -> None:
        self.bad_step = self.bad_step + 1 if overflow else 0
        if self.bad_step > self.bad_step_max:
            raise RuntimeError(
                f"The gradients overflowed {self.bad_step} times in a row, at a scale of {self.loss_scale}."
            )
        if overflow:
            self.loss_scale, self.last_overflow_iter = max(self.loss_scale / self.scale_factor, 1), self.cur_iter
        elif not (self.cur_iter - self.last_overflow_iter) % self.scale_window:
            self.loss_scale *= self.scale_factor
        self.cur_iter += 1
