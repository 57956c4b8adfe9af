"""Transfers between two processes, which go on while the program does."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

import torch
import torch.distributed as dist

from ms_compat import runtime
from ms_compat._core import checks
from ms_compat._core.errors import summarize
from ms_compat.communication._arguments import GroupName, members, peer


class CommHandle:
    """What an asynchronous call returns. Its result may be read after `wait`."""

    def __init__(self, handle: CommHandle | None = None, exec_sync: bool = False) -> None:
        self.handle, self.exec_sync = handle, exec_sync

    def wait(self) -> None:
        if self.handle is not None:
            self.handle.wait()
        if self.exec_sync:
            runtime.synchronize()


class Unfinished(CommHandle):
    """A call whose last `steps` are taken by `wait`."""

    def __init__(self, *steps: Callable[[], object]) -> None:
        super().__init__()
        self._steps = list(steps)

    def wait(self) -> None:
        while self._steps:
            self._steps.pop(0)()


def finished(async_op: bool) -> CommHandle | None:
    """What a collective returns. Each has finished by then."""
    return CommHandle() if checks.flag("async_op", async_op) else None


def send(t: torch.Tensor, dst: int, group: GroupName, tag: int) -> CommHandle:
    """The program may change `t` at once."""
    chosen = members(group)
    return _handle([dist.isend(_copied(t), peer("dst", dst, chosen), chosen, checks.integer("tag", tag))], t)


def receive(t: torch.Tensor, src: int, group: GroupName, tag: int) -> CommHandle:
    chosen = members(group)
    return _handle([dist.irecv(t, peer("src", src, chosen), chosen, checks.integer("tag", tag))], t)


class Transfer:
    """One send or receipt of a batch."""

    def __init__(self, op: str | Callable[..., Any], tensor: Any, peer: int, group: GroupName, tag: int) -> None:
        name = getattr(op, "__name__", op)
        if name not in ("isend", "irecv"):
            raise TypeError(f"'op' must be isend or irecv, or the name of one, but got {summarize(op)}.")
        self.op, self.tensor, self.group, self.sends = op, tensor, group, name == "isend"
        self.peer, self.tag = checks.integer("peer", peer), checks.integer("tag", tag)


def batch(transfers: list[Any], kind: type[Transfer]) -> list[Any]:
    """`transfers`, if they can be started together."""
    if not checks.instance("p2p_op_list", transfers, list) or not all(isinstance(x, kind) for x in transfers):
        raise TypeError(f"'p2p_op_list' must hold one P2POp or more, but got {summarize(transfers)}.")
    if len({members(transfer.group) for transfer in transfers}) > 1:
        raise TypeError(f"'p2p_op_list' must be within one group, but got {[x.group for x in transfers]}.")
    return transfers


def start(transfers: Sequence[Transfer], tensors: Sequence[torch.Tensor]) -> CommHandle:
    """Start a batch, where `tensors` holds what each transfer sends or fills."""
    group = members(transfers[0].group)
    operations = []
    for x, t in zip(transfers, tensors, strict=True):
        call: Any = dist.isend if x.sends else dist.irecv
        operations.append(dist.P2POp(call, _copied(t) if x.sends else t, peer("peer", x.peer, group), group, x.tag))
    return _handle(dist.batch_isend_irecv(operations), tensors[0])


def _copied(t: torch.Tensor) -> torch.Tensor:
    return t.detach().clone(memory_format=torch.contiguous_format)


def _handle(works: Sequence[Any], like: torch.Tensor) -> CommHandle:
    return Unfinished(*(_seen_through(work).result if like.is_cpu else work.wait for work in works))


def _seen_through(work: Any) -> Future[bool]:
    """gloo abandons a transfer whose handle is dropped, and MindSpore does not. So a thread waits for each."""
    outcome: Future[bool] = Future()

    def wait() -> None:
        try:
            outcome.set_result(work.wait())
        except RuntimeError as error:
            outcome.set_exception(error)

    threading.Thread(target=wait, daemon=True).start()
    return outcome
