"""Train MindCV families for 20 steps, eagerly and compiled as one graph. The losses must agree within 1e-4.

Where they do not, the eager run is repeated on inputs that differ in their last bit. Batch normalization amplifies
that, and a compiler's other order of rounding with it.
"""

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
    "squeezenet1_1": SIDE, "vgg11": 224, "convnextv2_atto": SIDE, "poolformer_s12": SIDE, "pvt_v2_b0": SIDE,
    "mlp_mixer_s_p32": 224, "pvt_tiny": 224, "edgenext_xx_small": SIDE, "pit_ti": 224, "coat_lite_tiny": 224,
    "resnet18": SIDE, "mobilenet_v1_025": SIDE,
}  # fmt: skip


def losses(name: str, compiles: bool, nudged: bool = False) -> list[float]:
    """If `nudged`, each input is the next float32, which shows how far the network amplifies rounding."""
    ms: Any = importlib.import_module("mindspore")
    warnings.filterwarnings("error", "ms_compat cannot compile")
    ms.set_compile(compiles)
    ms.set_context(mode=ms.GRAPH_MODE)
    ms.set_seed(0)
    net = importlib.import_module("mindcv.models").create_model(name, num_classes=10)
    optimizer = ms.nn.Momentum(net.trainable_params(), ms.nn.CosineDecayLR(RATE / 10, RATE, STEPS), 0.9)
    step = ms.nn.TrainOneStepCell(ms.nn.WithLossCell(net, ms.nn.CrossEntropyLoss()), optimizer).set_train()
    random, side = np.random.RandomState(0), MODELS.get(name, 224)
    size = BATCH if side == SIDE else 2
    batches = ((np.float32(random.randn(size, 3, side, side)), random.randint(0, 10, size)) for _ in range(STEPS))
    return [float(step(ms.Tensor(np.nextafter(x, 2 * x) if nudged else x), ms.Tensor(y, ms.int32))) for x, y in batches]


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
        if error > TOLERANCE:
            nudged = harness.run_isolated(functools.partial(losses, name, False, nudged=True), SECONDS)["result"]
            print(f"     eager, with the last bit changed: {np.abs(np.subtract(eager['result'], nudged)).max():.1e}")
        matched += bool(error <= TOLERANCE)
    print(f"MindCV families matched: {matched} of {len(names)}")
    sys.exit(matched < len(names))


if __name__ == "__main__":
    main()
