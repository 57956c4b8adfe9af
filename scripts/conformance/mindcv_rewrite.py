"""Put one model of each MindCV 0.3.0 family through `mindspore.rewrite`, and fold the BatchNorms of ResNet-50.

A rewritten model must give the same logits and gradients, bit for bit, and so must the original afterwards.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import re
import runpy
import sys
from pathlib import Path
from typing import Any

import _harness as harness
import _values as values
import numpy as np
from mindcv_models import GAINS, INPUT_SIZES, SECONDS_PER_MODEL, expose_models_only

SMALL_SIZE = 64
FOLDING_TOLERANCE = 1e-4
EXAMPLE = Path(__file__).resolve().parents[1] / "examples/fold_batch_norm.py"


def build(name: str) -> Any:
    import mindspore as ms

    net = importlib.import_module("mindcv.models").create_model(name, num_classes=100).set_train(False)
    for path, parameter in net.parameters_and_names():
        if parameter.dtype == ms.float32 and (parameter.requires_grad or "moving_" in path):
            parameter.set_data(ms.Tensor(values.weight_for(path, parameter.shape, GAINS.get(name, 1.0))))
    return net


def images(size: int) -> Any:
    import mindspore as ms

    return ms.Tensor(np.random.RandomState(0).standard_normal((1, 3, size, size)).astype(np.float32))


def results(net: Any, x: Any) -> list[np.ndarray]:
    """The logits, and then each gradient."""
    import mindspore as ms

    def loss(x: Any) -> Any:
        logits = net(x)
        while isinstance(logits, (tuple, list)):
            logits = logits[0]
        return (logits * logits).mean(), logits

    (_, logits), gradients = ms.value_and_grad(loss, None, net.trainable_params(), has_aux=True)(x)
    return [result.asnumpy() for result in (logits, *gradients)]


def structure(net: Any) -> list[Any]:
    return [(path, id(cell)) for path, cell in net.cells_and_names()] + [x.name for x in net.get_parameters()]


def rewrite(name: str, release: str) -> dict[str, Any]:
    import ms_compat
    from ms_compat.rewrite import SymbolTree

    net = build(name)
    try:
        expected = results(net, x := images(SMALL_SIZE))
    except (ValueError, RuntimeError, AssertionError, IndexError):  # the model is made for one size
        size = next((size for prefix, size in INPUT_SIZES.items() if name.startswith(prefix)), 224)
        expected = results(net, x := images(size))
    before, counts = structure(net), []
    for nodes_of in harness.RELEASES:
        ms_compat.set_api(nodes_of)
        tree = SymbolTree.create(net)
        ms_compat.set_api(release)
        counts.append(len(tree.all_nodes()))
        np.testing.assert_equal(results(tree.get_network(), x), expected, f"with the nodes of {nodes_of}")
    np.testing.assert_equal(results(net, x), expected, "the original")
    assert structure(net) == before, "the original has changed"
    assert np.isfinite(expected[0]).all() and any(gradient.any() for gradient in expected[1:]), "nothing to compare"
    return {"size": x.shape[-1], "nodes": counts}


def fold(release: str) -> dict[str, Any]:
    import ms_compat

    net, x = build("resnet50"), images(224)
    norms = sum(isinstance(cell, ms_compat.nn.BatchNorm2d) for _, cell in net.cells_and_names())
    ms_compat.set_api(release)
    tree, count = runpy.run_path(str(EXAMPLE))["fold"](net)
    folded, calls = tree.get_network(), []
    expected = net(x).asnumpy()
    for _, cell in folded.cells_and_names():
        if isinstance(cell, ms_compat.nn.BatchNorm2d):
            cell.register_forward_hook(lambda *_: calls.append(1))
    error = float(np.abs(folded(x).asnumpy() - expected).max())
    return {"norms": norms, "folded": count, "still run": len(calls), "error": error, "largest": float(expected.max())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-k", default="", metavar="REGEX", help="only the models that match")
    pattern = parser.parse_args().k
    expose_models_only()
    harness.load_mindspore("2.0", real=False)
    importlib.import_module("mindcv.models")
    names, matched = [name for name in harness.read_recording("mindcv") if re.search(pattern, name)], 0
    for name in names:
        reply = harness.run_isolated(functools.partial(rewrite, name, "2.0"), SECONDS_PER_MODEL)
        print(f"FAIL {name}: {reply['error']}" if "error" in reply else f"ok   {name} {reply['result']}", flush=True)
        matched += "error" not in reply
    print(f"MindCV families unchanged: {matched} of {len(names)}")
    passed = matched == len(names)
    for release in harness.RELEASES if re.search(pattern, "resnet50") else ():
        reply = harness.run_isolated(functools.partial(fold, release), SECONDS_PER_MODEL)
        print(f"Folding ResNet-50 as {release}: {reply.get('result') or reply['error']}")
        found = reply.get("result")
        passed &= bool(found) and found["still run"] == 0 and found["error"] <= FOLDING_TOLERANCE
    sys.exit(not passed)


if __name__ == "__main__":
    main()
