import mindspore as ms
import numpy as np
from mindspore import Parameter, nn, ops

from tests.oracle import BOTH_MODES, floats, given, raised, scenario


def weights():
    return [
        Parameter(floats(2, 2), "fc.weight"),
        Parameter(floats(2), "fc.bias"),
        Parameter(floats(2, seed=1), "norm.gamma"),
    ]


def state_after(make, steps=3, scale=1.0):
    """Every Parameter of the optimizer, by name and in order, as a checkpoint would hold them."""
    optimizer = make(weights())
    for step in range(steps):
        optimizer(tuple(floats(*p.shape, seed=step + 2) * scale for p in optimizer.parameters))
    return [(p.name, p) for p in optimizer.get_parameters()]


def grouped(ws, **first):
    return [{"params": ws[2:], **first}, {"params": ws[:2]}]


def two_rates(ws, **first):
    return [{"params": ws[2:], "lr": 0.01, **first}, {"params": ws[:2], "lr": 0.2}]


@scenario
def sgd():
    return [
        state_after(nn.SGD),
        state_after(lambda ws: nn.SGD(ws, 0.1, weight_decay=0.1)),
        state_after(lambda ws: nn.SGD(ws, 0.1, 0.9, 0.3)),
        state_after(lambda ws: nn.SGD(ws, 0.1, 0.9, weight_decay=0.2, nesterov=True, loss_scale=8.0), scale=8),
        state_after(lambda ws: nn.SGD(two_rates(ws, weight_decay=0.3), 0.1, 0.5)),
    ]


@scenario
def momentum():
    return [
        state_after(lambda ws: nn.Momentum(ws, 0.1, 0.9)),
        state_after(lambda ws: nn.Momentum(ws, 0.1, 0.9, 0.2, 8.0), scale=8),
        state_after(lambda ws: nn.Momentum(two_rates(ws), 0.1, 0.9, weight_decay=0.2)),
        state_after(lambda ws: nn.Momentum([*grouped(ws, weight_decay=0.0), {"order_params": ws}], 0.1, 0.9, 0.2)),
    ]


@scenario
def adam():
    return [
        state_after(nn.Adam),
        state_after(lambda ws: nn.Adam(ws, 0.1), scale=1e-7),
        state_after(lambda ws: nn.Adam(ws, 0.1, 0.8, 0.9, 1e-3, weight_decay=0.2, loss_scale=8.0), scale=8),
        state_after(lambda ws: nn.Adam(ws, 0.1, use_nesterov=True)),
        state_after(lambda ws: nn.Adam(ws, 0.1, beta2=0.5, use_amsgrad=True)),
        state_after(lambda ws: nn.Adam(ws, 0.1, use_lazy=True)),
        state_after(lambda ws: nn.Adam(ws, 0.1, use_offload=True)),
    ]


@scenario
def adam_weight_decay():
    return [
        state_after(lambda ws: nn.AdamWeightDecay(ws, 0.1)),
        state_after(lambda ws: nn.AdamWeightDecay(ws, 0.1, 0.8, 0.9, 1e-3, 0.2)),
        state_after(lambda ws: nn.AdamWeightDecay(two_rates(ws), 0.1, weight_decay=0.2)),
    ]


class Halving(nn.learning_rate_schedule.LearningRateSchedule):
    def construct(self, global_step):
        return 0.2 * ops.pow(0.5, global_step.astype(ms.float32))


@scenario
def schedules():
    rates = [0.1, 0.2, 0.05]
    return [
        state_after(lambda ws: nn.SGD(ws, rates)),
        state_after(lambda ws: nn.SGD(ws, ms.Tensor(np.array(rates)))),
        state_after(lambda ws: nn.SGD(ws, ms.Tensor(0.3))),
        state_after(lambda ws: nn.Momentum(ws, Halving(), 0.9)),
        state_after(lambda ws: nn.Momentum(ws, 0.1, 0.9, weight_decay=Halving())),
        state_after(lambda ws: nn.Momentum(grouped(ws, lr=rates), 0.1, 0.9)),
        state_after(lambda ws: nn.AdamWeightDecay(grouped(ws, lr=Halving(), weight_decay=Halving()), rates)),
    ]


@scenario
def past_the_end_of_a_list():
    def weight_after(steps):
        return dict(state_after(lambda ws: nn.SGD(ws, [0.1, 0.2]), steps))["fc.bias"]

    return raised(weight_after, 4) or (weight_after(2), weight_after(4))


@scenario
def changing_the_rate():
    p = Parameter(given([1]), "p")
    optimizer = nn.SGD([p], 0.1)
    ops.assign(optimizer.learning_rate, given(0.5))
    optimizer((given([1]),))
    return p, optimizer.get_lr(), optimizer.get_lr_parameter(p).name


class SignDescent(nn.Optimizer):
    def __init__(self, params):
        super().__init__(0.1, params, weight_decay=0.5, loss_scale=2.0)

    def construct(self, gradients):
        gradients = self.scale_grad(self.gradients_centralization(self.decay_weight(gradients)))
        lr = self.get_lr()
        for i in range(len(gradients)):
            ops.assign_sub(self.parameters[i], lr * (ops.sign(gradients[i]) + gradients[i]))
        return lr


@scenario(modes=BOTH_MODES)
def a_users_own():
    return state_after(SignDescent)


@scenario
def bad_input():
    ws = weights()
    return [
        raised(nn.SGD, []),
        raised(nn.SGD, None),
        raised(nn.SGD, [given([1])]),
        raised(nn.SGD, ws, -0.1),
        raised(nn.SGD, ws, None),
        raised(nn.SGD, ws, floats(2, 2)),
        raised(nn.SGD, ws, nesterov=True),
        raised(nn.SGD, ws, weight_decay=-1.0),
        raised(nn.SGD, ws, weight_decay=Halving()),
        raised(nn.SGD, ws, loss_scale=0.0),
        raised(nn.SGD, [{"params": ws, "rate": 1.0}]),
        raised(nn.SGD, [{"params": ws}, {"params": ws[:1]}]),
        raised(nn.SGD, [{"params": ws}, {"order_params": ws[:1]}]),
        raised(nn.SGD, grouped(ws, lr=[0.1, 0.2]), [0.1, 0.2, 0.3]),
        raised(nn.Momentum, ws, 0.1, 1),
        raised(nn.Momentum, ws, 0.1, -0.5),
        raised(nn.Adam, ws, beta1=1.0),
        raised(nn.Adam, ws, eps=0.0),
        raised(nn.Adam, ws, use_amsgrad=True, use_lazy=True),
        raised(nn.AdamWeightDecay, ws, beta2=1),
    ]
