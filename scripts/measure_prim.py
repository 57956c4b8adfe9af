"""Measure `ms_compat.prim` on a CPU: a training step as a Block against nested `grad`, and the time of the transforms.

python scripts/measure_prim.py
"""

import gc
import os
import time

os.environ["MS_COMPAT_DEVICE"] = "cpu"

import numpy as np
import torch
from examples import pinn_oscillator as example

import ms_compat as ms
from ms_compat import nn, ops, prim


def seconds(function, *args):
    start = time.process_time()
    function(*args)
    return time.process_time() - start


def training_steps(calls=100, rounds=7):
    net, times = example.Oscillator(), ops.linspace(0.0, 1.0, 128).reshape(-1, 1)
    optimizer = nn.Adam(net.trainable_params(), learning_rate=1e-4)
    slope = ms.grad(net)

    def loss(t):
        u, du = ms.value_and_grad(net)(t)
        return example.equation_loss(u, du, ms.grad(slope)(t))

    nested, block = ms.value_and_grad(loss, None, net.trainable_params()), example.training_step(net, times)
    for ours, expected in zip(block(times)[1:], nested(times)[1]):
        np.testing.assert_allclose(ours.asnumpy(), expected.asnumpy(), rtol=1e-3, atol=1e-5)

    steps = {"nested grad": lambda: optimizer(nested(times)[1]), "Block": lambda: optimizer(block(times)[1:])}
    best = dict.fromkeys(steps, np.inf)
    for _ in range(rounds):
        for name, step in steps.items():
            best[name] = min(best[name], seconds(lambda step=step: [step() for _ in range(calls)]) / calls)
    for name, each in best.items():
        print(f"training step, {name}: {each * 1e3:.2f} ms")
    print(f"Block / nested grad: {best['Block'] / best['nested grad']:.2f}")


def chain(x, w, count):
    """`count` operators, with a value that is used twice in every five."""
    for _ in range(count // 5):
        x = ops.tanh(ops.matmul(x, w)) * ops.sin(x) + x
    return x


def stages(count):
    """The seconds that each stage takes."""
    gc.collect()
    marks = [time.process_time()]

    def timed(result):
        marks.append(time.process_time())
        return result

    block = timed(prim.trace(chain, ops.ones((4, 4)), ops.ones((4, 4)), count))
    timed(prim.orig2prim(block))
    transform = prim.Transform(block)
    xs_dot, ys_dot = timed(transform.linearize(block.inputs, block.outputs))
    block.outputs = timed(transform.transpose(ys_dot, xs_dot))[1]
    timed(block.simplify())
    timed(prim.prim2orig(block))
    return np.diff(marks)


def transform_times(counts=(500, 1000, 2000, 5000), rounds=3):
    names = ["trace", "orig2prim", "linearize", "transpose", "simplify", "prim2orig", "total"]
    print("\nmicroseconds for each traced operator\noperators", *(f"{name:>10}" for name in names))
    totals = []
    for count in counts:
        each = np.min([stages(count) for _ in range(rounds)], axis=0) / count * 1e6
        totals.append(each.sum())
        print(f"{count:>9}", *(f"{figure:>10.0f}" for figure in (*each, each.sum())))
    print(f"for each operator, {counts[-1]} / {counts[0]}: {totals[-1] / totals[0]:.2f} (1 is linear)")


if __name__ == "__main__":
    torch.set_num_threads(1)
    prim.enable_prim()
    training_steps()
    transform_times()
