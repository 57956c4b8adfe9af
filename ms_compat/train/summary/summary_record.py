"""SummaryRecord."""

from __future__ import annotations

import atexit
import hashlib
import logging
import os
import re
import socket
import tempfile
import time
import urllib.parse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ms_compat._core import checks, declare, summaries
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.formats.atomic import replacing
from ms_compat.nn.cell import Cell

_KINDS = ("scalar", "image", "histogram", "tensor")
_MINDINSIGHT_PLUGINS = (
    "graph",
    "dataset_graph",
    "train_lineage",
    "eval_lineage",
    "custom_lineage_data",
    "loss_landscape",
)
_LONGEST_FILE_STEM = 200

_log = logging.getLogger(__name__)


@declare.no_effect("num_process", "One process does the work")
class SummaryRecord:
    """Writes the values from summary operators and from `add_value` into `log_dir`, for TensorBoard.

    After `file_suffix` come `network`, `max_file_size`, `raise_exception` and `export_options`. 2.10 puts
    `num_process`, which has no effect, before them.
    """

    @api
    def __init__(
        self,
        log_dir: str | os.PathLike[str],
        file_prefix: str = "events",
        file_suffix: str = "_MS",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        from ms_compat.formats.events import EventFile  # TensorBoard is slow to import

        if summaries.open_record is not None:
            raise RuntimeError("For 'SummaryRecord', one is open already. Close it first.")
        kwargs.pop("num_process", None)
        self._configure(*args[1:] if args and type(args[0]) is int else args, **kwargs)
        for name, text in (("file_prefix", file_prefix), ("file_suffix", file_suffix)):
            if not re.fullmatch(r"[\w.-]*", checks.instance(name, text, str)):
                raise ValueError(f"'{name}' may hold only letters, digits, '_', '.' and '-', but got {text!r}.")
        self._folder = writable_folder(log_dir)
        self._started = time.time_ns()
        stamp = f"{self._started // 10**9}.{self._started % 10**9:09}.{socket.gethostname()}.{os.getpid()}"
        self._file = EventFile(self._folder / f"{file_prefix}.out.tfevents.{stamp}{file_suffix}", self.max_file_size)
        self._pending: list[tuple[str, str, np.ndarray]] = []
        self._kind_of_tag: dict[str, str] = {}
        self._tracer: Any = None
        self._mode, self._closed, self._full, self._has_graph = "train", False, False, False
        self._warned: set[str] = set()
        self._watch(self.network)
        summaries.open_record = self
        atexit.register(self.close)

    def _configure(
        self,
        network: Cell | None = None,
        max_file_size: int | None = None,
        raise_exception: bool = False,
        export_options: dict[str, str | None] | None = None,
    ) -> None:
        self.network = checks.instance("network", network, Cell, type(None))
        checks.instance("max_file_size", max_file_size, int, type(None))
        self.max_file_size = None if max_file_size is None or max_file_size < 0 else max_file_size
        self.raise_exception = checks.flag("raise_exception", raise_exception)
        options = checks.instance("export_options", export_options, dict, type(None)) or {}
        for key, value in options.items():
            checks.one_of("export_options", checks.instance("export_options", key, str), ("tensor_format",))
            checks.one_of(key, checks.instance(key, value, str, type(None)), ("npy", None))
        self._exports_tensors = options.get("tensor_format") == "npy"

    @property
    def log_dir(self) -> str:
        """The folder to give TensorBoard."""
        return str(self._folder)

    def __enter__(self) -> SummaryRecord:
        if self._closed:
            raise ValueError("For 'SummaryRecord', this one has been closed.")
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @api
    def set_mode(self, mode: str) -> None:
        """In mode "eval", the values of summary operators wait for the next record in mode "train"."""
        self._mode = checks.one_of("mode", mode, ("train", "eval"))

    @api
    def add_value(self, plugin: str, name: str, value: Tensor) -> None:
        """Copy a "scalar", an "image", a "histogram" or a "tensor" for the next `record`."""
        if plugin in _MINDINSIGHT_PLUGINS:
            raise NotImplementedError(f"ms_compat does not support 'plugin' {plugin!r}, which only MindInsight shows.")
        checks.one_of("plugin", plugin, _KINDS)
        if not isinstance(name, str):
            raise ValueError(f"'name' must be a str, but got {name!r}.")
        self._add(plugin, name, value)

    @api
    def record(
        self, step: int, train_network: Cell | None = None, plugin_filter: Callable[[str], bool] | None = None
    ) -> bool:
        """Write what is pending and of a kind that `plugin_filter` accepts. Returns False once closed."""
        checks.real("step", checks.instance("step", step, int), -(2**63), 2**63, "[)")
        checks.instance("train_network", train_network, Cell, type(None))
        if self._closed:
            self._warn_once("This SummaryRecord has been closed, and records nothing.")
            return False
        self._watch(train_network)
        if self._tracer is not None and self._tracer.is_done:
            self._write_graph()
        faults = []
        for operator, tag, value in summaries.take() if self._mode == "train" else ():
            try:
                self._add(operator.removesuffix("Summary").lower(), tag, value)
            except (TypeError, ValueError) as error:
                faults.append(TypeError(str(error)) if tag == "" else error)
        pending, self._pending = self._pending, []
        self._write_values(step, [entry for entry in pending if plugin_filter is None or plugin_filter(entry[0])])
        if faults:
            raise faults[0]
        return True

    def flush(self) -> None:
        """Nothing is left to do: `record` hands each event to the system before it returns."""

    def close(self) -> None:
        if self._closed:
            return
        self._closed, summaries.open_record = True, None
        atexit.unregister(self.close)
        try:
            if self._tracer is not None:
                self._write_graph()
        finally:
            self._file.close()

    def _add(self, kind: str, tag: str, value: Tensor) -> None:
        summaries.check(kind, tag, value)
        if kind == "image" and (value.shape[1] not in (1, 3) or not value.size):
            self._warn_once(f"The image summary {tag!r} is dropped: it needs pixels, and 1 or 3 channels.")
        elif not self._closed:
            self._pending.append((kind, tag, value.asnumpy().copy()))

    def _watch(self, network: Cell | None) -> None:
        if network is not None and self._tracer is None and not self._has_graph:
            from ms_compat.train.summary._graph import GraphTracer

            self._tracer = GraphTracer(network)

    def _write_graph(self) -> None:
        tracer, self._tracer, self._has_graph = self._tracer, None, True
        self._write(graph_def=tracer.finish())

    def _write_values(self, step: int, entries: list[tuple[str, str, np.ndarray]]) -> None:
        from ms_compat.formats import events

        entries.sort(key=lambda entry: _KINDS.index(entry[0]))  # scalars get first pick of the tags
        values = [
            value for kind, tag, array in entries for value in getattr(events, kind)(self._own_tag(kind, tag), array)
        ]
        if values:
            self._write(step=step, summary=events.join(values))
        for kind, tag, array in entries if self._exports_tensors else ():
            if kind == "tensor":
                self._guarded(self._export, tag, step, array)

    def _own_tag(self, kind: str, tag: str) -> str:
        """TensorBoard shows a tag as one kind only, so another kind that comes later gets a suffix."""
        while kind != "tensor" and self._kind_of_tag.setdefault(tag, kind) != kind:
            tag = f"{tag}/{kind}"
        return tag

    def _write(self, **fields: Any) -> None:
        if not self._full and self._guarded(self._file.write, **fields) is False:
            self._full = True
            self._warn_once(f"The summary has reached its 'max_file_size' of {self.max_file_size} bytes, and stops.")

    def _export(self, tag: str, step: int, array: np.ndarray) -> None:
        stem = urllib.parse.quote(tag, safe="")
        if len(stem) > _LONGEST_FILE_STEM:
            stem = f"{stem[: _LONGEST_FILE_STEM - 17]}-{hashlib.sha256(tag.encode()).hexdigest()[:16]}"
        folder = self._folder / f"export_{self._started // 10**9}" / "tensor"
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / f"{stem}_{step}.npy", 0o644) as scratch, scratch.open("wb") as file:
            np.save(file, array.astype(np.float32) if array.dtype.name == "bfloat16" else array)

    def _guarded(self, write: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        try:
            return write(*args, **kwargs)
        except OSError as error:
            message = f"A summary could not be written into {self._folder}: {error.strerror}."
            if self.raise_exception:
                raise RuntimeError(message) from error
            self._warn_once(message)

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            _log.warning(message)


def writable_folder(log_dir: str | os.PathLike[str]) -> Path:
    """Make the folder, and find out now if it cannot be written."""
    if not os.fspath(checks.instance("log_dir", log_dir, str, os.PathLike)).strip():
        raise ValueError("'log_dir' must not be empty.")
    folder = Path(log_dir).resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OSError(error.errno, f"cannot write summaries into this folder: {error.strerror}", str(folder)) from None
    return folder
