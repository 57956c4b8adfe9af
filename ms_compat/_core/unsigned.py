"""uint16, uint32 and uint64, for which torch has storage but few kernels."""

from collections.abc import Callable
from typing import Any

import torch

WIDE_UNSIGNED = (torch.uint16, torch.uint32, torch.uint64)


def widened(kernel: Callable[..., Any], *args: Any, modular: bool = False, **kwargs: Any) -> Any:
    """Call `kernel`. If an argument is of a wide unsigned type, compute in int64 and narrow the result.

    Of a tuple, only the first result is narrowed: the others are indices. uint64 values from 2**63 on turn negative
    in int64. That is harmless to a `modular` kernel, one that wraps round or only moves values. Others refuse them.
    """
    for arg in args:
        if isinstance(arg, torch.Tensor) and arg.dtype in WIDE_UNSIGNED:
            narrow = arg.dtype
            break
    else:
        return kernel(*args, **kwargs)
    result = kernel(*(widen(arg, modular) for arg in args), **kwargs)
    first, *rest = result if isinstance(result, tuple) else (result,)
    first = first.to(narrow) if first.dtype is torch.int64 else first
    return (first, *rest) if rest else first


def widen(arg: Any, modular: bool = False) -> Any:
    """A wide unsigned tensor as int64, and anything else as it is."""
    if not isinstance(arg, torch.Tensor) or arg.dtype not in WIDE_UNSIGNED:
        return arg
    wide = arg.to(torch.int64)
    if arg.dtype is torch.uint64 and not modular and bool((wide < 0).any()):
        raise NotImplementedError("ms_compat can add, subtract and multiply UInt64 values from 2**63 on, but no more.")
    return wide
