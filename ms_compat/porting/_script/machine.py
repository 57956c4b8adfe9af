"""Letting a script that was written for a large machine run on the one at hand."""

from __future__ import annotations

import importlib
import shutil
from typing import Any

from .patches import around, force

ms: Any = importlib.import_module("mindspore")

_ACCELERATOR_OPTIONS = ("device_id", "enable_graph_kernel", "graph_kernel_flags")


def use_one_worker() -> None:
    """MindSpore refuses more workers than there are cores, and several would take turns at a generator."""
    datasets = ms.dataset
    for name in dir(datasets):
        if name.endswith("Dataset") and name != "Dataset" and isinstance(getattr(datasets, name), type):
            force(getattr(datasets, name), "__init__", num_parallel_workers=1)
    for method in ("map", "batch", "padded_batch", "filter"):
        force(datasets.Dataset, method, num_parallel_workers=1)
    around(datasets.config, "set_num_parallel_workers", lambda original, num: original(1))


def fall_back_to_cpu(refused: list[str]) -> None:
    """Use the CPU in place of the targets in `refused`, and add to those any that the framework refuses."""

    def choose(target: str, attempt: Any) -> None:
        if target == "GPU" and ms.__package__ == "mindspore" and not refused and not shutil.which("nvidia-smi"):
            refused.append(target)  # a build for GPUs would fail only at its first operator
        if target not in refused:
            try:
                attempt(target)
                return
            except (ValueError, RuntimeError):
                if target not in ("GPU", "Ascend"):
                    raise
                refused.append(target)
        attempt("CPU")

    def set_context(original: Any, **options: Any) -> None:
        if "device_target" in options:
            choose(options.pop("device_target"), lambda target: original(device_target=target))
        original(**{name: value for name, value in options.items() if not (refused and name in _ACCELERATOR_OPTIONS)})

    def set_device(original: Any, device_target: str, device_id: int | None = None) -> None:
        choose(device_target, lambda target: original(target, device_id if target == device_target else None))

    around(ms, "set_context", set_context)
    if hasattr(ms, "set_device"):
        around(ms, "set_device", set_device)
