"""Users' own kernels, their descriptions, and their registered gradients."""

import json

import mindspore as ms
import numpy as np
from mindspore import nn, ops
from mindspore.ops import DataType

from tests.oracle import BOTH_MODES, raised, scenario
from tests.oracle.samples import floats, given

SIGNATURES = {"ops.Custom in 1.10 2.0 2.5 2.6": "A kernel runs alike as either 'func_type', so one default serves"}


def same(x, *others):
    return x


def cube(x):
    return x**3


def sum_and_difference(a, b):
    return a + b, a - b


def steep(x, out, dout):
    return (dout * out * 7,)


class Uses(nn.Cell):
    def __init__(self, operator):
        super().__init__()
        self.operator = operator

    def construct(self, *inputs):
        return self.operator(*inputs)


@scenario(modes=BOTH_MODES)
def python_functions():
    one = Uses(ops.Custom(cube, same, same, "pyfunc", steep))
    two = Uses(ops.Custom(sum_and_difference, lambda a, b: (a, a), (ms.float32, ms.float32), "pyfunc"))
    return one(floats(2, 3)), ms.grad(one)(floats(3)), one(given(2)), two(floats(2), floats(2, seed=1))


@scenario
def what_the_function_sees():
    seen = []

    def note(x):
        seen.append(type(x).__name__)
        x += 1
        return x

    x = floats(2)
    operator = ops.Custom(note, lambda shape: seen.append(list(shape)) or shape, same, "pyfunc")
    return operator(x).asnumpy().tolist(), operator(given(1)).asnumpy().tolist(), seen


@scenario
def faults():
    plain = ops.Custom(cube, same, same, "pyfunc")
    return (
        raised(ms.grad(Uses(plain)), floats(2)),
        raised(ops.Custom(cube, func_type="pyfunc"), floats(2)),
        raised(ops.Custom, cube, same, same, "python"),
        raised(ops.Custom, cube, same, same, "hybrid"),
        raised(ops.CustomRegOp().input(0, "x").dtype_format, DataType.F32_Default, DataType.F32_Default),
        raised(ops.TBERegOp, " "),
        raised(ops.TBERegOp("A").input, "0"),
    )


@ops.kernel
def outer(a, b):
    c = output_tensor((a.shape[0], b.shape[0]), a.dtype)  # noqa: F821
    for i in range(a.shape[0]):
        for j in range(b.shape[0]):
            c[i, j] = a[i] * exp(b[j])  # noqa: F821
    return c


@scenario(releases=["2.0"])
def the_kernel_language():
    direct = outer(np.float32([1, 2]), np.float32([3]))
    return ms.Tensor(direct), ops.Custom(outer, func_type="hybrid")(floats(2), floats(3))


@scenario
def descriptions():
    types = DataType.F16_5HD, DataType.BOOL_None
    built = [
        ops.CustomRegOp().input(0, "x").output(0, "y").attr("k", "required", "int").target("CPU"),
        ops.AiCPURegOp("A").fusion_type("OPAQUE").input(0, "x", "required").output(0, "y").attr("k", "int"),
        ops.AkgGpuRegOp("B").input(0, "x").output(0, "y", extra=1),
        ops.TBERegOp("C")
        .kernel_name("c")
        .binfile_name("c.so")
        .partial_flag()
        .dynamic_shape(True)
        .op_pattern("broadcast")
        .attr("k", "optional", "float", "all", "1.0")
        .input(0, "x", False, "required", "all")
        .output(0, "y", False, "required", "all"),
    ]
    return [json.dumps(item.dtype_format(*types).get_op_info(), sort_keys=True) for item in built]


@scenario
def a_built_in_operator_keeps_its_gradient():
    try:
        from mindspore.ops._grad_experimental.grad_base import bprop_getters
    except ImportError:
        from mindspore.ops._grad.grad_base import bprop_getters

    bprop_getters.register(ops.Sin)(lambda self: steep)
    return ms.grad(Uses(ops.Sin()))(floats(2))
