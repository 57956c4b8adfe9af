"""Time `SymbolTree.create` and `get_network`, on MindCV's ResNet-50 and on long chains of layers.

ResNet-50 is also timed on MindSpore 2.10.0, which `setup.sh` installs.
Each figure is the least processor time of several runs, each in a process that has rewritten nothing before.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import runpy
import subprocess
import sys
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


def seconds(make: Any) -> float:
    replies = [harness.run_isolated(functools.partial(measure, make), 300) for _ in range(RUNS)]
    if errors := [reply["error"] for reply in replies if "error" in reply]:
        sys.exit(errors[0])
    return min(reply["result"] for reply in replies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--real", action="store_true", help="print the seconds of this Python's MindSpore alone")
    real, script = parser.parse_args().real, Path(__file__).resolve()
    expose_models_only()
    harness.load_mindspore("2.10", real=real)
    ours = seconds(resnet50)
    if real:
        print(ours)
        return
    theirs = float(subprocess.check_output([harness.reference_python("2.10"), script, "--real"]).split()[-1])
    print(f"ResNet-50: {1000 * ours:.0f} ms, against {1000 * theirs:.0f} ms. {theirs / ours:.1f} times as fast")
    for release in harness.RELEASES:
        importlib.import_module("ms_compat").set_api(release)
        for length in LENGTHS:
            taken = seconds(functools.partial(chain, length))
            print(f"{length} statements, as {release}: {1000 * taken:.0f} ms, {1e6 * taken / length:.0f} us each")


if __name__ == "__main__":
    main()
