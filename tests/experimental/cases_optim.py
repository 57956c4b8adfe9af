import importlib
import warnings

import mindspore as ms
from mindspore import Parameter, nn, ops

from tests.oracle import floats, given, raised, scenario

latest = scenario(releases=("2.10",))


def load(name=""):
    """2.0, which also reads this file, lacks these modules."""
    return importlib.import_module(f"mindspore.experimental.optim{name}")


def weights():
    return [Parameter(floats(2, 2), "fc.weight"), Parameter(floats(2), "norm.gamma")]


def two_groups(**first):
    a, b = weights()
    return [{"params": [a], "lr": 0.05, **first}, {"params": b}]


def state_after(optimizer, steps=10):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = [
            optimizer(tuple(floats(*p.shape, seed=step + 2) for p in optimizer.parameters)) for step in range(steps)
        ]
    return results, [(p.name, p) for p in optimizer.get_parameters()]


@latest
def sgd():
    optim = load()
    return [
        state_after(optim.SGD(weights(), 0.1)),
        state_after(optim.SGD(weights(), 0.1, 0.9, 0.3, 0.2, maximize=True)),
        state_after(optim.SGD(two_groups(momentum=0.5, weight_decay=0.1), given(0.1), 0.9, nesterov=True)),
    ]


@latest
def adam():
    optim = load()
    return [
        state_after(make(*arguments, maximize=maximize))
        for make in (optim.Adam, optim.AdamW)
        for maximize, *arguments in [
            (False, weights()),
            (True, two_groups(betas=(0.5, 0.6)), 0.1, (0.8, 0.9), 0.1, 0.2),
            (False, weights(), 0.1, (0.8, 0.5), 1e-3, 0.0, True),
        ]
    ]


@latest
def relatives_of_adam():
    optim = load()
    return [
        *(state_after(make(weights())) for make in (optim.Adamax, optim.NAdam, optim.RAdam)),
        state_after(optim.Adamax(two_groups(eps=0.3), 0.1, (0.8, 0.9), 0.1, 0.2, maximize=True)),
        state_after(optim.NAdam(two_groups(eps=0.3), 0.1, (0.8, 0.9), 0.1, 0.2, 0.5)),
        state_after(optim.RAdam(two_groups(eps=0.3), 0.1, (0.8, 0.9), 0.1, 0.2)),
    ]


@latest
def scaled_by_past_gradients():
    optim = load()
    return [
        *(state_after(make(weights())) for make in (optim.Adagrad, optim.Adadelta, optim.RMSprop)),
        state_after(optim.Adagrad(two_groups(), 0.1, 0.3, 0.2, 0.5, 0.1, maximize=True)),
        state_after(optim.Adadelta(two_groups(), 0.5, 0.7, 0.1, 0.2, maximize=True)),
        state_after(optim.RMSprop(two_groups(momentum=0.0), 0.1, 0.7, 0.1, 0.2, 0.5, True, True)),
    ]


@latest
def asgd_and_rprop():
    optim = load()
    return [
        *(state_after(make(weights())) for make in (optim.ASGD, optim.Rprop)),
        state_after(optim.ASGD(two_groups(), 0.1, 0.3, 0.5, 3.0, 0.2, True)),
        state_after(optim.Rprop(two_groups(), 0.1, (0.3, 1.5), (0.02, 0.25), maximize=True)),
    ]


@latest
def mint_state():
    optim = importlib.import_module("mindspore.mint.optim")
    return [
        state_after(optim.Adam(weights(), amsgrad=True), 0),
        state_after(optim.AdamW(weights(), amsgrad=True), 0),
        state_after(optim.SGD(weights(), 0.1), 0),
    ]


@latest
def groups():
    optimizer = load().AdamW(two_groups(weight_decay=1), 0.25)
    shown = repr(optimizer)
    optimizer.param_groups[0]["lr"] = 0.5
    ops.assign(optimizer.param_groups[1]["lr"], given(0.125))
    optimizer.param_groups[1]["betas"] = (0.5, 0.5)
    return shown, optimizer.group_start_id, [rate.name for rate in optimizer.lrs], state_after(optimizer, 2)


@latest
def a_users_own():
    class Signs(load(".optimizer").Optimizer):
        def __init__(self, params):
            super().__init__(params, {"lr": 0.1, "weight_decay": 0.5})

        def construct(self, gradients):
            for number, group in enumerate(self.param_groups):
                part = slice(*self.group_start_id[number : number + 2])
                decayed = self._decay_weight(group["weight_decay"], self.parameters[part], gradients[part])
                for parameter, gradient in zip(group["params"], decayed):
                    ops.assign_sub(parameter, self.lrs[number] * ops.sign(gradient))

    return state_after(Signs(two_groups()))


@latest
def in_a_training_cell():
    net = nn.Dense(2, 1, "ones", "zeros")
    step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), load().Adam(net.trainable_params(), 0.1))
    return [step(floats(3, 2), floats(3, 1)) for _ in range(3)]


def rates(make, epochs=(None,) * 12):
    """Each group's rate at the start, and after each step."""
    scheduler = make(load(".lr_scheduler"), load().SGD(two_groups(), 0.8))
    seen = [[float(rate) for rate in scheduler.get_last_lr()]]
    for epoch in epochs:
        scheduler.step(*(() if epoch is None else (epoch,)))
        seen.append([float(group["lr"]) for group in scheduler.optimizer.param_groups])
    return seen, scheduler.last_epoch, scheduler.get_last_lr()


