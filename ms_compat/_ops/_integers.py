"""Kernels that torch has for integers only on a CPU: products, convolutions, pools and interpolation."""

from collections.abc import Callable
from typing import Any

import torch

from ms_compat._core import tree
from ms_compat._core.dtypes import is_inexact


def on_any_device(kernel: Callable[..., Any], first: torch.Tensor, *rest: Any) -> Any:
    """Call `kernel`. A GPU's integers make the trip to the CPU, since no floating type holds them all."""
    if not first.is_cuda or is_inexact(first.dtype):
        return kernel(first, *rest)
    result = kernel(*tree.map_leaves(lambda t: t.cpu(), (first, *rest), torch.Tensor))
    return tree.map_leaves(lambda t: t.to(first.device), result, torch.Tensor)
