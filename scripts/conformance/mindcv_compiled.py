"""Train MindCV families for 20 steps, eagerly and compiled as one graph. The losses must agree within 1e-4."""

from __future__ import annotations

import argparse
import functools
import importlib
import sys
import warnings
from typing import Any

import _harness as harness
import mindcv_models
import numpy as np

STEPS, BATCH, SIDE, RATE, TOLERANCE, SECONDS = 20, 8, 64, 1e-4, 1e-4, 1800
MODELS = {
    "resnet18": SIDE, "squeezenet1_1": SIDE, "mobilenet_v1_025": SIDE, "regnet_x_200mf": SIDE, "convnext_tiny": SIDE,
    "poolformer_s12": SIDE, "pvt_v2_b0": SIDE, "googlenet": SIDE, "repvgg_a0": SIDE, "vgg11": 224,
}  # fmt: skip


def losses(name: str, compiles: bool) -> list[float]:
    ms: Any = importlib.import_module("mindspore")
    warnings.filterwarnings("error", "ms_compat cannot compile")
    ms.set_compile(compiles)
    ms.set_context(mode=ms.GRAPH_MODE)
    ms.set_seed(0)
    net = importlib.import_module("mindcv.models").create_model(name, num_classes=10)
    optimizer = ms.nn.Momentum(net.trainable_params(), ms.nn.CosineDecayLR(RATE / 10, RATE, STEPS), 0.9)
    step = ms.nn.TrainOneStepCell(ms.nn.WithLossCell(net, ms.nn.CrossEntropyLoss()), optimizer).set_train()
    random, side = np.random.RandomState(0), MODELS.get(name, 224)
    batches = ((random.randn(BATCH, 3, side, side), random.randint(0, 10, BATCH)) for _ in range(STEPS))
    return [float(step(ms.Tensor(x, ms.float32), ms.Tensor(y, ms.int32))) for x, y in batches]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=list(MODELS), metavar="MODEL")
    names = parser.parse_args().models
    mindcv_models.expose_models_only()
    harness.load_mindspore("2.0", real=False)
    matched = 0
    for name in names:
        eager, compiled = (harness.run_isolated(functools.partial(losses, name, on), SECONDS) for on in (False, True))
        if fault := eager.get("error") or compiled.get("error"):
            print(f"FAIL {name}: {fault}", flush=True)
            continue
        error = np.abs(np.subtract(eager["result"], compiled["result"])).max()
        print(f"{'ok  ' if error <= TOLERANCE else 'FAIL'} {name}: largest difference {error:.1e}", flush=True)
        matched += bool(error <= TOLERANCE)
    print(f"MindCV families matched: {matched} of {len(names)}")
    sys.exit(matched < len(names))


if __name__ == "__main__":
    main()
