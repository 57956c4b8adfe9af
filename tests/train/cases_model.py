import contextlib
import io
import os
import re

import mindspore as ms
from mindspore import nn, train

from tests.oracle import BOTH_MODES, floats, ints, raised, scenario

SIGNATURES = {
    "CheckpointConfig": "The `**kwargs` of 2.10 are private options for MapTensor and Ascend.",
    "SummaryCollector": "Takes the arguments of every release, whose positions conflict.",
    **{
        f"train.{name}": f"It is `{name}`."
        for name in ("CheckpointConfig", "SummaryCollector", "SummaryRecord", "save_checkpoint")
    },
}


class Batches:
    """All that `Model` asks of a dataset."""

    def __init__(self, count=3, seed=0):
        self.batches = [(floats(4, 3, seed=seed + i), ints(4, low=0, high=2, seed=seed + i)) for i in range(count)]
        self.given = 0

    def get_dataset_size(self):
        return len(self.batches)

    def create_tuple_iterator(self, **options):
        return self

    def reset(self):
        self.given = 0

    def __iter__(self):
        self.reset()
        return self

    def __next__(self):
        if self.given == len(self.batches):
            self.reset()
            raise StopIteration
        self.given += 1
        return self.batches[self.given - 1]


def model(rate=0.1, **options):
    net = nn.SequentialCell([nn.Dense(3, 2, floats(2, 3), floats(2)), nn.BatchNorm1d(2, use_batch_statistics=False)])
    optimizer = nn.Momentum(net.trainable_params(), rate, 0.9)
    return ms.Model(net, nn.SoftmaxCrossEntropyWithLogits(True, "mean"), optimizer, **options)


def printed(function, *args, **kwargs):
    """The lines, with each decimal number rounded, and with no times."""
    with contextlib.redirect_stdout(io.StringIO()) as out:
        function(*args, **kwargs)
    text = re.sub(r"[\d.]+ ms", "_ ms", re.sub(r"np\.float64\((.*?)\)", r"\1", out.getvalue()))
    return re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.3f}", text).splitlines()


class Spy(train.Callback):
    def __init__(self, stop_at=None):
        self.calls, self.stop_at = [], stop_at

    def __enter__(self):
        self.calls.append("enter")
        return self

    def __exit__(self, *err):
        self.calls.append("exit")

    def note(self, name, run_context):
        cb = run_context.original_args()
        keys = ("mode", "cur_epoch_num", "cur_step_num", "batch_num", "epoch_num", "dataset_sink_mode")
        self.calls.append(" ".join(map(str, [name, *map(cb.get, keys), cb.network.training, "metrics" in cb])))
        if self.stop_at == cb.cur_step_num:
            run_context.request_stop()


for _name in ("begin", "epoch_begin", "step_begin", "step_end", "epoch_end", "end"):
    setattr(Spy, _name, lambda self, run_context, name=_name: self.note(name, run_context))


class NewSpy(Spy):
    """`fit` wants the old method names off the class itself."""


@scenario(modes=BOTH_MODES)
def train_eval_predict():
    m = model(metrics={"acc": nn.Accuracy(), "loss": nn.Loss()})
    lines = printed(m.train, 2, Batches(), [train.LossMonitor(2), train.TimeMonitor()])
    return (
        lines,
        m.eval(Batches(2, seed=7)),
        m.predict(floats(2, 3)),
        [p.name for p in m.train_network.get_parameters()],
    )


@scenario
def order_of_calls():
    m, spies = model(metrics={"acc"}), [Spy(), Spy(stop_at=4), Spy(), Spy(), NewSpy()]
    m.train(3, Batches(2), spies[0], initial_epoch=1)
    m.train(3, Batches(), spies[1])
    ms.set_context(device_target="CPU")
    m.train(1, Batches(), spies[2], dataset_sink_mode=True, sink_size=2)
    m.eval(Batches(2), spies[3])
    m.fit(2, Batches(1), Batches(2), 2, spies[4])
    return [spy.calls for spy in spies]


