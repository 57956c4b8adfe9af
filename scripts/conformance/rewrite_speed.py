"""Time `SymbolTree.create` and `get_network`, on MindCV's ResNet-50 and on long chains of layers.

With `--real`, run it with the Python of MindSpore 2.10.0, which times ResNet-50 alone.
Each figure is the least processor time of several runs, each in a process that has rewritten nothing before.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import runpy
import time
from pathlib import Path
from typing import Any

import _harness as harness
from mindcv_models import expose_models_only

RUNS = 3
LENGTHS = (200, 500, 1000, 2000)


def chain(length: int) -> Any:
    """A network of `length` statements, each of which calls a layer of its own."""
    lines = [
        "from mindspore import nn",
        "class Chain(nn.Cell):",
        "    def __init__(self):",
        "        super().__init__()",
        f"        for i in range({length}): setattr(self, f'layer{{i}}', nn.ReLU())",
        "    def construct(self, x):",
        *(f"        x = self.layer{i}(x)" for i in range(length)),
        "        return x",
    ]
    (path := Path("chain.py").resolve()).write_text("\n".join(lines))
    return runpy.run_path(str(path))["Chain"]()


def resnet50() -> Any:
    return importlib.import_module("mindcv.models.resnet").resnet50()


def measure(make: Any) -> float:
    net, rewrite = make(), importlib.import_module("mindspore.rewrite")
    start = time.process_time()
    rewrite.SymbolTree.create(net).get_network()
    return time.process_time() - start


def report(label: str, make: Any) -> None:
    replies = [harness.run_isolated(functools.partial(measure, make), 300) for _ in range(RUNS)]
    errors = [reply["error"] for reply in replies if "error" in reply]
    print(f"{label}: {errors[0]}" if errors else f"{label}: {1000 * min(x['result'] for x in replies):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--real", action="store_true", help="time this Python's MindSpore")
    real = parser.parse_args().real
    expose_models_only()
    harness.load_mindspore("2.10", real=real)
    report("ResNet-50", resnet50)
    for release in () if real else harness.RELEASES:
        importlib.import_module("ms_compat").set_api(release)
        for length in LENGTHS:
            report(f"{length} statements, as {release}", functools.partial(chain, length))


if __name__ == "__main__":
    main()
