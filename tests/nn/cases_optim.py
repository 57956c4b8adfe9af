import mindspore as ms
import numpy as np
from mindspore import Parameter, nn, ops
from mindspore.common.sparse_tensor import RowTensorInner
from mindspore.nn.optim.optimizer import opt_init_args_register

from tests.oracle import BOTH_MODES, floats, given, raised, scenario


def weights():
    return [
        Parameter(floats(2, 2), "fc.weight"),
        Parameter(floats(2), "fc.bias"),
        Parameter(floats(2, seed=1), "norm.gamma"),
    ]


def state_after(make, steps=10, scale=1.0):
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


@scenario
def lazy_and_offloaded_adam():
    return [
        state_after(lambda ws: nn.LazyAdam(ws, 0.1, 0.8, 0.9, 1e-3, False, True, 0.2, 8.0), scale=8),
        state_after(lambda ws: nn.AdamOffload(two_rates(ws, weight_decay=0.3), 0.1, 0.8, 0.9, 1e-3)),
    ]


@scenario
def adamax():
    return [
        state_after(nn.AdaMax),
        state_after(lambda ws: nn.AdaMax(two_rates(ws), 0.1, 0.8, 0.9, 1e-2, 0.2, 8.0), scale=8),
    ]


@scenario
def rms_prop():
    return [
        state_after(nn.RMSProp),
        state_after(lambda ws: nn.RMSProp(ws, Halving(), 0.8, 0.5, 0.1, loss_scale=8.0, weight_decay=0.2), scale=8),
        state_after(lambda ws: nn.RMSProp(two_rates(ws, weight_decay=0.3), 0.1, 0.8, 0.5, 0.1, centered=True)),
    ]


@scenario
def adagrad():
    return [
        state_after(nn.Adagrad),
        state_after(lambda ws: nn.Adagrad(ws, 0.0, 0.1), scale=1e-4),
        state_after(lambda ws: nn.Adagrad(two_rates(ws), 0.5, 0.1, loss_scale=8.0, weight_decay=0.2), scale=8),
    ]


@scenario
def adadelta():
    return [
        state_after(nn.Adadelta),
        state_after(lambda ws: nn.Adadelta(two_rates(ws), 0.5, 0.7, 1e-2, 8.0, 0.2), scale=8),
    ]


@scenario
def proximal_adagrad():
    return [
        state_after(nn.ProximalAdagrad),
        state_after(lambda ws: nn.ProximalAdagrad(two_rates(ws), 0.5, 0.1, 0.3, 0.2, False, 8.0, 0.2), scale=8),
    ]


@scenario
def ftrl():
    """`l1` is tested by the maths and with sparse gradients, since the dense CPU kernel gets its sign wrong."""
    return [
        state_after(lambda ws: nn.FTRL(ws, learning_rate=0.1)),
        state_after(lambda ws: nn.FTRL(ws, 0.5, 0.2, -0.3, 0.0, 0.2, False, 8.0, 0.2), scale=8),
        state_after(lambda ws: nn.FTRL(grouped(ws, weight_decay=0.3), learning_rate=0.1)),
    ]


@scenario
def asgd():
    return [
        state_after(nn.ASGD),
        state_after(lambda ws: nn.ASGD(two_rates(ws), 0.1, 0.3, 0.5, 3.0, 0.2)),
        state_after(lambda ws: nn.ASGD(ws, Halving(), 0.3, 0.5, 3.0)),
    ]


@scenario
def rprop():
    return [
        state_after(nn.Rprop),
        state_after(lambda ws: nn.Rprop(two_rates(ws), 0.1, (0.3, 1.5), (0.02, 0.25), 0.2)),
        state_after(lambda ws: nn.Rprop(ws, Halving())),
    ]


@scenario
def adafactor():
    return [
        state_after(nn.AdaFactor),
        state_after(lambda ws: nn.AdaFactor(ws, None, (1e-2, 2.0), 0.5, 0.6, 0.5, 0.2, loss_scale=8.0), scale=8),
        state_after(lambda ws: nn.AdaFactor(ws, beta1=None, warmup_init=True)),
        state_after(lambda ws: nn.AdaFactor(ws, 0.1, relative_step=False, scale_parameter=False)),
        state_after(lambda ws: nn.AdaFactor(ws, Halving(), relative_step=False)),
        state_after(lambda ws: nn.AdaFactor([Parameter(floats(2, 3, 2), "kernel")], 0.1, relative_step=False)),
    ]


