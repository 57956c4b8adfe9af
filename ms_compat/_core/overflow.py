"""Ascend's overflow flag, which old training cells clear before a backward pass and read after it.

Other devices have no such flag. There an overflow shows as a gradient that is not finite, so once a program has asked
for the flag, the gradient transforms report their results here.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch

from ms_compat._core import device

watching = False
_verdicts: list[torch.Tensor] = []
"""Whether all gradients since `clear` were finite, if there were any."""


def all_finite(tensors: Sequence[torch.Tensor]) -> torch.Tensor:
    """A scalar, found without waiting for the device."""
    verdicts = [torch.isfinite(t.detach()).all() for t in tensors]
    return torch.stack(verdicts).all() if verdicts else torch.tensor(True, device=device.current())


def watch() -> None:
    global watching
    watching = True


def clear() -> None:
    _verdicts.clear()


def report(gradients: Sequence[torch.Tensor]) -> None:
    _verdicts[:] = [torch.stack([*_verdicts, all_finite(gradients)]).all()]


def read() -> torch.Tensor:
    return ~(_verdicts[0] if _verdicts else all_finite([]))
