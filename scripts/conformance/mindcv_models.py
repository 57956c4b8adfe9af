"""Build one model of each MindCV 0.3.0 family, unmodified, and compare it with a recording of MindSpore 2.0.0.

Compared: the paths, names and shapes of the Parameters, the logits, and the norm of each gradient.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import itertools
import re
import sys
import types
from typing import Any

import _harness as harness
import _values as values
import numpy as np

SECONDS_PER_MODEL = 300
GRADIENT_TOLERANCE = 2e-2
INPUT_SIZES = {
    "inception": 299, "xception": 299, "pnasnet": 331, "swinv2": 256, "mobilevit": 256, "edgenext": 256,
    "halonet": 256, "crossvit": 240,
}  # fmt: skip
# With weights of the usual size these amplify rounding, so that MindSpore itself differs between CPUs.
GAINS = {"visformer_tiny": 0.4, "xcit_tiny_12_p16_224": 0.4}


def expose_models_only() -> None:
    """Skip the `__init__` files that import MindCV's data and training code, which the models do not need."""
    libraries = harness.REFERENCES / "libraries"
    if not (libraries / "mindcv").is_dir():
        sys.exit(f"There is no MindCV in {libraries}. Run scripts/conformance/setup.sh first.")
    sys.path.append(str(libraries))
    for name in ("mindcv", "mindcv.utils"):
        package = sys.modules[name] = types.ModuleType(name)
        package.__path__ = [str(libraries.joinpath(*name.split(".")))]


def fingerprint(name: str) -> dict[str, Any]:
    import mindspore as ms

    net = importlib.import_module("mindcv.models").create_model(name, num_classes=100)
    net.set_train(False)
    parameters = list(net.parameters_and_names())
    for path, parameter in parameters:
        if parameter.dtype == ms.float32 and (parameter.requires_grad or "moving_" in path):
            parameter.set_data(ms.Tensor(values.weight_for(path, parameter.shape, GAINS.get(name, 1.0))))
    size = next((size for prefix, size in INPUT_SIZES.items() if name.startswith(prefix)), 224)
    images = ms.Tensor(np.random.RandomState(0).standard_normal((2, 3, size, size)).astype(np.float32))

    def loss(x: Any) -> Any:
        logits = net(x)
        while isinstance(logits, (tuple, list)):
            logits = logits[0]
        return (logits * logits).mean()

    output = values.describe(net(images))
    gradients = ms.grad(loss, None, net.trainable_params())(images)
    return {
        "parameters": [[path, parameter.name, list(parameter.shape)] for path, parameter in parameters],
        "output": output,
        "gradient_norms": [float(np.linalg.norm(gradient.asnumpy().astype(np.float64))) for gradient in gradients],
    }


def difference(expected: dict[str, Any], actual: dict[str, Any]) -> str | None:
    for wanted, found in itertools.zip_longest(expected["parameters"], actual["parameters"]):
        if wanted != found:
            return f"parameter {found}, expected {wanted}"
    if fault := values.difference(expected["output"], actual["output"], "output"):
        return fault
    wanted, found = np.array(expected["gradient_norms"]), np.array(actual["gradient_norms"])
    if wanted.shape != found.shape:
        return f"{len(found)} gradients, expected {len(wanted)}"
    (wrong,) = np.nonzero(~np.isclose(found, wanted, rtol=GRADIENT_TOLERANCE, atol=1e-4 * wanted.max()))
    if wrong.size:
        return f"gradient {wrong[0]} has norm {found[wrong[0]]:.6g}, expected {wanted[wrong[0]]:.6g}"
    return None


def record(names: list[str]) -> None:
    cases = harness.read_recording("mindcv")
    for name in names:
        reply = harness.run_isolated(functools.partial(fingerprint, name), SECONDS_PER_MODEL)
        norms = reply.get("result", {}).get("gradient_norms", [0])
        if np.isfinite(norms).all() and max(norms) > 0:
            cases[name] = reply["result"]
            print(name, "recorded", flush=True)
        else:
            print(name, reply.get("error", "has no useful gradients"), flush=True)
    harness.write_recording("mindcv", cases)


def check(pattern: str) -> bool:
    cases = {name: case for name, case in harness.read_recording("mindcv").items() if re.search(pattern, name)}
    matched = 0
    for name, expected in cases.items():
        reply = harness.run_isolated(functools.partial(fingerprint, name), SECONDS_PER_MODEL)
        fault = reply.get("error") or difference(expected, reply["result"])
        print(f"FAIL {name}: {fault}" if fault else f"ok   {name}", flush=True)
        matched += not fault
    print(f"MindCV families matched: {matched} of {len(cases)}")
    return matched == len(cases) > 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-k", default="", metavar="REGEX", help="only the models that match")
    parser.add_argument("--record", nargs="+", metavar="MODEL", help="record these; run with MindSpore 2.0's Python")
    args = parser.parse_args()
    expose_models_only()
    harness.load_mindspore("2.0", real=bool(args.record))
    if args.record:
        record(args.record)
    else:
        sys.exit(not check(args.k))


if __name__ == "__main__":
    main()
