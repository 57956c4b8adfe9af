"""The private names that MindArmour, MindOCR, MindSPONGE, SciAI and MindSpore RL use."""

import os

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn, ops

from tests.oracle.cases import raised, scenario

OLD = ("2.0",)


@scenario(releases=OLD, modes=("graph",))
def tensor_array():
    from mindspore.ops.operations import _tensor_array as ta

    class Collect(nn.Cell):
        def __init__(self):
            super().__init__()
            self.handle = ta.TensorArray(ms.float32, (2,), False, 4)()
            self.write, self.read = ta.TensorArrayWrite(), ta.TensorArrayRead(ms.float32, (2,))
            self.stack, self.size = ta.TensorArrayStack(ms.float32, (2,), False, 4), ta.TensorArraySize()
            self.clear = ta.TensorArrayClear()

        def construct(self, x, index):
            self.write(self.handle, index, x)
            self.write(self.handle, index + 1, x * 2)
            results = self.read(self.handle, index), self.stack(self.handle), self.size(self.handle)
            self.clear(self.handle)
            return results, self.size(self.handle)

    return Collect()(Tensor([1.0, 2.0]), Tensor(0))


@scenario(releases=OLD)
def priority_replay_buffer():
    """With one row of far higher priority, the draws do not depend on the stream."""
    from mindspore.ops.operations import _rl_inner_ops as rl

    layout = ((2,), (1,)), (ms.float32, ms.int32)
    handle = rl.PriorityReplayBufferCreate(4, 0.5, *layout, 1, 2)().asnumpy().item()
    push, sample = rl.PriorityReplayBufferPush(handle), rl.PriorityReplayBufferSample(handle, 4, *layout)
    for step in range(4):
        push((Tensor([step, -step], ms.float32), Tensor([step], ms.int32))).asnumpy()
    even = [part.asnumpy() for part in sample(1.0)]
    rl.PriorityReplayBufferUpdate(handle)(Tensor([2, 0]), Tensor([1e12, 0.25], ms.float32)).asnumpy()
    return even, sample(0.2)


@scenario(releases=OLD, modes=("graph",))
def batch_assign():
    from mindspore.ops.operations._rl_inner_ops import BatchAssign

    class Copy(nn.Cell):
        def __init__(self):
            super().__init__()
            self.targets = ms.ParameterTuple([Parameter(ops.zeros(n, ms.float32), f"t{n}") for n in (1, 2)])
            self.sources = ms.ParameterTuple([Parameter(ops.ones(n, ms.float32) * n, f"s{n}") for n in (1, 2)])
            self.assign = BatchAssign()

        def construct(self):
            self.assign(self.targets, self.sources)
            return True

    (net := Copy())()
    return list(net.targets)


@scenario
def pyfunc_gets_the_declared_shapes():
    seen = []

    def note(*arrays):
        seen.extend((type(array).__name__, np.shape(array)) for array in arrays)
        return np.zeros(1, np.float32)

    call = ops.PyFunc(note, (ms.int32, ms.float32, ms.float32), ((), (), (2, 1)), (ms.float32,), ((1,),))
    return call(Tensor([1], ms.int32), Tensor(2.0), Tensor([1.0, 2.0]))[0].asnumpy(), seen


@scenario(releases=OLD, modes=("graph",))
def captured_summaries():
    from mindspore.train.summary.summary_record import _get_summary_tensor_data

    class Watched(nn.Cell):
        def construct(self, x):
            ops.TensorSummary()("hidden", x * 2)
            ops.ScalarSummary()("total", x.sum())
            return x + 1

    _get_summary_tensor_data()
    Watched()(Tensor([1.0, 2.0])).asnumpy()
    return {
        name: value.asnumpy() for name, value in sorted(_get_summary_tensor_data().items())
    }, _get_summary_tensor_data()


@scenario(releases=OLD)
def steps_of_mixed_precision():
    from mindspore.train.amp import _add_loss_network, _config_level, _do_keep_batchnorm_fp32

    net = nn.SequentialCell(nn.Dense(2, 2, "ones", "zeros"), nn.BatchNorm1d(2)).to_float(ms.float16)
    _do_keep_batchnorm_fp32(net)
    x = Tensor([[1.0, 2.0], [0.5, 0.25]])
    loss = _add_loss_network(net, nn.MSELoss(), ms.float16)(x, x)
    levels = {
        level: [type(value).__name__ if "scale" in key else str(value) for key, value in config.items()]
        for level, config in _config_level.items()
    }
    return net(x), str(loss.dtype), levels


@scenario(releases=OLD)
def small_helpers():
    from mindspore.dataset.vision.py_transforms_util import hwc_to_chw, is_numpy
    from mindspore.nn.layer.activation import _activation
    from mindspore.parallel._ps_context import _is_role_pserver, _is_role_sched
    from mindspore.parallel._utils import _device_number_check
    from mindspore.train._utils import _make_directory
    from mindspore.train.model import _transfer_tensor_to_tuple

    image = np.arange(12).reshape(2, 3, 2)
    return [
        (hwc_to_chw(image), hwc_to_chw(image[0]), raised(hwc_to_chw, [1]), is_numpy(image), is_numpy([1])),
        (_activation["relu"] is nn.ReLU, _is_role_pserver(), _is_role_sched()),
        [raised(_device_number_check, *args) for args in (("stand_alone", 2), ("data_parallel", 2))],
        (os.path.relpath(_make_directory("a/b")), os.path.isdir("a/b"), raised(_make_directory, 1)),
        (_transfer_tensor_to_tuple(Tensor(1)), _transfer_tensor_to_tuple([1])),
    ]


@scenario(releases=("2.10",))
def level_of_mixed_precision():
    return [ms.amp.auto_mixed_precision(nn.Dense(1, 1), level)._amp_level for level in ("O0", "O1", "O3")]


@scenario
def a_subclass_builds_the_networks_of_a_model():
    class Doubling(ms.Model):
        def _build_train_network(self):
            self.seen = self._amp_level, self._keep_bn_fp32, self._loss_scale_manager_set, self._parallel_mode
            return nn.TrainOneStepCell(nn.WithLossCell(self._network, self._loss_fn), self._optimizer, sens=2.0)

        def _build_predict_network(self):
            self._predict_network = nn.SequentialCell(self._network, nn.Tanh())

    net, x = nn.Dense(1, 1, "ones", "zeros"), np.ones((2, 1), np.float32)
    model = Doubling(net, nn.MSELoss(), nn.SGD(net.trainable_params(), 0.1))
    model.train(1, ms.dataset.NumpySlicesDataset((x, 0 * x)).batch(2), dataset_sink_mode=False)
    return model.seen, net.weight.asnumpy(), model.predict(Tensor(x))
