"""The program that `test_processes.py` starts twice."""

import json
import os
import signal
import sys
from datetime import timedelta
from pathlib import Path

import mindspore as ms
import numpy as np
from mindspore import Tensor, mint, nn, ops
from mindspore.communication import management

from tests.communication import _functions


def train(rows, seed):
    """The weights after some steps on `rows` of one fixed batch."""
    x, y = (Tensor(np.random.RandomState(i).standard_normal((8, 3))[rows], ms.float32) for i in (0, 1))
    ms.set_seed(seed)
    net = nn.SequentialCell(nn.Dense(3, 5), nn.SyncBatchNorm(5), nn.Tanh(), nn.Dense(5, 3))
    step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.Momentum(net.trainable_params(), 0.1, 0.9))
    for _ in range(5):
        step.set_train()(x, y)
    return [parameter.tolist() for parameter in net.get_parameters()]


def collectives(rank):
    x = Tensor([[1.0, 2], [3, 4]] if rank == 0 else [[5.0, 1], [2, 8]])
    operators = {
        **{op: ops.AllReduce(op) for op in ("sum", "max", "prod")},
        "gather": ops.AllGather(),
        "scatter": ops.ReduceScatter(),
        "broadcast": lambda x: ops.Broadcast(1)((x,))[0],
        "exchange": ops.AlltoAll(2, 0, 1),
    }
    found = {
        name: [f(x).tolist(), ms.grad(lambda x, f=f: f(x) * (rank + 1))(x).tolist()] for name, f in operators.items()
    }
    management.create_group("second", [1])
    found["group"] = management.get_world_rank_from_group_rank("second", 0) if rank else None
    found["sent"] = ops.Receive(7, 0, [2, 2], ms.float32)().tolist() if rank else ops.Send(7, 1)(x)
    own = ms.Parameter(x, "own", layerwise_parallel=True)
    reducer = nn.DistributedGradReducer([own, ms.Parameter(x, "a"), ms.Parameter(x, "b")], mean=False)
    found["reduced"] = [y.tolist() for y in reducer((x, x.half(), x[0]))]
    ops.Barrier()()
    total, gathered, swapped = x.copy(), [x * 0, x * 0], x * 0
    mint.distributed.all_reduce(total, async_op=True).wait()
    mint.distributed.all_gather(gathered, x)
    mint.distributed.all_to_all_single(swapped, x, group=mint.distributed.new_group([0, 1]))
    found["in place"] = [y.tolist() for y in (total, *gathered, swapped)]
    return found


def waits_in_vain(rank):
    """Whether the first process gives up on a collective that the second never joins."""
    ops.Barrier()()
    group, gave_up = mint.distributed.new_group([0, 1], timedelta(seconds=3)), False
    try:
        if not rank:
            mint.distributed.barrier(group)
    except RuntimeError:
        gave_up = True
    ops.Barrier()()
    mint.distributed.destroy_process_group(group)
    return gave_up


def main():
    management.init("hccl")
    rank = management.get_rank()
    if sys.argv[1:] == ["die"]:
        if rank:
            os.kill(os.getpid(), signal.SIGKILL)
        ops.AllReduce()(Tensor([1.0])).asnumpy()
    ms.set_auto_parallel_context(parallel_mode="data_parallel", gradients_mean=True, parameter_broadcast=True)
    report = {
        "variables": [os.environ[name] for name in ("RANK_ID", "RANK_SIZE", "DEVICE_ID")],
        "sizes": [management.get_group_size(), management.get_local_rank_size(), management.get_local_rank()],
        "weights": train(slice(4 * rank, 4 * rank + 4), seed=rank),
        **collectives(rank),
        "gave up": waits_in_vain(rank),
        "functions": _functions.run(rank),
    }
    Path(f"{rank}.json").write_text(json.dumps(report))


if __name__ == "__main__":
    main()
