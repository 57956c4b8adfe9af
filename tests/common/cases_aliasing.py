"""Which names and views see a write."""

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn, ops

from tests.oracle import BOTH_MODES, given, scenario


def fresh():
    return given([[0, 1], [2, 3]])


@scenario
def writing_into_a_derived_tensor():
    derive = {
        "slice": lambda a: a[:1],
        "row": lambda a: a[1],
        "list index": lambda a: a[[1, 0]],
        "tensor index": lambda a: a[Tensor(1)],
        "mask": lambda a: a[a > 1],
        "reshape": lambda a: a.reshape(4),
        "view": lambda a: a.view(4),
        "T": lambda a: a.T,
        "expand_dims": lambda a: a.expand_dims(0),
        "split": lambda a: a.split(1)[0],
        "Tensor": Tensor,
        "astype": lambda a: a.astype(ms.float32),
        "stop_gradient": ops.stop_gradient,
        "copy": lambda a: a.copy(),
        "sum": lambda a: a + 0,
    }
    results = {}
    for name, function in derive.items():
        a = fresh()
        b = function(a)
        b[0] = 9
        results[name] = a, b
    return results


@scenario
def writing_into_the_source():
    a = fresh()
    derived = a[:1], a.reshape(4), a.T, a[[0]]
    [x.asnumpy() for x in derived]  # MindSpore computes them lazily
    a[0] = 9
    return derived


class Writes(nn.Cell):
    def construct(self, a, b, c):
        view = a[:1]
        view[0] = 9
        b[0][1] = 9
        c[0] = 9
        return a, view, b, c


@scenario(modes=BOTH_MODES)
def writing_inside_a_cell():
    inputs = fresh(), fresh(), fresh()
    return Writes()(*inputs), inputs


class Augments(nn.Cell):
    def construct(self, a, b):
        alias = a
        a += 1
        a *= 3
        a -= 1
        a /= 2
        part = b[:1]
        part += 1
        return a, alias, b


@scenario(modes=BOTH_MODES)
def augmented_assignment():
    inputs = fresh(), fresh()
    return Augments()(*inputs), inputs


@scenario
def augmented_assignment_may_grow():
    a = given([1], "int32")
    alias = a
    a += given([0.5, 1.5])
    return a, alias


class Counter(nn.Cell):
    def __init__(self):
        super().__init__()
        self.count = Parameter(given([0]), "count")

    def construct(self, x):
        self.count += 1
        self.count = self.count * 2
        return x * self.count


@scenario(modes=BOTH_MODES)
def a_cell_updates_its_parameter():
    net = Counter()
    original = net.count
    results = [net(given([1])).asnumpy().copy() for _ in range(2)]
    return results, net.count, net.count is original, isinstance(net.count, Parameter)


@scenario(cpu_only=True)
def sharing_with_numpy():
    array = np.zeros(2, np.float32)
    copied, shared, source = Tensor(array), Tensor.from_numpy(array), given([0, 0])
    array[0] = 1
    source.asnumpy()[0] = 1
    return copied, shared, source


@scenario
def what_an_update_of_a_parameter_reaches():
    start = given([1, 2])
    p = Parameter(start, "p")
    derived = p[:1], p.reshape(2, 1), Tensor(p), p.copy(), start
    [x.asnumpy() for x in derived]
    ops.assign(p, given([5, 6])).asnumpy()
    results = [x.asnumpy().copy() for x in derived]
    backup = p.asnumpy()
    p.set_data(given([7, 8]))
    p[0] = 0
    return results, backup, p
