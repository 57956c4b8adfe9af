"""`mindspore.ops.operations._rl_inner_ops`."""

from __future__ import annotations

from collections.abc import Sequence

import torch

from ms_compat._core import checks, left_out
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.errors import api, op
from ms_compat._ops import effects
from ms_compat.common.tensor import Tensor
from ms_compat.ops._left_out import primitive
from ms_compat.ops.primitive import Primitive
from ms_compat.ops.primitives._nn.recurrent import CudnnGRU
from ms_compat.ops.primitives._stores.experience import (
    PriorityReplayBufferCreate,
    PriorityReplayBufferDestroy,
    PriorityReplayBufferPush,
    PriorityReplayBufferSample,
    PriorityReplayBufferUpdate,
    ReservoirReplayBufferCreate,
    ReservoirReplayBufferDestroy,
    ReservoirReplayBufferPush,
    ReservoirReplayBufferSample,
)
from ms_compat.ops.primitives._stores.queue import (
    TensorsQueueClear,
    TensorsQueueClose,
    TensorsQueueCreate,
    TensorsQueueGet,
    TensorsQueuePut,
    TensorsQueueSize,
)

__all__ = [
    "BatchAssign",
    "CudnnGRU",
    "DiscountedReturn",
    "EnvCreate",
    "EnvReset",
    "EnvStep",
    "MuxReceive",
    "MuxSend",
    "PriorityReplayBufferCreate",
    "PriorityReplayBufferDestroy",
    "PriorityReplayBufferPush",
    "PriorityReplayBufferSample",
    "PriorityReplayBufferUpdate",
    "ReservoirReplayBufferCreate",
    "ReservoirReplayBufferDestroy",
    "ReservoirReplayBufferPush",
    "ReservoirReplayBufferSample",
    "TensorsQueueClear",
    "TensorsQueueClose",
    "TensorsQueueCreate",
    "TensorsQueueGet",
    "TensorsQueuePut",
    "TensorsQueueSize",
]

_GAME = "the game of tag is built into MindSpore's GPU back end"
EnvCreate, EnvReset, EnvStep = (primitive(name, _GAME) for name in ("EnvCreate", "EnvReset", "EnvStep"))
MuxReceive, MuxSend = (primitive(name, left_out.CLUSTER) for name in ("MuxReceive", "MuxSend"))


class BatchAssign(Primitive):
    """Assigns each of `source` to its Parameter in `dst`. `lock` keeps MindSpore's concurrent graphs apart."""

    @api
    def __init__(self, lock: bool = True) -> None:
        super().__init__()
        self.lock = checks.flag("lock", lock)

    @api
    def __call__(self, dst: Sequence[Tensor], source: Sequence[Tensor]) -> Tensor:
        if (shapes := [x.shape for x in dst]) != (given := [x.shape for x in source]):
            raise ValueError(f"'source' must have the shapes of 'dst', {shapes}, but got {given}.")
        for target, value in zip(dst, source, strict=True):
            effects.assign(target, value)
        return Tensor(0)


class DiscountedReturn(Primitive):
    """At each step, the reward plus `gamma` times the next step's return, unless the episode is `done`."""

    @api
    def __init__(self, gamma: float) -> None:
        super().__init__()
        self.gamma = checks.real("gamma", gamma, 0, 1)

    @op
    def __call__(self, reward: Tensor, done: Tensor, last_state_value: Tensor) -> Tensor:
        rewards, ends = checks.floating("reward", unwrap(reward)), checks.boolean("done", unwrap(done))
        returns = [checks.shape_is("last_state_value", unwrap(last_state_value), rewards.shape[1:])]
        for gained, is_over in zip(rewards.flip(0), ends.flip(0), strict=True):
            returns.append(gained + torch.where(is_over, 0, self.gamma * returns[-1]))
        return wrap(torch.stack(returns[:0:-1]))
