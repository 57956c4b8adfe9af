"""Results as JSON: describing, storing and comparing them."""

import gzip
import json
import math
from pathlib import Path

import mindspore as ms
import numpy as np

RELEASES = ("2.0", "2.10")
OLD_RELEASE = "1.10"
"""It is recorded only for the scenarios that name it."""
RECORDINGS = Path(__file__).parents[1] / "recordings"
TOLERANCES = {"Float16": 4e-3, "BFloat16": 3e-2, "Float64": 1e-6}
DEFAULT_TOLERANCE = 2e-5


def describe(value):
    if isinstance(value, ms.Tensor):
        array = (value.astype(ms.float32) if str(value.dtype) == "BFloat16" else value).asnumpy()
        return _describe_array(array, str(value.dtype))
    if isinstance(value, (np.ndarray, np.generic)):
        return _describe_array(np.asarray(value), f"numpy.{value.dtype}")
    if isinstance(value, (tuple, list)):
        return {"tuple" if isinstance(value, tuple) else "list": [describe(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": {str(key): describe(item) for key, item in value.items()}}
    return value if value is None or isinstance(value, (bool, int, float, str)) else str(value)


def _describe_array(array, dtype):
    flat = array.ravel()
    values = (np.stack([flat.real, flat.imag], 1).ravel() if flat.dtype.kind == "c" else flat).tolist()
    return {"dtype": dtype, "shape": list(array.shape), "values": [_rounded(value) for value in values]}


def _rounded(value):
    return float(f"{value:.8g}") if isinstance(value, float) else value


def in_graph(topic):
    """The name of the recording of a topic's `graph_runs`."""
    return f"graph/{topic}"


def load(release, topic):
    path = RECORDINGS / release / f"{topic}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes())) if path.exists() else {}


def store(release, topic, outcomes):
    path = RECORDINGS / release / f"{topic}.json.gz"
    path.parent.mkdir(parents=True, exist_ok=True)
    if json.dumps(outcomes) != json.dumps(load(release, topic)):
        path.write_bytes(gzip.compress(json.dumps(outcomes, separators=(",", ":")).encode(), mtime=0))


def differences(expected, actual, where, tolerance=None):
    """Each way in which `actual` departs from `expected`."""
    if isinstance(expected, dict) and isinstance(actual, dict) and list(expected) == list(actual):
        if "values" not in expected or "dtype" not in expected:
            for key in expected:
                yield from differences(
                    expected[key],
                    actual[key],
                    where if key in ("tuple", "list", "dict") else f"{where}[{key}]",
                    tolerance,
                )
        elif (expected["dtype"], expected["shape"]) != (actual["dtype"], actual["shape"]):
            yield f"{where}: {actual['dtype']}{actual['shape']}, expected {expected['dtype']}{expected['shape']}"
        elif not _close(expected["values"], actual["values"], TOLERANCES.get(expected["dtype"], DEFAULT_TOLERANCE)):
            yield f"{where}: {actual['values'][:12]}, expected {expected['values'][:12]}"
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, pair in enumerate(zip(expected, actual)):
            yield from differences(*pair, f"{where}[{index}]", tolerance)
    elif tolerance and isinstance(expected, float):
        if not abs(actual - expected) <= tolerance:
            yield f"{where}: {actual}, expected {expected}"
    elif type(expected) is not type(actual) or not _close([expected], [actual], DEFAULT_TOLERANCE):
        yield f"{where}: {str(actual)[:300]}, expected {str(expected)[:300]}"


def _close(expected, actual, tolerance):
    """Floats agree within `tolerance`, relative to the largest of them or to 1. All else is exact.

    Small numbers must also agree in their leading digits, so that zeros never pass for them.
    """
    if not expected or not isinstance(expected[0], float):
        return expected == actual
    if expected == actual:
        return True
    largest = max((abs(value) for value in expected if math.isfinite(value)), default=0) or 1.0
    allowance = min(tolerance * max(largest, 1), max(5 * tolerance, 1e-3) * largest)
    return np.allclose(actual, expected, rtol=0, atol=allowance, equal_nan=True)