@scenario
def state_of_those_without_a_cpu_kernel():
    return [
        state_after(lambda ws: nn.Lamb(ws, 0.1), steps=0),
        state_after(lambda ws: nn.LARS(nn.Momentum(ws, 0.1, 0.9)), steps=0),
        state_after(lambda ws: nn.LARS(nn.Momentum(two_rates(ws), 0.1, 0.9), use_clip=True), steps=0),
        state_after(lambda ws: nn.AdaFactor(ws, compression=True), steps=0),
    ]


@scenario
def what_lars_leaves_to_its_optimizer():
    def unfiltered(optimizer):
        return nn.LARS(optimizer, lars_filter=lambda p: False)

    return [
        state_after(lambda ws: unfiltered(nn.Momentum(ws, 0.1, 0.9, 0.2, 8.0)), scale=8),
        state_after(lambda ws: unfiltered(nn.Momentum(ws, Halving(), 0.9))),
        state_after(lambda ws: unfiltered(nn.SGD(ws, 0.1, weight_decay=0.2))),
    ]


class RowStep(nn.Cell):
    def __init__(self, optimizer):
        super().__init__()
        self.optimizer = optimizer

    def construct(self, rows, values):
        return self.optimizer((RowTensorInner(rows, values, (4, 2)),))


@scenario(modes=("graph",))
def sparse_gradients():
    def after(make, target, steps):
        optimizer = make([Parameter(floats(4, 2), "table")])
        if target:
            optimizer.target = target
        step = RowStep(optimizer)
        for seed, rows in enumerate(steps):
            step(given(rows, "int32"), floats(2, 2, seed=seed))
        return [(p.name, p) for p in optimizer.get_parameters()]

    distinct, repeated = [[0, 2], [1, 0], [2, 1]], [[0, 2], [1, 1], [2, 2]]
    makers = [
        lambda ws: nn.Adam(ws, 0.1, weight_decay=0.2, loss_scale=2.0),
        lambda ws: nn.LazyAdam(ws, 0.1, use_nesterov=True, weight_decay=0.2),
        lambda ws: nn.Adam(ws, 0.1, use_lazy=True),
        lambda ws: nn.FTRL(ws, learning_rate=0.1, l1=0.1, l2=0.2, weight_decay=0.2),
    ]
    return [
        *(after(make, None, distinct) for make in makers),
        *(after(make, "CPU", repeated) for make in makers),
        after(lambda ws: nn.ProximalAdagrad(ws, learning_rate=0.1, l1=0.1, l2=0.2), "CPU", repeated),
    ]


class Halving(nn.learning_rate_schedule.LearningRateSchedule):
    def construct(self, global_step):
        return 0.2 * ops.pow(0.5, global_step.astype(ms.float32))


@scenario
def schedules():
    rates = [0.1, 0.2, 0.05, 0.3, 0.15] * 2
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


descend = ops.MultitypeFuncGraph("descend")


@descend.register("Tensor", "Tensor", "Tensor", "Tensor", "Bool")
def _descend(lr, weight, trace, gradient, is_mine):
    ops.assign(trace, 0.5 * trace + gradient)
    return ops.assign_sub(weight, lr * trace) if is_mine else weight


class InTheLibrarysStyle(nn.Optimizer):
    @opt_init_args_register
    def __init__(self, params, learning_rate, extra=3):
        super().__init__(learning_rate, params, 0.1, 2.0)
        self.params = self._parameters
        self.traces = self._parameters.clone(prefix="trace", init="zeros")

    def construct(self, gradients):
        gradients = self.scale_grad(self.decay_weight(self.flatten_gradients(gradients)))
        gradients = self._grad_sparse_indices_deduplicate(gradients)
        lr = self.learning_rate(self.global_step).reshape(())
        if self._is_dynamic_lr_or_weight_decay():
            self.assignadd(self.global_step, self.global_step_increase_tensor)
        result = self.hyper_map(ops.partial(descend, lr), self._parameters, self.traces, gradients, self.optim_filter)
        if self.use_parallel:
            self.broadcast_params(result)
        return result

    @nn.Optimizer.target.setter
    def target(self, value):
        self._set_base_target(value)


