"""The profilers. Each cycle of their schedule is one run of torch's, and one Chrome trace."""

from __future__ import annotations

import atexit
import contextlib
import dataclasses
import json
import os
import shutil
import socket
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch
from typing_extensions import Self

from ms_compat._core import checks, declare, device
from ms_compat._core.errors import api
from ms_compat.nn._observers import observers
from ms_compat.profiler._marks import Mstx
from ms_compat.profiler._options import ProfilerActivity, _ExperimentalConfig
from ms_compat.profiler._schedule import ProfilerAction

_NO_EFFECT = (
    "activities", "aicore_metrics", "ascend_job_id", "data_process", "hbm_ddr", "host_stack", "op_time",
    "parallel_strategy", "pcie", "profile_communication", "profile_framework", "sync_enable", "timeline_limit",
    "is_detail", "is_show_op_path", "subgraph",
)  # fmt: skip
_EXPERIMENTAL = frozenset(field.name for field in dataclasses.fields(_ExperimentalConfig))


@dataclasses.dataclass(frozen=True)
class _TraceHandler:
    folder: Path | None
    worker: str | None

    def __call__(self, profiler: Profile) -> None:
        """Move the last trace here, unless it was written here."""
        if (old := profiler.trace_path) is not None:
            profiler.trace_path = Path(shutil.move(old, self.path(old.parent, int(old.name.split(".")[-4]))))

    def path(self, default_folder: Path, stamp: int) -> Path:
        folder = self.folder or default_folder
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{self.worker or f'{socket.gethostname()}_{os.getpid()}'}.{stamp}.pt.trace.json"


@api
@declare.no_effect("analyse_flag async_mode", "A trace needs no analysis")
def tensorboard_trace_handler(
    dir_name: str | None = None, worker_name: str | None = None, analyse_flag: bool = True, async_mode: bool = False
) -> Callable[[Profile], None]:
    """An `on_trace_ready` that puts each trace into `dir_name`, under a name that begins with `worker_name`."""
    if os.sep in (checks.instance("worker_name", worker_name, str, type(None)) or ""):
        raise ValueError(f"'worker_name' must be a file's name, without a folder, but got {worker_name!r}.")
    checks.instance("dir_name", dir_name, str, os.PathLike, type(None))
    return _TraceHandler(Path(dir_name).resolve() if dir_name else None, worker_name)