WITH_CLOSED_FORMS = [
    lambda s, o: s.StepLR(o, 3, 0.5),
    lambda s, o: s.LinearLR(o),
    lambda s, o: s.LinearLR(o, 1.0, 0.0, 4),
    lambda s, o: s.ExponentialLR(o, 0.8),
    lambda s, o: s.PolynomialLR(o, 6, 2.0),
    lambda s, o: s.ConstantLR(o, 0.25, 3),
    lambda s, o: s.CosineAnnealingLR(o, 4, 0.01),
    lambda s, o: s.CosineAnnealingWarmRestarts(o, 3, eta_min=0.01),
    lambda s, o: s.LambdaLR(o, [lambda epoch: 0.9**epoch, lambda epoch: epoch // 3]),
    lambda s, o: s.CyclicLR(o, [0.1, 0.2], 0.9, 2, 3),
]


@latest
def schedulers():
    def both(s, o):
        first, second = s.ExponentialLR(o, 0.9), s.StepLR(o, 2, 0.5)
        first.step()
        return second

    others = [
        lambda s, o: s.MultiStepLR(o, [2, 5, 5], 0.5),
        lambda s, o: s.MultiplicativeLR(o, lambda epoch: 1 - 1 / (epoch + 1)),
        lambda s, o: s.CosineAnnealingWarmRestarts(o, 2, 2),
        lambda s, o: s.CyclicLR(o, 0.1, 0.9, 2, mode="triangular2"),
        lambda s, o: s.CyclicLR(o, 0.1, 0.9, 2, mode="exp_range", gamma=0.9),
        lambda s, o: s.CyclicLR(o, 0.1, 0.9, 2, scale_fn=lambda x: 1 / (x + 1), scale_mode="iterations"),
        lambda s, o: s.SequentialLR(o, [s.LinearLR(o, 0.1, 1.0, 3), s.ConstantLR(o), s.ExponentialLR(o, 0.5)], [3, 9]),
        both,
    ]
    return [rates(make) for make in WITH_CLOSED_FORMS + others]


@latest
def jumping_to_an_epoch():
    return [rates(make, (7, None, 2, None)) for make in WITH_CLOSED_FORMS]


@latest
def resuming():
    def resumed(s, o):
        for group in o.param_groups:
            group["initial_lr"] = 0.5
        return s.LambdaLR(o, lambda epoch: 1 / epoch, last_epoch=3)

    return rates(resumed, [None] * 3)


@latest
def plateaus():
    losses = [given(loss) for loss in (5, 4, 4, 3.9, 4, 4, 4, 4, 2, 6, 7, 7, 7, 7, 7)]
    return [
        rates(lambda s, o: s.ReduceLROnPlateau(o, "min", 0.5, 1, 0.05, cooldown=2), losses),
        rates(lambda s, o: s.ReduceLROnPlateau(o, "max", 0.5, 0, 1.5, "abs", min_lr=[0.04, 0.0], eps=0.03), losses),
    ]


@latest
def a_users_scheduler():
    def make(s, o):
        class Harmonic(s.LRScheduler):
            def get_lr(self):
                return [rate / (self.last_epoch + 1) for rate in self.base_lrs]

        return Harmonic(o)

    return rates(make, [None] * 3)


@latest
def bad_input():
    optim, s, ws = load(), load(".lr_scheduler"), weights()
    o, mint = optim.SGD(weights(), 0.1), ms.mint.optim
    return [
        raised(optim.SGD, [], 0.1),
        raised(optim.SGD, [given([1])], 0.1),
        raised(optim.SGD, ws, -0.1),
        raised(optim.SGD, ws, "fast"),
        raised(optim.SGD, ws, given([0.1])),
        raised(optim.SGD, ws, 0.1, nesterov=True),
        raised(optim.SGD, [{"params": ws}, {"params": ws[:1]}], 0.1),
        raised(optim.SGD, [{"params": set(ws)}], 0.1),
        raised(optim.SGD, [{"lr": 0.1}], 0.1),
        raised(optim.Adam, ws, betas=(0.9, 1.0)),
        raised(optim.AdamW, ws, eps=-1.0),
        raised(optim.NAdam, ws, lr=0.0),
        raised(optim.RAdam, ws, weight_decay=-1.0),
        raised(optim.Adadelta, ws, rho=2.0),
        raised(optim.ASGD, ws, t0=5),
        raised(optim.Rprop, ws, etas=(0.5, 1.0)),
        raised(mint.AdamW, ws, lr=1),
        raised(mint.Adam, ws, amsgrad=1),
        raised(mint.SGD, ws, 0.1, momentum=-1),
        raised(s.StepLR, nn.SGD(ws), 2),
        raised(s.StepLR, o, 2.0),
        raised(s.StepLR, o, 2, last_epoch=3),
        raised(s.StepLR, o, 2, last_epoch=-2),
        raised(s.LinearLR, o, 0.0),
        raised(s.PolynomialLR, o, power=1),
        raised(s.MultiStepLR, o, (1, 2)),
        raised(s.LambdaLR, o, [abs, abs]),
        raised(s.CyclicLR, o, 0.1, 0.2, mode="square"),
        raised(s.CosineAnnealingWarmRestarts, o, 2.5),
        raised(s.ReduceLROnPlateau, o, factor=1.0),
        raised(s.ReduceLROnPlateau, o, mode="low"),
        raised(s.SequentialLR, o, [s.StepLR(o, 2)], [3]),
        raised(s.LRScheduler, o),
    ]
