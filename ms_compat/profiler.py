"""`Profiler`, on `torch.profiler`."""

from __future__ import annotations

import os
import socket
import time
from pathlib import Path
from typing import Any

import torch

from ms_compat._core import checks, device
from ms_compat._core.errors import api
from ms_compat.nn._observers import observers

_NO_EFFECT = (
    "activities", "aic_metrics", "aicore_metrics", "ascend_job_id", "data_process", "data_simplification", "hbm_ddr",
    "host_stack", "l2_cache", "mstx", "op_time", "parallel_strategy", "pcie", "profile_communication",
    "profile_framework", "profiler_level", "sync_enable", "timeline_limit", "is_detail", "is_show_op_path", "subgraph",
)  # fmt: skip


class Profiler:
    """Time each kernel and each Cell. Stopping writes a Chrome trace into `output_path`/profiler."""

    trace_path: Path | None = None
    """The trace that was written last."""

    @api
    def __init__(
        self,
        *,
        output_path: str | os.PathLike[str] = "./data",
        start_profile: bool = True,
        profile_memory: bool = False,
        record_shapes: bool = False,
        with_stack: bool = False,
        **options: Any,
    ) -> None:
        for name in options.keys() - _NO_EFFECT:
            checks.unsupported(name, options[name])
        self._folder = Path(checks.instance("output_path", output_path, str, os.PathLike), "profiler").resolve()
        self._folder.mkdir(parents=True, exist_ok=True)
        flags = {"profile_memory": profile_memory, "record_shapes": record_shapes, "with_stack": with_stack}
        self._flags: dict[str, Any] = {name: checks.flag(name, value) for name, value in flags.items()}
        self._profile: torch.profiler.profile | None = None
        if checks.flag("start_profile", start_profile):
            self.start()

    def start(self) -> None:
        if _name_range in observers:
            raise RuntimeError("For 'Profiler', one is running already.")
        activities = [torch.profiler.ProfilerActivity.CPU]
        if device.current().type == "cuda":
            activities.append(torch.profiler.ProfilerActivity.CUDA)
        self._profile = torch.profiler.profile(activities=activities, acc_events=True, **self._flags)
        self._profile.start()
        observers.append(_name_range)

    def stop(self) -> None:
        """Write the trace, unless this is stopped already."""
        if self._profile is not None:
            profile, self._profile = self._profile, None
            observers.remove(_name_range)
            profile.stop()
            self.trace_path = self._folder / f"{socket.gethostname()}_{os.getpid()}.{time.time_ns()}.pt.trace.json"
            profile.export_chrome_trace(str(self.trace_path))

    @api
    def analyse(
        self, offline_path: None = None, pretty: bool = False, step_list: None = None, mode: str = "sync"
    ) -> None:
        """`stop`. The trace needs no further analysis."""
        checks.unsupported("offline_path", offline_path)
        checks.unsupported("step_list", step_list)
        self.stop()

    def __enter__(self) -> Profiler:
        if self._profile is None:
            self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


def _name_range(cell: Any, scope: tuple[str, ...], args: Any) -> Any:
    path = ".".join(scope)
    return torch.profiler.record_function(path if scope[-1] == cell.cls_name else f"{path} ({cell.cls_name})")
