"""`mindspore.experimental.optim.adamw`. `SpeedAdamW` is the same rule in another of Ascend's kernels."""

from ms_compat.experimental.optim import AdamW

__all__ = ["SpeedAdamW"]


class SpeedAdamW(AdamW):
    """Adam with decoupled weight decay."""
