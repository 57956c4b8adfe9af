"""Users' subclasses and mixins keep their own names."""

import mindspore as ms
import mindspore.dataset as ds
from mindspore import Parameter, ParameterTuple, nn, train

from tests.oracle import floats, given, ints, raised, scenario
from tests.train.cases_model import Batches, model, printed

MODULE_NAMES = """
    add_module bfloat16 children cpu cuda double dump_patches eval extra_repr float forward get_parameter get_submodule
    half modules named_children named_modules named_parameters parameters register_parameter requires_grad_ share_memory
    train type zero_grad _version _call_impl
    apply compile buffers get_buffer load_state_dict named_buffers register_buffer state_dict to to_empty _apply
"""
EVERYDAY_NAMES = """
    _add _batch _batches _best_values _cb_params _chosen _classes _collect _configure _constants _count _counts _decays
    _draw _edges _evaluate _folder _follow _frequency _idle _is_training _lazy _lower _multilabel _options _orders
    _prepared _rate _rates _read _reset _score _sign _size _start _states _step _switch _total _track _unused _update
    _validate _write _zeros _run _compute _hooked _hooks _precision _passes _graphs
"""


class Double(nn.Cell):
    def construct(self, x):
        return x * 2


@scenario
def which_names_of_a_mixin_are_seen():
    net = type("Net", (Double, type("Mixin", (), dict.fromkeys(MODULE_NAMES.split(), "mine"))), {})().set_train()
    return [name for name in MODULE_NAMES.split() if getattr(net, name) == getattr(type(net), name) == "mine"], net(
        given([1])
    )


class Generating:
    def __init__(self):
        super().__init__()
        self.started = True

    def forward(self, x):
        return self(x) + 1

    def eval(self):
        return "the mixin's"

    @property
    def type(self):
        return self.kind.upper()

    @type.setter
    def type(self, kind):
        self.kind = kind

    @property
    def cuda(self):
        return False

    @classmethod
    def train(cls):
        return cls.__name__

    @staticmethod
    def half(number):
        return number / 2


@scenario
def each_kind_of_member_of_a_mixin():
    class Net(Double, Generating):
        def eval(self):
            return super().eval() + ", and more"

    net = Net()
    net.type = "text"
    members = net.forward(given([1])), net.eval(), net.type, net.kind, net.train(), Net.train(), net.half(3), net.cuda
    return members, raised(setattr, net, "cuda", True)


@scenario
def mixins_of_several_generations():
    class Refined(Generating):
        def eval(self):
            return "refined"

    class Loud(nn.Cell):
        def eval(self):
            return super().eval().upper()

    class Parent(Loud, Generating):
        pass

    class Child(Parent, Refined):
        pass

    class Direct(nn.Cell, Generating):
        pass

    return [kind().eval() for kind in (Parent, Child, Direct, type("Grandchild", (Child,), {}))]


@scenario
def a_mixin_starts_only_when_it_is_called():
    class Chained(Double, Generating):
        def __init__(self):
            super().__init__()

    class Explicit(Double, Generating):
        def __init__(self):
            Double.__init__(self)
            self.fc = nn.Dense(1, 1)
            Generating.__init__(self)

    class MixinFirst(Generating, Double):
        pass

    nets = Chained(), Explicit(), MixinFirst()
    return [(hasattr(net, "started"), len(net.trainable_params()), net.forward(given([1]))) for net in nets]


def crowded(base, *args, **kwargs):
    """An instance of a subclass that has its own use for each everyday name, and finds them all untouched."""
    return type("Mine", (base,), dict.fromkeys(EVERYDAY_NAMES.split(), "mine"))(*args, **kwargs)


def overwritten(*instances):
    return [name for x in instances for name in EVERYDAY_NAMES.split() if getattr(x, name) != "mine"]


@scenario
def callbacks_with_names_of_their_own():
    callbacks = [
        crowded(train.TimeMonitor),
        crowded(train.LossMonitor, 3),
        crowded(train.History),
        crowded(train.ModelCheckpoint, "net", "out"),
        crowded(train.EarlyStopping, "loss", min_delta=9, patience=2),
        crowded(train.ReduceLROnPlateau, "loss", min_delta=9, patience=1),
    ]
    lines = printed(model().train, 5, Batches(), callbacks)
    return lines, callbacks[3].latest_ckpt_file_name.rpartition("/")[2], overwritten(*callbacks)


