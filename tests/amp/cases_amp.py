import mindspore as ms
import numpy as np
from mindspore import Tensor, amp, nn, ops

from tests.oracle import BOTH_MODES, floats, given, raised, scenario

OVERFLOWS = [False, False, True, False, False, False, True, True, True, True, False]


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.first = nn.Dense(3, 4, floats(4, 3), floats(4))
        self.middle = nn.SequentialCell([nn.BatchNorm1d(4), nn.Tanh()])
        self.product = ops.MatMul()
        self.last = ms.Parameter(floats(4, 2), name="last")

    def construct(self, x):
        x = self.first(x)
        x = self.middle(x)
        x = self.product(x, self.last)
        return x


def weights(net):
    return [p.value() * 1 for p in net.trainable_params()]


def is_half(x):
    """Whether a float32 result came from float16."""
    return bool((x.astype(ms.float16).astype(ms.float32) == x).all())


@scenario(modes=BOTH_MODES)
def levels():
    results = []
    for level in ("O0", "O1", "O2", "O3"):
        net = amp.auto_mixed_precision(Net(), level)
        y = net(floats(5, 3))
        results.append((str(y.dtype), is_half(y), y.astype(ms.float16), [p.name for p in net.get_parameters()]))
    return results


@scenario
def own_lists():
    kept = amp.custom_mixed_precision(Net(), black_list=[nn.Dense, nn.BatchNorm1d])
    faults = [
        raised(amp.custom_mixed_precision, Net()),
        raised(amp.custom_mixed_precision, Net(), white_list=[], black_list=[]),
        raised(amp.custom_mixed_precision, Net(), white_list=[int]),
        raised(amp.auto_mixed_precision, Net(), "O4"),
        raised(amp.auto_mixed_precision, 1, "O2"),
    ]
    lists = [kind.__name__ for kind in amp.get_black_list()], len(amp.get_white_list())
    return [path for path, _ in kept.parameters_and_names()], kept(floats(5, 3)).astype(ms.float16), faults, lists


@scenario(modes=BOTH_MODES)
def build_train_network():
    results = []
    for level in ("O0", "O2", "O3"):
        net = Net()
        optimizer = nn.Momentum(net.trainable_params(), 0.05, 0.9, loss_scale=16.0)
        manager = amp.FixedLossScaleManager(16.0, drop_overflow_update=False)
        step = amp.build_train_network(net, optimizer, nn.MSELoss(), level, loss_scale_manager=manager)
        losses = [step(floats(5, 3), floats(5, 2)) for _ in range(2)]
        results.append((net.training, str(losses[0].dtype), [x.astype(ms.float16) for x in losses + weights(net)]))
    return results


@scenario
def scalers():
    scaler, scales = amp.DynamicLossScaler(8, 2, 2), []
    for overflowed in OVERFLOWS:
        scaler.adjust(Tensor(not overflowed))
        scales.append(float(scaler.scale_value.asnumpy()))
    static, pair = amp.StaticLossScaler(4), (given([1, 2]), given([3], "float16"))
    finite = [amp.all_finite(pair), amp.all_finite((given([1]), given([np.inf]))), amp.all_finite((given([np.nan]),))]
    return scales, static.scale(pair), static.unscale(pair[0]), finite, raised(amp.StaticLossScaler, 0.5)


@scenario
def managers():
    manager, scales = amp.DynamicLossScaleManager(8, 2, 2), []
    for overflowed in OVERFLOWS:
        manager.update_loss_scale(overflowed)
        scales.append(float(manager.get_loss_scale()))
    cells = [type(m.get_update_cell()).__name__ for m in (manager, amp.FixedLossScaleManager(2, False))]
    return scales, cells, raised(amp.FixedLossScaleManager, 0), raised(amp.DynamicLossScaleManager, scale_window=0)


@scenario(modes=BOTH_MODES)
def update_cell():
    cell, scale, scales = nn.DynamicLossScaleUpdateCell(8, 2, 2), ms.Parameter(given(8), name="scale"), []
    for overflowed in OVERFLOWS:
        scales.append((cell(scale, Tensor(overflowed)), float(scale.asnumpy())))
    fixed = nn.FixedLossScaleUpdateCell(4.0)
    return scales, [p.name for p in cell.get_parameters()], fixed(scale, Tensor(True)), fixed.get_loss_scale()


class OnAnyDevice(nn.TrainOneStepWithLossScaleCell):
    """MindSpore's own check runs only on an accelerator."""

    def start_overflow_check(self, pre_cond, compute_input):
        return False, compute_input

    def get_overflow_status(self, status, compute_output):
        return ops.logical_not(ops.isfinite(compute_output[0]).all())


@scenario(modes=BOTH_MODES)
def scaled_steps():
    net = nn.Dense(3, 2, floats(2, 3), floats(2))
    optimizer = nn.SGD(net.trainable_params(), 0.1)
    step = OnAnyDevice(nn.WithLossCell(net, nn.MSELoss()), optimizer, nn.DynamicLossScaleUpdateCell(8, 2, 2))
    results = []
    for overflowed in OVERFLOWS[:6]:
        loss, skipped, scale = step(floats(5, 3), floats(5, 2) * (np.inf if overflowed else 1))
        results.append((loss, skipped, scale * 1, weights(net)))
    return results, [p.name for p in step.get_parameters()]


@scenario(releases=("2.10",))
def gradient_accumulation():
    net = nn.Dense(3, 2, floats(2, 3), floats(2))
    accumulate = ms.boost.GradientAccumulation(2, nn.SGD(net.trainable_params(), 0.1))
    return [(accumulate(given(1), (floats(2, 3, seed=i), floats(2, seed=i))), weights(net)) for i in range(2)]