@scenario
def fit_with_history():
    history, m = train.History(), model(metrics={"acc"})
    lines = printed(
        m.fit, 3, Batches(), Batches(1, seed=5), [1, 3], [history, train.LossMonitor(0), train.TimeMonitor()]
    )
    return lines, history.epoch, history.history


@scenario
def own_train_and_eval_networks():
    net = nn.Dense(3, 2, floats(2, 3), floats(2))
    loss = nn.SoftmaxCrossEntropyWithLogits(True, "mean")
    step = nn.TrainOneStepCell(nn.WithLossCell(net, loss), nn.SGD(net.trainable_params(), 0.1))
    metrics = {"acc": nn.Accuracy().set_indexes([1, 2])}
    m = ms.Model(step, eval_network=nn.WithEvalCell(net, loss), metrics=metrics)
    m.train(1, Batches())
    return m.eval(Batches()), net.weight


@scenario
def bad_input():
    net = nn.Dense(1, 1)
    return [
        raised(ms.Model, net, amp_level="O2"),
        raised(ms.Model, net, other=1),
        raised(ms.Model, net, metrics={"acc"}),
        raised(ms.Model, net, metrics={"acc"}, eval_network=net, eval_indexes=[0]),
        raised(model().train, 0, Batches()),
        raised(model().train, 1, Batches(0)),
        raised(model().train, 1, Batches(), sink_size=0),
        raised(model().train, 1, Batches(), initial_epoch=1),
        raised(model().train, 1, Batches(), [print]),
        raised(model().train, 1, Batches(), dataset_sink_mode=1),
        raised(model().eval, Batches()),
        raised(train.LossMonitor, -1),
        raised(train.ModelCheckpoint, "a/b"),
        raised(train.ModelCheckpoint, config=1),
        raised(train.CheckpointConfig, 0, 0, 0, 0),
        raised(train.CheckpointConfig, append_info=["other"]),
        raised(train.EarlyStopping, mode="other"),
        raised(train.ReduceLROnPlateau, factor=1.0),
        raised(train.RunContext, 1),
    ]


def checkpoints(folder):
    return sorted(name for name in os.listdir(folder) if name.endswith(".ckpt"))


@scenario
def checkpoint_names_and_rotation():
    listings = []
    for _ in range(3):
        config = train.CheckpointConfig(
            4, keep_checkpoint_max=2, append_info=["epoch_num", {"step_num": 100, "a": 1.5}]
        )
        saver = train.ModelCheckpoint("net", "out", config)
        model().train(5, Batches(), saver)
        listings.append(checkpoints("out"))
    saved = ms.load_checkpoint(saver.latest_ckpt_file_name)
    return listings, list(saved), saved["epoch_num"], saved["step_num"], list(config.get_checkpoint_policy())


def fail_at_step_4(run_context):
    if run_context.original_args().cur_step_num == 4:
        raise KeyboardInterrupt


@scenario
def checkpoint_on_an_exception():
    saver = train.ModelCheckpoint("net", "out", train.CheckpointConfig(100, exception_save=True))
    with contextlib.suppress(KeyboardInterrupt):
        model().train(2, Batches(), callbacks=[saver, train.LambdaCallback(on_train_step_end=fail_at_step_4)])
    return checkpoints("out")


@scenario
def backup_and_restore():
    first, second = model(), model()
    first.train(1, Batches(), train.BackupAndRestore("backup", delete_checkpoint=False))
    second.train(1, Batches(), train.BackupAndRestore("backup"))
    return second.predict(floats(2, 3)), checkpoints("backup")


@scenario
def steering():
    results = []
    for callback in (
        train.EarlyStopping(patience=2, verbose=True, restore_best_weights=True),
        train.EarlyStopping("loss", min_delta=0.05, patience=1, verbose=True),
        train.ReduceLROnPlateau(factor=0.5, patience=1, verbose=True, cooldown=2, min_lr=0.1),
        train.LearningRateScheduler(lambda rate, step: rate / 2 if step % 5 == 0 else rate),
    ):
        m = model(0.5, metrics={"acc"})
        lines = printed(m.fit, 7, Batches(), Batches(2, seed=9), callbacks=callback)
        results.append((lines, m.predict(floats(2, 3)), m.train_network.optimizer.learning_rate))
    return results
