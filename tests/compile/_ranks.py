"""The program that `test_data_parallel.py` starts twice."""

import json
import warnings
from datetime import timedelta
from pathlib import Path

import mindspore as ms
import numpy as np
from mindspore import Tensor, mint, nn, ops

import ms_compat
from ms_compat._core import torch_internals

STEPS = 7
mint.distributed.init_process_group(timeout=timedelta(seconds=240))
RANK = mint.distributed.get_rank()
ms.set_auto_parallel_context(parallel_mode="data_parallel", gradients_mean=True)


def numbers(step, *shape):
    return Tensor(np.random.RandomState(2 * step + RANK).standard_normal(shape), ms.float32)


def trained(step, net):
    losses = [step(numbers(i, 4, 3), numbers(i + 9, 4, 3)).item() for i in range(STEPS)]
    return losses + [x for weight in net.get_parameters() for x in weight.asnumpy().ravel().tolist()]


def wrapper():
    net = nn.SequentialCell(nn.Dense(3, 5, has_bias=False), nn.SyncBatchNorm(5), nn.Tanh(), nn.Dense(5, 3))
    step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.Momentum(net.trainable_params(), 0.1, 0.9))
    return trained(step.set_train(), net)


def by_hand():
    net = nn.Dense(3, 3)
    optimizer, total = nn.Adam(net.trainable_params(), 0.01), ops.AllReduce()
    reducer = nn.DistributedGradReducer(optimizer.parameters)
    gradient = ms.value_and_grad(lambda x, y: ops.mse_loss(net(x), y), None, optimizer.parameters)

    @ms.jit
    def step(x, y):
        loss, gradients = gradient(x, y)
        optimizer(reducer(gradients))
        return total(loss)

    return trained(step, net)


def each_collective():
    """The first process uses no result of the first two, and wants the others in the opposite order."""
    operators = ops.AllReduce(), ops.AllReduce(), ops.AllReduce("max"), ops.AllGather(), ops.AlltoAll(2, 0, 1)
    broadcast, barrier, scatter = ops.Broadcast(1), ops.Barrier(), ops.ReduceScatter()

    @ms.jit
    def step(x):
        results = [operator(x) for operator in operators]
        barrier()
        results += [broadcast((x,))[0], scatter(x)]
        return results if RANK else results[:1:-1]

    return [x for i in range(STEPS) for y in step(numbers(i, 2, 2)) for x in y.asnumpy().ravel().tolist()]


def outcome(program, compiler):
    """The numbers, and how often compiled code ran, with its trial."""
    runs = []

    def counting(*arguments):
        compiled = compiler(*arguments)
        return lambda *inputs: runs.append(None) or compiled(*inputs)

    torch_internals.inductor = counting
    ms_compat.set_compile(compiler is not None)
    ms.set_seed(0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "ms_compat cannot compile")
        found = program()
    return {"numbers": found, "runs": len(runs), "warnings": [str(w.message) for w in caught if "compile" in str(w)]}


def as_recorded(module, *options):
    return module


def failing_in_the_trial(module, *options):
    return lambda *inputs: module(*inputs)[99]


INDUCTOR = torch_internals.inductor
report = {}
for program in wrapper, by_hand, each_collective:
    report[program.__name__] = {
        "eager": outcome(program, None),
        "both": outcome(program, INDUCTOR if program is each_collective else as_recorded),
        "first": outcome(program, None if RANK else INDUCTOR if program is each_collective else as_recorded),
        "failure": outcome(program, failing_in_the_trial if RANK else as_recorded),
    }
Path(f"{RANK}.json").write_text(json.dumps(report))
