"""Checks of values that are on a GPU, made without waiting for it.

The values start on their way to the host, and are judged once they are there: at a later check, when the program next
reads a tensor, or as it exits. Until then the caller must do no harm with bad ones.
"""

import atexit
import collections
import functools
import os
import sys
import threading
from collections.abc import Callable

import torch

from ms_compat._core.state import after_graph
from ms_compat._core.torch_internals import is_traced

Judge = Callable[[torch.Tensor], None]


class _Queue(threading.local):
    """An error belongs to the thread whose call was wrong."""

    def __init__(self) -> None:
        self.checks: collections.deque[tuple[torch.Event, Judge, torch.Tensor]] = collections.deque()


_QUEUE = _Queue()


def check(judge: Judge, t: torch.Tensor) -> None:
    """Call `judge`, which may raise or warn, with the values that `t` has now. On a CPU that happens at once."""
    if not t.is_meta:
        after_graph(functools.partial(_submit, judge), t.detach().clone())


def _submit(judge: Judge, t: torch.Tensor) -> None:
    if t.is_cpu:
        judge(t)
        return
    on_host, arrived = t.to("cpu", non_blocking=True), torch.Event(t.device)
    arrived.record(torch.accelerator.current_stream(t.device))
    poll()
    _QUEUE.checks.append((arrived, judge, on_host))


def fetch(t: torch.Tensor) -> torch.Tensor:
    """`t` for Python to read. That waits for a GPU, so each check is due."""
    if t.is_cuda and _QUEUE.checks and not is_traced():
        t = t.detach().cpu()
        poll()
    return t


def poll() -> None:
    """Judge the values that have arrived. After a wait for the device, that is all of them."""
    checks = _QUEUE.checks
    while checks and checks[0][0].query():
        _, judge, values = checks.popleft()
        try:
            judge(values)
        except Exception as error:
            checks.clear()  # the steps since then would only repeat it
            raise type(error)(f"{error} The call was an earlier one: a GPU is not waited for.") from None


@atexit.register
def _finish() -> None:
    for arrived, _, _ in _QUEUE.checks:
        arrived.synchronize()
    poll()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=lambda: _QUEUE.checks.clear())
