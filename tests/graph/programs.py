"""A seeded generator of small stateful programs: Parameters, members, aliases, several calls and updates."""

import importlib.util
import random
import sys
import textwrap
from pathlib import Path

NETWORK = """
import mindspore as ms
import numpy as np
from mindspore import nn, ops

def vector(*values):
    return ms.Tensor(np.array(values, np.float32))

OFFSET = vector(0.5, -0.5, 0.25)

def squashed(x):
    return x / ops.sqrt(1 + x * x)

def shifted(x, y):
    x[0] = x[1] + y[2]
    return x

class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.w, self.v = ms.Parameter(vector(0.5, -1, 0.75), "w"), ms.Parameter(vector(1, 0.25, -0.5), "v")
        self.state = ms.Parameter(vector(1, 0.5, 2), "state", requires_grad=False)
        self.norm = nn.BatchNorm1d(1, momentum=0.5)
        self.member, self.items, self.scale = vector(1, 2, -1), [vector(0.5, 1, 1.5)], 0.5

    def halved(self, x):
        x[2] = x[2] / 2
        return x

    def construct(self, x):
        a, b, c = x * self.w, x + self.v, x * 0.5
        items = [a]
{body}
        return (squashed(a) + squashed(b) * 2 + squashed(c) * 3 + items[-1] * len(items) * 0.25).sum()

class HandWritten(nn.TrainOneStepCell):
    def construct(self, *inputs):
        loss = self.network(*inputs)
        gradients = self.grad(self.network, self.weights)(*inputs, ops.ones_like(loss))
        return ops.depend(loss, self.optimizer(gradients))

def functional(net, optimizer):
    both = ms.value_and_grad(net, None, optimizer.parameters)

    def step(x):
        loss, gradients = both(x)
        return ops.depend(loss, optimizer(gradients))

    return ms.jit(step) if ms.get_context("mode") == ms.GRAPH_MODE else step

def run():
    net, seen = Net().set_train(), []
    optimizer = {optimizer}
    step = {step}(net, optimizer)
{script}
    return seen, [p.asnumpy().copy() for p in net.get_parameters()], net.member, len(net.items)
"""

ANYWHERE = [
    "{p} = squashed({q} * self.w + {r})",
    "{p} = {q} * self.v + {r} * self.scale",
    "{p} = {q} * self.member + OFFSET",
    "{p} = self.norm({q}.reshape(3, 1) + OFFSET.reshape(3, 1) * 8).reshape(3)",
    "{p} = {q} * (2 if self.training else 3)",
    "{p} = {q}",
    "items.append({p})",
    "other = items\nother.append({p})\n{q} = {q} + len(other)",
    "{p} = {p} + items[0]",
    "{p} = {p} + self.state * 1",
    "self.state = ops.stop_gradient({p}) * 0.5 + self.state * 0.25",
]
IN_A_GRAPH = [
    "{p} = {q}\n{p}[{i}] = {r}[{j}]",
    "{p}[{i}] = {q}[{j}] * 0.5",
    "{p} = self.member\n{p}[{i}] = {p}[{i}] + {q}[{j}]",
    "{p} = OFFSET\n{p}[{i}] = {q}[{j}]",
    "{p} = shifted({q}, {r})",
    "{p} = self.halved({q}) + self.halved({q})",
    "{p}[{q} > 0] = {r}",
    "items = self.items\nitems.append({p})",
    "items[0] = {p}",
    "for u, t in zip(({p}, {q}), (1, 2)):\n    {r} = {r} + u * t * 0.25",
    "{p} = {q} * self.state\nself.state = ops.stop_gradient(squashed({r}))",
    "{p} = {q} * self.state\nops.assign_add(self.state, OFFSET)",
]
BETWEEN_STEPS = [
    "net.scale = {k}",
    "net.member = vector({k}, 1, 0)",
    "net.norm.set_train(False)",
    "ops.assign(net.w, vector(0.25, {k}, 1)).asnumpy()",
    "net.set_train(False)\nseen.append(net(vector(1, {k}, 2)).asnumpy().copy())\nnet.set_train()",
]
OPTIMIZERS = ["nn.SGD(net.trainable_params(), 0.02)", "nn.Momentum(net.trainable_params(), 0.01, 0.5)"]
STEPS = ["nn.TrainOneStepCell", "HandWritten", "functional"]


def source(seed, mode, steps):
    """Only `random()` gives the same numbers in every Python."""
    generator = random.Random(seed)

    def pick(choices):
        return choices[int(generator.random() * len(choices))]

    def filled(template):
        names = {name: pick("abc") for name in "pqr"}
        return template.format(**names, i=pick("012"), j=pick("012"), k=pick([-1.0, 0.25, 1.5]))

    statements = ANYWHERE + IN_A_GRAPH * (mode == "graph")
    body = "\n".join(filled(pick(statements)) for _ in range(7))
    step = "seen.append(step(vector({k}, 0.5, -1)).asnumpy().copy())"
    script = "\n".join(filled(line) for _ in range(steps) for line in (step, pick([*BETWEEN_STEPS, "pass", "pass"])))
    parts = {"body": textwrap.indent(body, " " * 8), "script": textwrap.indent(script, " " * 4)}
    return NETWORK.format(**parts, optimizer=pick(OPTIMIZERS), step=pick(STEPS))


def run(seed, mode, steps=5):
    """The losses and the final state. A graph is compiled from source, so the program goes into the working folder."""
    path = Path(f"program_{seed}_{mode}.py").resolve()
    path.write_text(source(seed, mode, steps))
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.run()
