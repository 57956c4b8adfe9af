"""Private parts of MindSpore that projects import for code of their own."""

import types

import mindspore as ms
import numpy as np
from mindspore import nn, ops
from mindspore.nn.layer import basic, conv
from mindspore.nn.wrap import cell_wrapper, loss_scale
from mindspore.ops.function import nn_func
from mindspore.train import amp, serialization

from tests.oracle.cases import raised, scenario


def values(*shape, seed=0):
    return ms.Tensor(np.random.RandomState(seed).standard_normal(shape).astype(np.float32))


class Squares(nn.Cell):
    def construct(self, x, y):
        return (x * x * y).mean(0)


@scenario
def micro_batches():
    cells = [cell_wrapper.PipelineCell(Squares(), 3), cell_wrapper.MicroBatchInterleaved(Squares())]
    x, y = values(6, 2), values(6, 1, seed=1)
    return [(cell(x, y), ms.grad(cell)(x, y)) for cell in cells], raised(cells[0], x[:4], y[:4])


@scenario(releases=("2.10",))
def bad_counts_of_micro_batches():
    return [raised(cell_wrapper.GradAccumulationCell, Squares(), size) for size in (0, 1.0)]


@scenario
def accumulated_gradients_are_unscaled_and_emptied():
    sums = [ms.Parameter(values(3, seed=1), f"sum{i}") for i in range(2)]
    scalers = (loss_scale.grad_scale, loss_scale.shard_grad_scale)
    return [scaler(ms.Tensor(4.0), values(3), total) for scaler, total in zip(scalers, sums)], [x + 0 for x in sums]


@scenario
def steps_of_attention():
    (q, k, v), w, b = (values(2, 3, seed=i) for i in range(3)), values(9, 3, seed=4), values(9, seed=5)
    flags = [(True, True), (True, False), (False, False)]
    return (
        [tuple(nn_func._in_projection_packed(q, k, v, w, bias, *pair)) for pair in flags for bias in (b, None)],
        nn_func._in_projection(q, k, v[:, :2], w[:3], w[3:6], w[6:, :2], b[:3]),
        raised(nn_func._in_projection, q, k, v, w, w, w),
        nn_func.linear(q, w, b),
        nn_func._inner_pad(q > 0, (0, 1)),
        nn_func._inner_dropout(q, 0.5, False),
        [
            nn_func._check_qkv_shape(3, 3, 3),
            nn_func._check_qkv_shape(2, 2, 2),
            raised(nn_func._check_qkv_shape, 3, 2, 3),
        ],
        [raised(nn_func._check_kpm_shape, 3, rank) for rank in (1, 2)],
        [raised(nn_func._check_attn_mask_shape, 2, (4, 6), (5, 6), len(s), s, 2) for s in ((2, 4, 5), (1, 4, 5), (4,))],
    )


@scenario(releases=("2.0",))
def checks_of_layers():
    shapes = [(2,), (2, 3), (2, 3, 4)]
    return [(raised(conv._check_input_3d, s, "F"), raised(basic.check_dense_input_shape, s)) for s in shapes]


@scenario(releases=("2.10",))
def a_function_with_its_own_backward():
    class Scale(ms.common._Function):
        @staticmethod
        def forward(ctx, x, factor, y):
            ctx.save_for_backward(y)
            ctx.factor = factor
            return x * factor, x * y

        @staticmethod
        def backward(ctx, first, second):
            return first * 10 * ctx.factor + second * ctx.saved_tensors[0], None, second + 1

    def function(x, y):
        first, second = Scale.apply(x, 3.0, y)
        return (first + 2 * second).sum()

    return ms.value_and_grad(function, (0, 1))(values(3), values(3, seed=1))


@scenario
def loading_with_a_prefix():
    net, left = nn.Dense(2, 1, bias_init="zeros"), ["weight", "bias"]
    serialization._load_dismatch_prefix_params(net, {"a.weight": ms.Parameter(values(1, 2), "a.weight")}, left, False)
    checked = [raised(serialization.Validator.check_isinstance, "net", item, nn.Cell) for item in (net, 1)]
    to_numpy = serialization.tensor_to_np_type
    to_numpy = to_numpy if callable(to_numpy) else to_numpy.get
    kinds = [(str(serialization.tensor_to_ms_type[x]), to_numpy(x).__name__) for x in ("UInt8", "Float16", "Int64")]
    return net.weight + 0, left, checked, kinds


def dense_and_norm():
    return nn.SequentialCell(nn.Dense(2, 2, ms.Tensor([[1.0003, 0], [0, 1]]), "zeros"), nn.BatchNorm1d(2))


@scenario(releases=("2.0",))
def steps_of_mixed_precision():
    net, x = dense_and_norm(), ms.Tensor([[1.0, 2]], ms.float32)
    amp._auto_black_list(net, [nn.BatchNorm1d])
    return net(x), amp._auto_white_list(Holder(), [nn.Dense])(x)


class Holder(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = dense_and_norm()[0]

    def construct(self, x):
        y = self.dense(x)
        return y


@scenario(releases=("2.10",))
def mixed_precision_by_either_list():
    net = amp._auto_mixed_precision_rewrite(Holder(), ms.float16, white_list=[nn.Dense])
    return net(ms.Tensor([[1.0, 2]], ms.float32)), raised(amp._auto_mixed_precision_rewrite, Holder(), ms.float16)


@scenario
def warning_once():
    said = []
    logger = types.SimpleNamespace(warning=said.append)
    for key, silent in (("a", False), ("b", True)):
        function = ms.log._LogActionOnce(logger, f"warning_once {key} {id(said)}", silent)(lambda n: logger.warning(n))
        function(1), function(2)
    return said


@scenario
def small_names():
    from mindspore.common.api import _function_forbid_reuse
    from mindspore.parallel._cost_model_context import _set_multi_subgraphs

    kinds = ms.common.dtype.QuantDtype
    widths = [(str(kind), kind.value()) for kind in (kinds.INT1, kinds.INT2, kinds.INT4, kinds.INT8, kinds.UINT16)]
    return (
        widths,
        len(kinds),
        ms.common.JitConfig is ms.JitConfig,
        ops.operations.identity()(values(2)),
        _function_forbid_reuse(lambda x: x + 1)(1),
        _set_multi_subgraphs(),
    )