@scenario(modes=BOTH_MODES)
def a_users_own_with_private_members():
    return state_after(lambda ws: InTheLibrarysStyle(ws, Halving()))


@scenario
def members():
    ws = weights()
    own = InTheLibrarysStyle(ws, ms.Tensor([0.5, 0.25]))
    own.target, own.unique = "CPU", False
    groups = nn.Momentum([*two_rates(ws, weight_decay=0.25), {"order_params": ws}], 0.1, 0.9, loss_scale=2.0)
    names = [
        "param_length",
        "optim_filter",
        "use_parallel",
        "need_scale",
        "reciprocal_scale",
        "decay_flags",
        "dynamic_decay_flags",
        "is_group",
        "is_group_lr",
        "is_group_params_ordered",
        "exec_weight_decay",
        "global_step_increase_tensor",
        "unique",
        "init_args",
        "init_learning_rate",
    ]
    return [
        [{name: getattr(optimizer, name) for name in names} for optimizer in (own, groups)],
        (own.target, len(own._parameters), own._parameters[-1].name, [p.name for p in own.init_params["params"]]),
        (groups.group_weight_decay, groups.group_lr, groups.group_params, groups.group_grad_centralization),
        (own.map_(ops.neg, (given(1), given(2))), own.map_reverse(ops.neg, (given(1), given(2)))),
        [raised(setattr, own, *change) for change in [("target", "TPU"), ("target", 0), ("unique", 1)]],
        raised(setattr, groups, "target", "CPU"),
    ]


@scenario(releases=("2.0",))
def members_of_the_parameter_server():
    optimizer = nn.Adam(weights())
    return optimizer.ps_parameters, optimizer.cache_enable


@scenario
def bad_settings():
    ws = weights()
    return [
        raised(nn.Adam, ws, lazy=True),
        raised(nn.LazyAdam, ws, beta1=1.0),
        raised(nn.AdaMax, ws, eps=0.0),
        raised(nn.Lamb, ws, 0.1, beta1=1),
        raised(nn.RMSProp, ws, decay=-0.1),
        raised(nn.RMSProp, ws, momentum=1),
        raised(nn.RMSProp, ws, epsilon=0.0),
        raised(nn.Adagrad, ws, accum=-0.1),
        raised(nn.Adagrad, ws, update_slots=1),
        raised(nn.Adadelta, ws, rho=1.5),
        raised(nn.ProximalAdagrad, ws, l1=1),
        raised(nn.FTRL, ws, learning_rate=[0.1, 0.2]),
        raised(nn.FTRL, two_rates(ws)),
        raised(nn.FTRL, ws, learning_rate=0.0),
        raised(nn.FTRL, ws, lr_power=0.5),
        raised(nn.ASGD, ws, t0=5),
        raised(nn.Rprop, ws, etas=[0.5, 1.2]),
        raised(nn.Rprop, ws, etas=(0.5, 0.9)),
        raised(nn.Rprop, ws, step_sizes=(2.0, 1.0)),
        raised(nn.Rprop, ws, step_sizes=(1.0,)),
        raised(nn.AdaFactor, ws, 0.1),
        raised(nn.AdaFactor, ws, relative_step=False),
        raised(nn.AdaFactor, ws, 0.1, relative_step=False, warmup_init=True),
        raised(nn.AdaFactor, ws, eps=(0.1,)),
        raised(nn.AdaFactor, ws, weight_decay=1.0),
        raised(nn.LARS, nn.SGD(ws), epsilon=1),
        raised(nn.LARS, nn.SGD(grouped(ws, lr=Halving())), use_clip=True),
    ]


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


class Table(nn.Cell):
    def __init__(self):
        super().__init__()
        self.rows = nn.EmbeddingLookup(4, 2, "ones")

    def construct(self, ids):
        return (self.rows(ids) ** 2).sum()


@scenario(modes=("graph",))
def rows_that_a_batch_does_not_read():
    results = []
    for kind, options in ((nn.LazyAdam, {}), (nn.Adam, {"weight_decay": 0.5}), (nn.FTRL, {"weight_decay": 0.5})):
        net = Table()
        step = nn.TrainOneStepCell(net, kind(net.trainable_params(), learning_rate=0.1, **options))
        for ids in ([0, 1], [1, 2], [2, 0]):
            step(ms.Tensor(ids, ms.int32))
        results.append(net.rows.embedding_table.asnumpy())
    return results