@scenario(releases=("2.0",))
def callbacks_that_skip_init():
    class Timer(train.TimeMonitor):
        def __init__(self):
            self.data_size = None

        def step_end(self, run_context):
            print("step")

    class Saver(train.ModelCheckpoint):
        def __init__(self):
            self._config = {}

        def step_end(self, run_context):
            if run_context.original_args().cur_step_num == 4:
                raise KeyError

        end = step_end

    class Stopper(train.EarlyStopping):
        def __init__(self):
            self.monitor, self.mode = "loss", "min"

        def on_train_epoch_end(self, run_context):
            print(self.best, self.wait, self.stopped_epoch)

    return printed(model().train, 1, Batches(), [Timer(), Saver(), Stopper()]), raised(
        model().train, 2, Batches(), [Timer(), Saver()]
    )


@scenario
def callbacks_that_override_a_decision():
    class EvenSteps(train.ModelCheckpoint):
        def _check_save_ckpt(self, cb_params, force_to_save):
            return cb_params.cur_step_num % 2 == 0

    class ByEpoch(train.EarlyStopping):
        def _get_monitor_value(self, cb_params):
            return abs(cb_params.cur_epoch_num - 2) + 1.0

    saver, stopper = EvenSteps("net", "out"), ByEpoch("loss", patience=1)
    model().train(5, Batches(), [saver, stopper])
    return saver.latest_ckpt_file_name.rpartition("/")[2], stopper.stopped_epoch


@scenario
def a_model_and_metrics_with_names_of_their_own():
    net, loss = nn.Dense(3, 2, floats(2, 3), floats(2)), nn.SoftmaxCrossEntropyWithLogits(True, "mean")
    kinds = train.Accuracy, train.F1, train.Loss, train.Precision, train.Top1CategoricalAccuracy
    metrics = {kind.__name__: crowded(kind) for kind in kinds}
    trainer = crowded(ms.Model, net, loss, nn.SGD(net.trainable_params()), metrics)
    trainer.train(1, Batches())
    results, matrix = trainer.eval(Batches()), crowded(train.ConfusionMatrix, 2)
    scores = [given(value) for value in results.values()], matrix(floats(4, 2), ints(4, low=0, high=2))
    return scores, overwritten(trainer, matrix, *metrics.values())


@scenario
def optimizers_with_names_of_their_own():
    found = []
    for kind, settings in {nn.Adam: (), nn.AdamWeightDecay: (), nn.Momentum: (0.9,), nn.Adadelta: ()}.items():
        weight = Parameter(floats(3), "weight")
        optimizer = crowded(kind, [weight], 0.1, *settings, weight_decay=0.1)
        optimizer((floats(3, seed=1),))
        found.append((weight.value(), overwritten(optimizer)))
    return found


@scenario(releases=("2.10",))
def the_tuples_among_an_optimizers_attributes():
    optimizers = [kind([Parameter(floats(3), "weight")]) for kind in (nn.Adam, nn.AdamWeightDecay, nn.SGD)]
    return [sorted(name for name in vars(x) if isinstance(getattr(x, name), ParameterTuple)) for x in optimizers]


@scenario
def a_sampler_with_names_of_its_own():
    class Backwards(ds.Sampler):
        def __iter__(self):
            return iter([2, 1, 0])

    samplers = crowded(Backwards), crowded(ds.SequentialSampler, 1)
    sources = [ds.NumpySlicesDataset([5, 6, 7], sampler=sampler) for sampler in samplers]
    return [[int(x) for (x,) in source.create_tuple_iterator(output_numpy=True)] for source in sources], overwritten(
        *samplers
    )


@scenario
def a_loss_with_a_method_named_reduction():
    class Weighted(nn.LossBase):
        def reduction(self, losses):
            return self.get_loss(losses, 2.0)

        def construct(self, logits, labels):
            return self.reduction(logits - labels)

    return Weighted("sum")(floats(3), floats(3, seed=1))
