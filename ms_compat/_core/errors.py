"""Errors in MindSpore's terms, at no cost to a call that succeeds.

Code below a public entry point raises plain errors, such as "'axis' must be an int, but got 0.5.". The decorators
here add the name of the API on the way out, so that no helper has to be told who called it.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import torch

from ms_compat._core import placement, tree
from ms_compat._core.base import NotATensor, TensorBase, unwrap_exact
from ms_compat._core.dtypes import from_torch_dtype
from ms_compat._core.state import override, settings, state

F = TypeVar("F", bound=Callable[..., Any])

_PREFIX = "For '"
_ARGUMENT_ERRORS = (TypeError, ValueError, IndexError, NotImplementedError)


def api(body: F) -> F:
    """Name `body` in the argument errors that it raises."""
    return _explained(body, _ARGUMENT_ERRORS)


def op(body: F) -> F:
    """Like `api`, for a body that calls torch kernels.

    A kernel refuses shapes with RuntimeError and types with NotImplementedError. MindSpore raises ValueError and
    TypeError, and so does the decorated function. It runs where its operands meet, if they are on several devices.
    """
    return _explained(body, (*_ARGUMENT_ERRORS, RuntimeError))


def summarize(value: object) -> str:
    """A short account of `value` for a message."""
    if isinstance(value, TensorBase) and not value._is_placeholder:
        return f"{from_torch_dtype(value._form.dtype)}{list(value._form.shape)}"
    if isinstance(value, list | tuple) and any(isinstance(item, TensorBase) for item in value):
        return f"[{', '.join(map(summarize, value[:8]))}]"
    text = repr(value)
    return text if len(text) <= 80 and "\n" not in text else f"a value of type {type(value).__name__}"


def _explained(body: F, kinds: tuple[type[Exception], ...]) -> F:
    has_kernels = RuntimeError in kinds

    @functools.wraps(body)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            if settings.several_devices and has_kernels and state.device is None:
                with override(device=placement.meeting_place((args, kwargs))):
                    return body(*args, **kwargs)
            return body(*args, **kwargs)
        except kinds as error:
            if (type(error) not in kinds and not isinstance(error, NotATensor)) or str(error).startswith(_PREFIX):
                raise
            raise _explain(error, body, args, kwargs).with_traceback(error.__traceback__) from error.__cause__

    return cast(F, call)


def _explain(error: Exception, body: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Exception:
    special = body.__name__ in ("__init__", "__call__", "construct", "_plan")
    prefix = f"{_PREFIX}{type(args[0]).__name__ if special else body.__name__}', "
    try:
        given = inspect.signature(body).bind(*args, **kwargs).arguments
    except TypeError:
        given = {}
    if isinstance(error, NotATensor):
        name = next((f"'{name}'" for name, value in given.items() if value is error.value), "each input")
        return TypeError(f"{prefix}{name} must be a Tensor, but got {summarize(error.value)}.")
    message = str(error)
    described = ", ".join(f"{name}={summarize(value)}" for name, value in given.items() if name != "self")
    if type(error) is RuntimeError and len(places := _devices((args, kwargs))) > 1:
        return RuntimeError(f"{prefix}the tensors in ({described}) are on {' and '.join(places)}: {message}")
    # torch has no types of their own for these two, which it always words alike.
    if isinstance(error, RuntimeError) and "not implemented for '" in message:
        return TypeError(f"{prefix}the types in ({described}) are not supported: {message}")
    if type(error) is RuntimeError and "DefaultCPUAllocator" in message:
        return MemoryError(f"{prefix}({described}) needs more memory than there is: {message}")
    if type(error) is RuntimeError:
        return ValueError(f"{prefix}the kernel refused ({described}): {message}")
    return type(error)(prefix + message)


def _devices(arguments: Any) -> list[str]:
    """Those of the tensors among `arguments`. A scalar on the CPU goes with any."""
    found = tree.leaves(arguments, (TensorBase, torch.Tensor))
    tensors = [unwrap_exact(x) for x in found if not getattr(x, "_is_placeholder", False)]
    return sorted({str(t.device) for t in tensors if t.ndim or not t.is_cpu})
