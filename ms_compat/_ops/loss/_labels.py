"""Labels that are no class. A CPU's kernel refuses one, but a GPU's would assert, and so spoil the process."""

import functools
import math

import torch

from ms_compat._core import late, torch_internals
from ms_compat._core.state import state


class Screened:
    """`classes` is fit for a kernel: on a GPU it has `stand_in` for each label outside [`low`, `count`).

    Such a label makes the loss NaN and its gradient 0, and raises `error_type` once the host learns of it.
    """

    def __init__(
        self,
        api: str,
        classes: torch.Tensor,
        count: int,
        stand_in: int,
        low: int = 0,
        error_type: type[Exception] = IndexError,
    ) -> None:
        self.classes, self._stray = classes, None
        is_exported = torch_internals.is_traced() and not (state.trace or torch_internals.in_functorch_transform())
        if not classes.is_cuda or not classes.numel() or is_exported:
            return
        self.classes = torch.where(classes.clamp(low, count - 1) == classes, classes, stand_in)
        strays = torch.where(self.classes == classes, 0, classes)  # 0 is always a class
        self._stray = strays.any()
        if not state.rehearsal:
            extremes = torch_internals.copy_off_all_tapes(torch.stack(strays.aminmax()))
            late.check(functools.partial(_refuse, api, low, count, error_type), extremes)

    def marked(self, losses: torch.Tensor) -> torch.Tensor:
        return losses if self._stray is None else losses.masked_fill(self._stray, math.nan)


def _refuse(api: str, low: int, count: int, error_type: type[Exception], extremes: torch.Tensor) -> None:
    if stray := next(filter(None, extremes.flatten().tolist()), 0):
        raise error_type(f"For {api!r}, a label must be in [{low}, {count}), but got {stray}.")
