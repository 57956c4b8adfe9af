"""Marks and ranges of the user's own in a trace."""

from __future__ import annotations

import itertools
from typing import Any, ClassVar

import torch

from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat.profiler._options import _ExperimentalConfig


class Mstx:
    """They go into the trace of a profiler that has `mstx=True`. torch ties a range to its kernels on any `stream`."""

    _config: ClassVar[_ExperimentalConfig | None] = None
    """That of the profiler which is recording."""
    _open: ClassVar[dict[int, Any]] = {}
    _ids = itertools.count(1)

    @staticmethod
    def mark(message: str, stream: Any = None, domain: str = "default") -> None:
        Mstx.range_end(Mstx.range_start(message, stream, domain), domain)

    @staticmethod
    @api
    @declare.no_effect("stream", "A range is recorded on the host")
    def range_start(message: str, stream: Any = None, domain: str = "default") -> int:
        """Returns the number to give to `range_end`, which is 0 if the range is not recorded."""
        if Mstx._config is None or not Mstx._config._keeps(domain):
            return 0
        number = next(Mstx._ids)
        Mstx._open[number] = torch.profiler.record_function(checks.instance("message", message, str)).__enter__()
        return number

    @staticmethod
    @declare.no_effect("domain", "The number identifies the range")
    def range_end(range_id: int, domain: str = "default") -> None:
        if range_id in Mstx._open:
            Mstx._open.pop(range_id).__exit__(None, None, None)

    @staticmethod
    def _stop() -> None:
        Mstx._config = None
        for number in reversed(list(Mstx._open)):
            Mstx.range_end(number)
