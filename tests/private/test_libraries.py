"""What MindFormers and MindNLP do with private names, where MindSpore's CPU build cannot show it."""

import importlib

import mindspore as ms
import numpy as np
import pytest
from mindspore import nn, ops
from mindspore._c_expression import ParamInfo
from mindspore.common.api import _pynative_executor as executor

from ms_compat._core import left_out
from tests.oracle.samples import floats


class Weight(ms.Tensor):
    def __init__(self, values, requires_grad=True):
        super().__init__(values)
        self.param_info, self.requires_grad = ParamInfo(), requires_grad


def in_steps(function, weights, *inputs, **flags):
    executor.new_graph(function, *inputs)
    output = function(*inputs)
    executor.end_graph(function, output, *inputs)
    return output, executor.grad(function, ops.GradOperation(get_by_list=True, **flags), weights, None, *inputs)


@pytest.mark.parametrize("way", [in_steps, lambda f, weights, x: ms.value_and_grad(f, None, weights)(x)])
def test_a_librarys_own_weights_get_gradients_and_leave_the_tape(way):
    used, unused, x = Weight([1.0, 2.0]), Weight([5.0]), ms.Tensor([3.0, 4.0])
    for scale in (1, 2):
        loss, gradients = way(lambda x: ms.recompute(lambda y: (used * used * y).sum(), x), (used, unused), x)
        assert [g.tolist() for g in gradients] == [[6 * scale, 16 * scale], [0]]
        assert not any(ms.to_torch(t).requires_grad for t in (loss, used, x, *gradients))
        used.assign_value(used * 2)


def test_a_second_derivative_reaches_such_a_weight():
    weight = Weight(2.0)
    first = ms.grad(lambda: weight**3, None, weight)
    assert (first().item(), ms.grad(first, None, weight)().item()) == (12, 12)


def test_steps_give_the_gradients_of_inputs_and_zeros_for_a_frozen_weight():
    frozen = Weight([2.0], requires_grad=False)
    _, (of_inputs, of_weights) = in_steps(lambda x: x * frozen, (frozen,), ms.Tensor([3.0]), get_all=True)
    assert (of_inputs[0].tolist(), of_weights[0].tolist()) == ([2], [0])
    with pytest.raises(RuntimeError, match="neither an input nor a weight"):
        in_steps(lambda: frozen * 2, (ms.Tensor([1.0]),))


def test_steps_reach_parameters_and_take_a_cotangent():
    weight, x = ms.Parameter([2.0, 3.0]), ms.Tensor([1.0, 5.0])
    executor.new_graph(None, x)
    executor.end_graph(None, weight * x, x)
    flags = ops.GradOperation(get_by_list=True, sens_param=True)
    assert executor.grad(None, flags, (weight,), None, x, ms.Tensor([2.0, 1.0]))[0].tolist() == [2, 5]


def test_steps_recover_from_an_exception():
    weight = Weight([2.0])
    with pytest.raises(ZeroDivisionError):
        in_steps(lambda: 1 / 0, (weight,))
    assert executor.grad_flag()
    assert in_steps(lambda: weight**2, (weight,))[1][0].tolist() == [4]
    assert not executor.grad_flag()


def test_a_subclass_of_the_recomputing_cell_gives_the_plain_gradients():
    from mindspore.common._register_for_recompute import recompute_registry
    from mindspore.common.recompute import _check_input_args_validate, _padding_input_grads, _RecomputeCell

    class Scaled(nn.Dense):
        def construct(self, factor, x):
            return factor * super().construct(x) ** 2

    class Own(_RecomputeCell):
        def construct(self, *args):
            _check_input_args_validate(self.net, args, {})
            return self.net(*args)

        def bprop(self, *args):
            executor.set_is_run_recompute(True)
            of_inputs, of_weights = self.grad(self.net, self.internal_params)(*args[:-2], sens=args[-1])
            _padding_input_grads(args[:-2], padded := list(of_inputs))
            return tuple(padded), dict(zip(self.internal_params, of_weights, strict=True))

    net, x, registry = Scaled(3, 2), floats(4, 3), type(recompute_registry)()
    plain = registry.get()(net)
    registry.register(lambda block: Own(block))
    expected, *others = (ms.grad(cell, 1, net.trainable_params())(3, x) for cell in (net, plain, registry.get()(net)))
    for of_x, of_weights in others:
        for ours, theirs in zip((of_x, *of_weights), (expected[0], *expected[1]), strict=True):
            np.testing.assert_allclose(ours.asnumpy(), theirs.asnumpy(), rtol=1e-5)


