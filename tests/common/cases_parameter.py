import copy

import mindspore as ms
import numpy as np
from mindspore import Parameter, ParameterTuple

from tests.oracle import Operator, given, raised, scenario

TABLE = [
    Operator(
        "construct",
        ["Parameter(data, 'w')", "str(Parameter(data, ' w ', False))"],
        ["data=1", "data=1.0", "data=[1, 2]", "data=np.ones(2)", "data=ints(2, 2)"],
        ["data=(1, 2)", "data=None"],
    ),
    Operator("bad_settings", ["Parameter(floats(2), **kw)"], [], ["kw=dict(name=1)", "kw=dict(requires_grad=1)"]),
    Operator(
        "set_data",
        ["Parameter(given([1, 2], t), 'w').set_data(data)"],
        ["t='float32', data=given([3, 4])", "t='float32', data=ints(2)", "t='float32', data=given([3, 4], 'float16')"],
        [
            "t='float16', data=given([3, 4])",
            "t='float32', data=floats(3)",
            "t='int32', data=0.5",
            "t='float32', data=np.ones(2)",
        ],
    ),
]


def facts(p):
    return p, p.name, p.requires_grad, isinstance(p, Parameter)


@scenario
def copies():
    p = Parameter(given([1, 2]), "w", requires_grad=False)
    trainable = Parameter(given([1, 2], "int32"), "n")
    clones = p.clone(), p.clone("ones"), p.clone(3), copy.deepcopy(trainable)
    p.set_data(given([5, 6]))
    return [facts(clone) for clone in clones]


@scenario
def results_are_plain_tensors():
    p = Parameter(given([1, 2]), "w")
    return [isinstance(y, Parameter) for y in (p + 1, p[0], p.reshape(2, 1), p.value())], isinstance(p, ms.Tensor)


@scenario
def changing_type_and_shape():
    p, scalar = Parameter(given([1.5, 2]), "w"), Parameter(given(0), "lr")
    p.set_dtype(ms.float16)
    first = facts(p.clone())
    return first, facts(p.assign_value(given([1, 2, 3], "int32"))), scalar.set_data(0.25)


@scenario
def tuples():
    a, b = Parameter(given([1]), "a"), Parameter(given([2]), "b")
    clones = ParameterTuple([a, b]).clone("moment", "zeros")
    bad = raised(ParameterTuple, [a, Parameter(given([3]), "a")]), raised(ParameterTuple, [np.ones(1)])
    return [facts(p) for p in clones], len(ParameterTuple([a, a])), bad
