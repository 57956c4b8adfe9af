"""What the jobs share: repeatable inputs and weights, and the file of results."""

import atexit
import sys
import types

import mindspore as ms
import numpy as np

IS_REAL = "--real" in sys.argv
_results = {"release": ms.__version__}
atexit.register(lambda: np.savez("results.npz", **_results))


def flat(value):
    if isinstance(value, (tuple, list)):
        return np.concatenate([flat(item) for item in value])
    return np.ravel(value.asnumpy() if isinstance(value, ms.Tensor) else value).astype(float)


def report(name, value, formula=None):
    """Without a `formula`, the real release's value is expected."""
    _results[name] = flat(value)
    if formula is not None:
        _results[f"formula {name}"] = flat(formula)


def do_without(*modules):
    """For modules that a library imports and the job never reaches."""

    class Unused(types.ModuleType):
        def __getattr__(self, name):
            if name.startswith("__"):
                raise AttributeError(name)
            return None

    sys.modules.update({name: Unused(name) for name in modules})


def normal(*shape, seed=0):
    return np.random.RandomState([seed, *shape]).standard_normal(shape).astype(np.float32)


def tensor(*shape, seed=0):
    return ms.Tensor(normal(*shape, seed=seed))


def filled(net, scale=1.0):
    """The same weights on both sides."""
    for index, weight in enumerate(net.trainable_params()):
        values = normal(*weight.shape, seed=index + 100)
        if weight.ndim > 1:
            values = values * scale / np.sqrt(weight.size / weight.shape[0])
        else:
            values = values / 10 + weight.name.endswith("gamma")
        weight.set_data(ms.Tensor(values, weight.dtype))
    return net


def train(name, net, loss, *inputs, rate=0.01, steps=3):
    """Report the first gradients of `loss(*inputs)`, and its value before each step of gradient descent."""
    optimizer = ms.nn.SGD(net.trainable_params(), rate)
    with_gradients, losses = ms.value_and_grad(loss, None, optimizer.parameters), []
    for step in range(steps):
        value, gradients = with_gradients(*inputs)
        if not step:
            report(f"{name} gradients", gradients)
        losses.append(value.asnumpy())
        optimizer(gradients)
    report(f"{name} losses", losses)


class Classifier(ms.nn.Cell):
    """For the libraries that work on any network. It takes images of 8 by 8."""

    def __init__(self):
        super().__init__()
        self.conv, self.relu = ms.nn.Conv2d(3, 4, 3, pad_mode="valid"), ms.nn.ReLU()
        self.flatten, self.dense = ms.nn.Flatten(), ms.nn.Dense(144, 5)

    def construct(self, x):
        x = self.conv(x)
        x = self.relu(x)
        x = self.flatten(x)
        x = self.dense(x)
        return x
