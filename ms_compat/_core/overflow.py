"""Ascend's overflow flag, which old training cells clear before a backward pass and read after it.

Other devices have no such flag. There an overflow shows as a gradient that is not finite, so once a program has asked
for the flag, the gradient transforms report their results here.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch

from ms_compat._core import device, torch_internals

watching = False
_verdicts: dict[torch.device, torch.Tensor] = {}
"""Whether all gradients since `clear` were finite. It is written in place, which compiled code can repeat."""


def all_finite(tensors: Sequence[torch.Tensor]) -> torch.Tensor:
    """A scalar, found without waiting for the device."""
    verdicts = [torch.isfinite(t.detach()).all() for t in tensors]
    verdict = torch.stack(verdicts).all() if verdicts else torch.tensor(True, device=device.current())
    return verdict.in_every_process() if hasattr(verdict, "in_every_process") else verdict


def watch() -> None:
    global watching
    watching = True


def clear() -> None:
    for verdict in _verdicts.values():
        torch_internals.copy_outside_transforms(verdict, torch.ones_like(verdict))


def report(gradients: Sequence[torch.Tensor]) -> None:
    _verdict().logical_and_(all_finite(gradients))


def read() -> torch.Tensor:
    return ~_verdict()


def _verdict() -> torch.Tensor:
    if (place := device.current()) not in _verdicts:
        with torch.inference_mode(False):
            _verdicts[place] = torch_internals.copy_off_all_tapes(all_finite([]))
    return _verdicts[place]