def test_a_checkpoint_with_mindnlps_names_of_types_loads(tmp_path):
    from mindspore.train.serialization import _exec_save, _get_merged_param_data

    _exec_save(tmp_path / "a.ckpt", {"w": [[1, 2], "mindspore.float16", np.array([1, 2], "float16")]})
    loaded = ms.load_checkpoint(tmp_path / "a.ckpt")["w"]
    assert (loaded.dtype, loaded.tolist()) == (ms.float16, [[1, 2]])
    assert (
        _get_merged_param_data(nn.Identity(), "w", loaded, True)
        is _get_merged_param_data(nn.Identity(), {}, "w", loaded, True)
        is loaded
    )


def test_speed_adamw_takes_adamws_first_step():
    from mindspore.experimental.optim.adamw import SpeedAdamW

    weight = ms.Parameter([1.0, 1.0], "w")
    SpeedAdamW([weight], lr=0.1, weight_decay=0.5)((ms.Tensor([3.0, -2.0]),))
    assert weight.tolist() == pytest.approx([0.85, 1.05])


@pytest.mark.parametrize("order", [1.0, 2.0])
def test_the_norm_with_which_mindnlp_clips_a_kernels_gradient(order):
    x = floats(2, 1, 3, 3)
    assert ops.norm(x, order).item() == pytest.approx(np.linalg.norm(x.asnumpy().ravel(), order))


def test_forwards_under_private_names():
    from mindspore.common._stub_tensor import StubTensor
    from mindspore.common.np_dtype import bfloat16
    from mindspore.ops.function.random_func import _get_seed, _set_prim_op_user_data

    x = ms.Tensor([0.0, 20.0])
    assert ops.operations._inner_ops.SiLU()(x).tolist() == pytest.approx([0, 20])
    assert ops.move_to(x, "CPU").tolist() == ops.MoveTo()(x).tolist() == [0, 20]
    assert not isinstance(x + 1, StubTensor) and x.bfloat16().asnumpy().dtype == bfloat16
    assert x._data_ptr() == ms.to_torch(x).data_ptr()
    dropout = _set_prim_op_user_data(ops.Dropout(0.5, *_get_seed(7, "dropout")), "random_cache", False)
    assert dropout.seed0 and dropout.attrs["random_cache"] is False
    with pytest.raises(TypeError, match="qint4x2"):
        x.astype(ms.qint4x2)


LEFT_OUT = """
    common.api.flops_collection utils.stress_detect
    ops._grad_experimental.grad_comm_ops.get_squared_device_local_norm_param
    ops.auto_generate.DynamicQuantExt ops.auto_generate.FlashAttentionScoreGrad ops.auto_generate.KVCacheScatterUpdate
    ops.auto_generate.MoeDistributeCombine ops.auto_generate.MoeDistributeDispatch ops.auto_generate.QuantBatchMatmul
    ops.auto_generate.QuantV2 ops.auto_generate.WeightQuantBatchMatmul ops.auto_generate.inner_comm_irecv_op
    ops.auto_generate.inner_comm_isend_op ops.operations._infer_ops.QuantV2 ops.operations._inner_ops.Dequant
    ops.operations._inner_ops.TopKRouter
"""


@pytest.mark.parametrize("path", LEFT_OUT.split())
def test_what_only_ascend_runs_refuses_by_name(path):
    module, _, name = path.rpartition(".")
    value = getattr(importlib.import_module(f"mindspore.{module}"), name)
    assert left_out.reason(value)
    with pytest.raises(NotImplementedError, match=name):
        (value() if isinstance(value, type) else value)(floats(1))
