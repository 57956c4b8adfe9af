"""Every combination of the flags, with 0 to 3 inputs and with no, one or several weights, in both modes."""

import itertools

import mindspore as ms
from mindspore import Parameter, nn, ops
from mindspore.ops.composite.base import _Grad

from tests.oracle import Operator, given


class Net(nn.Cell):
    def __init__(self, has_aux):
        super().__init__()
        self.has_aux = has_aux
        self.a = Parameter(given([2, 3]), "a")
        self.b = Parameter(given([5, 7]), "b")

    def construct(self, *inputs):
        y = self.a * self.b
        for x in inputs:
            y = y * x
        if self.has_aux:
            return y, self.a + 1
        return y


def differentiate(mode, make, flags, count, weights):
    ms.set_context(mode=mode)
    flags = dict.fromkeys(flags.split(), True)
    net = Net("has_aux" in flags)
    chosen = {"none": None, "empty": (), "one": net.a, "several": (net.b, net.a)}[weights]
    position = [tuple(reversed(range(count))) or (0,)] if "get_by_position" in flags else []
    sens = [given([1, 10])] if "sens_param" in flags else []
    return make(**flags)(net, chosen, *position)(*[given([i + 2, -i - 1]) for i in range(count)], *sens)


def row(name, flag_names, weight_choices):
    samples = [
        f"flags={' '.join(flags)!r}, count={count}, weights={weights!r}"
        for size in range(len(flag_names) + 1)
        for flags in itertools.combinations(flag_names, size)
        for count in range(4)
        for weights in (weight_choices if "get_by_list" in flags else ["none"])
    ]
    spellings = [f"differentiate(ms.{mode}_MODE, {name}, flags, count, weights)" for mode in ("GRAPH", "PYNATIVE")]
    helpers = {"differentiate": differentiate, "_Grad": _Grad, "GradOperation": ops.GradOperation}
    return Operator(name, spellings, samples, helpers=helpers, has_own_test=True)


TABLE = [
    row("GradOperation", ["get_all", "get_by_list", "sens_param"], ["none", "empty", "one", "several"]),
    row(
        "_Grad",
        ["get_by_list", "sens_param", "get_by_position", "has_aux", "get_value", "return_ids"],
        ["empty", "one", "several"],
    ),
]
