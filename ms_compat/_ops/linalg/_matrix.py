"""What the operators on matrices share: shape checks, and the types for which torch lacks kernels."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch

from ms_compat._core import checks, tree
from ms_compat._core.dtypes import from_torch_dtype, is_inexact
from ms_compat._core.unsigned import widened
from ms_compat._ops._integers import on_any_device

HALVES = (torch.float16, torch.bfloat16)
LinAlgError = torch.linalg.LinAlgError  # type: ignore[attr-defined]


def matrices(name: str, t: torch.Tensor) -> torch.Tensor:
    """A matrix, or a batch of them."""
    if t.ndim < 2:
        raise ValueError(f"'{name}' must have at least 2 axes, but got shape {tuple(t.shape)}.")
    return t


def square(name: str, t: torch.Tensor) -> torch.Tensor:
    """A square matrix of floating or complex type, or a batch of them."""
    if t.ndim < 2 or t.shape[-1] != t.shape[-2]:
        raise ValueError(f"'{name}' must hold square matrices, but got shape {tuple(t.shape)}.")
    return inexact(name, t)


def inexact(name: str, t: torch.Tensor) -> torch.Tensor:
    if not is_inexact(t.dtype):
        raise TypeError(f"'{name}' must have a floating or complex type, but got {from_torch_dtype(t.dtype)}.")
    return t


def multiply(kernel: Callable[..., torch.Tensor], *operands: torch.Tensor) -> torch.Tensor:
    """Call a kernel that sums products, on operands of one type."""
    if is_inexact(operands[0].dtype):
        return kernel(*operands)
    return widened(partial(on_any_device, kernel), *operands, modular=True)


def in_single(kernel: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Call `kernel`. If its first argument has half precision, compute in float32 and round the results."""
    dtype = args[0].dtype
    if dtype not in HALVES:
        return kernel(*args, **kwargs)
    result = kernel(*[t.float() if isinstance(t, torch.Tensor) and t.dtype is dtype else t for t in args], **kwargs)
    result = tuple(result) if isinstance(result, tuple) else result
    return tree.map_leaves(lambda t: t.to(dtype) if t.dtype is torch.float32 else t, result, torch.Tensor)


def pivots(name: str, t: torch.Tensor, height: int) -> torch.Tensor:
    """Row swaps that count from 1, as int32. CUDA's kernels do not check them."""
    t = checks.indices(name, t)
    if not t.is_meta and ((t < 1) | (t > height)).any():
        raise ValueError(
            f"'{name}' must name rows among the {height} of the matrix, but got {t.flatten()[:8].tolist()}."
        )
    return t.int().contiguous()


@contextlib.contextmanager
def refusing_singular(name: str) -> Iterator[None]:
    """Turn torch's error for a singular matrix into MindSpore's."""
    try:
        yield
    except LinAlgError as error:
        raise ValueError(f"'{name}' must be invertible: {error}") from None
