"""Results as JSON that holds their types, their shapes and a sample of their values."""

from __future__ import annotations

import zlib
from typing import Any

import numpy as np

SAMPLED_VALUES = 256
SAMPLED_ITEMS = 32
TOLERANCES = {"Float16": 1e-2, "BFloat16": 3e-2}
DEFAULT_TOLERANCE = 1e-3
_SAME_TYPE = {"float": "numpy.f8", "int": "numpy.i8", "bool": "numpy.b1"}


def describe(value: Any) -> Any:
    """None for a value that holds no numbers."""
    if hasattr(value, "asnumpy") and hasattr(value, "dtype") and not isinstance(value, type):
        dtype = str(value.dtype)
        return _describe_array((value.float() if dtype == "BFloat16" else value).asnumpy(), dtype)
    if isinstance(value, (np.ndarray, np.generic)):
        return _describe_array(np.asarray(value), f"numpy.{value.dtype.kind}{value.dtype.itemsize}")
    if isinstance(value, (bool, int, float)):
        return _describe_array(np.asarray(value), type(value).__name__)
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=str)]
    return [describe(item) for item in value[:SAMPLED_ITEMS]] if isinstance(value, (tuple, list)) else None


def _describe_array(array: np.ndarray, dtype: str) -> dict[str, Any] | None:
    if array.dtype.kind not in "biufc":
        return None
    sample = array.ravel()[np.linspace(0, array.size - 1, min(array.size, SAMPLED_VALUES)).astype(int)]
    if array.dtype.kind == "c":
        sample = np.stack([sample.real, sample.imag], -1).ravel()
    return {"dtype": dtype, "shape": list(array.shape), "values": sample.tolist()}


def difference(expected: Any, actual: Any, where: str = "result") -> str | None:
    """How `actual` departs from `expected`, or None. A field that `expected` lacks is not compared."""
    if expected is None:
        return None
    if isinstance(expected, list):
        if not isinstance(actual, list) or len(actual) != len(expected):
            return f"{where}: expected a sequence of {len(expected)}"
        found = (difference(*pair, f"{where}[{i}]") for i, pair in enumerate(zip(expected, actual)))
        return next(filter(None, found), None)
    if not isinstance(actual, dict):
        return f"{where}: expected {expected['dtype']} of shape {expected.get('shape')}"
    if expected.get("shape", actual["shape"]) != actual["shape"]:
        return f"{where}: shape {actual['shape']}, expected {expected['shape']}"
    if len({_SAME_TYPE.get(side["dtype"], side["dtype"]) for side in (expected, actual)}) > 1:
        return f"{where}: dtype {actual['dtype']}, expected {expected['dtype']}"
    if "values" in expected and not _close(expected["values"], actual["values"], expected["dtype"]):
        return f"{where}: values {actual['values'][:6]}, expected {expected['values'][:6]}"
    return None


def _close(expected: list[float], actual: list[float], dtype: str) -> bool:
    if not any(isinstance(number, float) for number in expected):
        return expected == actual
    tolerance = TOLERANCES.get(dtype, DEFAULT_TOLERANCE)
    scale = max((abs(number) for number in expected if np.isfinite(number)), default=0.0)
    return np.allclose(actual, expected, rtol=tolerance, atol=tolerance * scale / 10 + 1e-6, equal_nan=True)


def weight_for(name: str, shape: tuple[int, ...], gain: float = 1.0) -> np.ndarray:
    """Repeatable values for a Parameter, which keep activations in a useful range."""
    noise = np.random.RandomState(zlib.crc32(name.encode())).standard_normal(shape)
    if len(shape) > 1:
        values = gain * noise * np.sqrt((1.5 if len(shape) > 2 else 1.0) / np.prod(shape[1:]))
    else:
        values = 1 + 0.1 * np.tanh(noise) if "gamma" in name or "variance" in name else 0.02 * noise
    return np.asarray(values, np.float32)
