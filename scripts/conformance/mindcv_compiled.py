"""Train MindCV families for 20 steps, eagerly and compiled as one graph. The losses must agree within 1e-4.

Where they do not, two more figures tell rounding from a fault: how far the eager losses move when the inputs differ in
their last bit, and how far the compiled losses are from the eager ones in float64.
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
    "resnet18": SIDE, "mobilenet_v1_025": SIDE, "mobilenet_v3_small_100": SIDE, "convit_tiny": 224,
}  # fmt: skip


def losses(name: str, compiles: bool = False, nudged: bool = False, double: bool = False) -> list[float]:
    """If `nudged`, each input is the next float32."""
    ms: Any = importlib.import_module("mindspore")
    warnings.filterwarnings("error", "ms_compat cannot compile")
    ms.set_compile(compiles)
    ms.set_context(mode=ms.GRAPH_MODE)
    ms.set_seed(0)
    net = importlib.import_module("mindcv.models").create_model(name, num_classes=10)
    net, dtype = (net.double(), ms.float64) if double else (net, ms.float32)
    optimizer = ms.nn.Momentum(net.trainable_params(), ms.nn.CosineDecayLR(RATE / 10, RATE, STEPS), 0.9)
    step = ms.nn.TrainOneStepCell(ms.nn.WithLossCell(net, ms.nn.CrossEntropyLoss()), optimizer).set_train()
    random, side, found = np.random.RandomState(0), MODELS.get(name, 224), []
    size = BATCH if side == SIDE else 2
    for _ in range(STEPS):
        x, y = random.randn(size, 3, side, side).astype(np.float32), random.randint(0, 10, size)
        found.append(float(step(ms.Tensor(np.nextafter(x, 2 * x) if nudged else x, dtype), ms.Tensor(y, ms.int32))))
    return found


@functools.cache
def isolated_losses(name: str, **options: bool) -> np.ndarray:
    reply = harness.run_isolated(functools.partial(losses, name, **options), SECONDS)
    if "error" in reply:
        raise RuntimeError(reply["error"])
    return np.array(reply["result"])


def agrees(name: str) -> bool:
    def effect(change: str, **options: bool) -> float:
        return abs(isolated_losses(name, **options, **{change: True}) - isolated_losses(name, **options)).max()

    try:
        error = effect("compiles")
        print(f"{'ok  ' if error <= TOLERANCE else 'FAIL'} {name}: largest difference {error:.1e}", flush=True)
        if not error <= TOLERANCE:
            print(f"     eager, with the last bit changed: {effect('nudged'):.1e}")
            print(f"     compiled, in float64: {effect('compiles', double=True):.1e}", flush=True)
    except RuntimeError as fault:
        print(f"FAIL {name}: {fault}", flush=True)
        return False
    return bool(error <= TOLERANCE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=list(MODELS), metavar="MODEL")
    names = parser.parse_args().models
    mindcv_models.expose_models_only()
    harness.load_mindspore("2.0", real=False)
    matched = sum(map(agrees, names))
    print(f"MindCV families matched: {matched} of {len(names)}")
    sys.exit(matched < len(names))


if __name__ == "__main__":
    main()
