"""One side of compare.py: _timer.py {compat,mindspore,torch} {eager,fused,jit} NAME WARM_UP_STEPS.

Each step ends by copying its result to the host, which waits for the device.
"""

from __future__ import annotations

import importlib
import os
import sys
import time
from collections.abc import Callable
from typing import Any

from _turns import serve


def build(api: str, mode: str, name: str) -> Callable[[], Any]:
    if api == "torch":
        workloads: Any = importlib.import_module("_in_torch")
        workloads.torch.backends.cudnn.allow_tf32 = False  # ms_compat's float32 is true float32
        if mode != "eager":
            workloads.OPTIMIZER_OPTIONS["fused"] = True
        compiler = workloads.torch.compile
    else:
        workloads = importlib.import_module("_in_mindspore")
        compiler = workloads.ms.jit
    return getattr(workloads, name)(compiler if mode == "jit" else lambda function: function)


def main() -> None:
    api, mode, name, warm_up_steps = sys.argv[1:]
    if api == "compat":
        os.environ["MS_COMPAT_API"] = "2.10"
        os.environ["MS_COMPAT_COMPILE"] = "1" if mode == "jit" else "0"
        importlib.import_module("ms_compat").install()
    importlib.import_module("torch" if api == "torch" else "mindspore")
    start = time.perf_counter()
    step = build(api, mode, name)
    results = [float(abs(step()).sum()) for _ in range(int(warm_up_steps))]
    serve(step, results=results, warm_up_s=time.perf_counter() - start)


if __name__ == "__main__":
    main()
