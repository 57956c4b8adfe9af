"""The check of an installation."""

from ms_compat._core import device, release
from ms_compat.common.tensor import Tensor


def run_check() -> None:
    """Multiply two vectors on the current device, and say so. A failure raises."""
    print(f"MindSpore version:  {release.version()}, as ms_compat provides it")
    if (product := (Tensor([2.0, 3.0]) * Tensor([5.0, 7.0])).tolist()) != [10, 21]:
        raise RuntimeError(f"[2, 3] * [5, 7] gave {product} on {device.current()}.")
    platform = "GPU" if device.current().type == "cuda" else "CPU"
    print(f"The product is correct: MindSpore's API runs on platform [{platform}] successfully!")
