"""Members that libraries read, replace or set after construction."""

import mindspore as ms
from mindspore import Parameter, nn, ops

from tests.oracle import BOTH_MODES, floats, given, raised, scenario

NEWEST = ("2.10",)


@scenario(releases=NEWEST)
def properties_of_types():
    kinds = [ms.int8, ms.uint8, ms.float16, ms.bfloat16, ms.float32, ms.float64, ms.complex64, ms.complex128]
    facts = [(k.is_floating_point, k.is_complex, k.is_signed, k.itemsize, k.to_real()) for k in [ms.bool_, *kinds]]
    return facts, [raised(k.to_complex) or k.to_complex() for k in kinds]


@scenario(releases=NEWEST)
def freezing_by_a_method():
    net, x = nn.Dense(2, 2), given([1])
    before = x._requires_grad
    net.bias.requires_grad_(False)
    x.requires_grad_()
    return [p.name for p in net.trainable_params()], before, x._requires_grad


@scenario
def which_cells_are_recomputed():
    ms.set_context(mode=ms.GRAPH_MODE)
    net = nn.SequentialCell(nn.SequentialCell(nn.ReLU()), nn.Tanh())
    net[0].recompute()
    return [cell._has_config_recompute for _, cell in net.cells_and_names()]


@scenario(modes=BOTH_MODES)
def dense_with_other_operators():
    layers = [nn.Dense(3, 3, floats(3, 3), floats(3), activation="relu") for _ in range(3)]
    layers[0].matmul = ops.MatMul()
    layers[1].bias_add = ops.Mul()
    layers[2].matmul.shard(((1, 1), (1, 1)))
    return [layer(x) for layer in layers for x in (floats(2, 3), floats(2, 2, 3))]


@scenario(releases=NEWEST)
def linear_and_its_dense():
    layer = ms.mint.nn.Linear(3, 2)
    layer.weight, layer.bias = Parameter(floats(2, 3)), Parameter(floats(2))
    own = layer.dense(floats(1, 3), layer.weight, None)
    layer.dense = lambda x, weight, bias: x.sum() + weight + bias.sum()
    return own, layer(floats(1, 3))