@declare.no_effect(
    "data_process parallel_strategy hbm_ddr pcie sync_enable",
    "They are for Ascend and its analysis, as is all of `_ExperimentalConfig` but `mstx`",
)
@declare.no_effect("activities", "The CPU and the current device are always traced")
class Profile:
    """Time each kernel and each Cell, in the steps that `schedule` picks, or else until it is stopped."""

    trace_path: Path | None = None
    """The trace that was written last."""

    @api
    def __init__(
        self,
        activities: Iterable[ProfilerActivity] | None = None,
        with_stack: bool = False,
        profile_memory: bool = False,
        data_process: bool = False,
        parallel_strategy: bool = False,
        start_profile: bool = True,
        hbm_ddr: bool = False,
        pcie: bool = False,
        sync_enable: bool = True,
        record_shapes: bool = False,
        schedule: Callable[[int], ProfilerAction] | None = None,
        on_trace_ready: Callable[..., Any] | None = None,
        experimental_config: _ExperimentalConfig | None = None,
    ) -> None:
        flags = {"profile_memory": profile_memory, "record_shapes": record_shapes, "with_stack": with_stack}
        self._flags: dict[str, Any] = {name: checks.flag(name, value) for name, value in flags.items()}
        for name, function in (("schedule", schedule), ("on_trace_ready", on_trace_ready)):
            if function is not None and not callable(function):
                raise TypeError(f"'{name}' must be callable, but got {function!r}.")
        checks.instance("experimental_config", experimental_config, _ExperimentalConfig, type(None))
        self._config = experimental_config or _ExperimentalConfig()
        self._folder = Path("data", "profiler").resolve()
        self._on_trace_ready, self._metadata = on_trace_ready, dict[str, str]()
        self.schedule = schedule or (lambda step: ProfilerAction.RECORD)
        self.record_steps, self.step_num = schedule is not None, 0
        self.current_action = self.schedule(0)
        self._is_started = self._is_recording = False
        self._cycle: torch.profiler.profile | None = None
        self._step_range = contextlib.ExitStack()
        if checks.flag("start_profile", start_profile):
            self.start()

    def start(self) -> None:
        """Begin to follow the schedule, unless this has begun already."""
        if not self._is_started:
            self._begin_step()
            self._is_started = True
            atexit.register(self.stop)

    def step(self) -> None:
        """Go on to the next step of the schedule."""
        if self._is_started:
            self._step_range.close()
            last, self.current_action = self.current_action, self.schedule(self.step_num + 1)
            self.step_num += 1
            pauses = self.current_action is ProfilerAction.WARM_UP and self._is_recording
            if pauses or last is ProfilerAction.RECORD_AND_SAVE or self.current_action is ProfilerAction.NONE:
                self._end_cycle()
            if self._is_started:  # `on_trace_ready` may have stopped it
                self._begin_step()

    def stop(self) -> None:
        """Write the trace of what has been recorded since the last one."""
        self._is_started = False
        atexit.unregister(self.stop)
        self._step_range.close()
        self._end_cycle()

    @api
    def add_metadata(self, key: str, value: str) -> None:
        """Put a string at the top level of each trace from now on."""
        self.add_metadata_json(key, json.dumps(checks.instance("value", value, str)))

    @api
    def add_metadata_json(self, key: str, value: str) -> None:
        """Likewise for a value that is given as JSON."""
        try:
            text = json.dumps(json.loads(checks.instance("value", value, str)))
        except json.JSONDecodeError:
            raise ValueError(f"'value' must be JSON, but got {value!r}.") from None
        self._metadata[checks.instance("key", key, str)] = text

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _begin_step(self) -> None:
        if self.current_action is ProfilerAction.NONE:
            return
        if self._cycle is None:
            if _name_range in observers:
                raise RuntimeError(f"For {type(self).__name__!r}, one is running already.")
            activities = [torch.profiler.ProfilerActivity.CPU]
            if device.current().type == "cuda":
                activities.append(torch.profiler.ProfilerActivity.CUDA)
            self._cycle = torch.profiler.profile(activities=activities, acc_events=True, **self._flags)
            self._cycle.prepare_trace()
            observers.append(_name_range)
        if self.current_action is not ProfilerAction.WARM_UP and not self._is_recording:
            self._cycle.start_trace()
            self._is_recording, Mstx._config = True, self._config
        if self._is_recording and self.record_steps:
            self._step_range.enter_context(torch.profiler.record_function(f"ProfilerStep#{self.step_num}"))

    def _end_cycle(self) -> None:
        if self._cycle is None:
            return
        cycle, has_recorded, self._cycle, self._is_recording = self._cycle, self._is_recording, None, False
        observers.remove(_name_range)
        Mstx._stop()
        if not has_recorded:
            cycle.start_trace()  # torch cannot stop in its warm-up
        cycle.stop_trace()
        if has_recorded:
            self._write(cycle)
            if self._on_trace_ready is not None:
                self._on_trace_ready(self)

    def _write(self, cycle: torch.profiler.profile) -> None:
        handler = self._on_trace_ready if isinstance(self._on_trace_ready, _TraceHandler) else _TraceHandler(None, None)
        self.trace_path = path = handler.path(self._folder, time.time_ns())
        cycle.export_chrome_trace(str(path))
        if self._metadata:  # torch's own way to add it does not escape the text
            metadata = {key: json.loads(value) for key, value in self._metadata.items()}
            path.write_text(json.dumps({**metadata, **json.loads(path.read_bytes())}))


@declare.no_effect("options", "Those for Ascend and for analysis. Any other that is not None is refused")
class Profiler(Profile):
    """`profile` with its options in one list. Traces go into `output_path`/profiler."""

    @api
    def __init__(
        self,
        *,
        output_path: str | os.PathLike[str] = "./data",
        start_profile: bool = True,
        profile_memory: bool = False,
        record_shapes: bool = False,
        with_stack: bool = False,
        schedule: Callable[[int], ProfilerAction] | None = None,
        on_trace_ready: Callable[..., Any] | None = None,
        **options: Any,
    ) -> None:
        for name in options.keys() - _NO_EFFECT - _EXPERIMENTAL:
            checks.unsupported(name, options[name])
        super().__init__(
            with_stack=with_stack,
            profile_memory=profile_memory,
            start_profile=False,
            record_shapes=record_shapes,
            schedule=schedule,
            on_trace_ready=on_trace_ready,
            experimental_config=_ExperimentalConfig(**{name: options[name] for name in options.keys() & _EXPERIMENTAL}),
        )
        self._folder = Path(checks.instance("output_path", output_path, str, os.PathLike), "profiler").resolve()
        if on_trace_ready is None:
            self._folder.mkdir(parents=True, exist_ok=True)
        if checks.flag("start_profile", start_profile):
            self.start()

    @api
    @declare.no_effect("pretty mode", "A trace needs no analysis")
    def analyse(
        self, offline_path: None = None, pretty: bool = False, step_list: None = None, mode: str = "sync"
    ) -> None:
        """`stop`. The trace needs no further analysis."""
        checks.unsupported("offline_path", offline_path)
        checks.unsupported("step_list", step_list)
        self.stop()


def _name_range(cell: Any, scope: tuple[str, ...], args: Any) -> Any:
    path = ".".join(scope)
    return torch.profiler.record_function(path if scope[-1] == cell.cls_name else f"{path} ({cell.cls_name})")
