"""Measure `Model.train`: a whole epoch beside real MindSpore, and its steps beside a hand-written loop.

    python scripts/measure_training.py [--releases 2.0 2.10] [--turns 5] [--rows 20000] [-k REGEX]

The epoch is one call of `Model.train` for LeNet-5, with its pipeline, LossMonitor, TimeMonitor and ModelCheckpoint.
It runs in graph mode here. Each real release tries both modes, with and without sinking, for a second each, and the
quickest of all then takes turns with ms_compat. Graphs are compiled before the clock starts.
The real releases are those that scripts/conformance/setup.sh installs.
"""

import argparse
import itertools
import re
import statistics
import tempfile
import time
from pathlib import Path

import _turns
import numpy as np

BATCH, TRIAL_SECONDS = 32, 1.0
training = {}


def digits(ms):
    vision, cast = ms.dataset.vision, ms.dataset.transforms.TypeCast(ms.int32)
    data = ms.dataset.MnistDataset(".").map(cast, "label")
    for step in vision.Resize((32, 32)), vision.Rescale(1 / 255, 0), vision.Normalize([0.13], [0.31]), vision.HWC2CHW():
        data = data.map(step, "image")
    return data.shuffle(10_000).batch(BATCH, drop_remainder=True)


def lenet(nn):
    class LeNet5(nn.Cell):
        def __init__(self):
            super().__init__()
            self.first, self.second = nn.Conv2d(1, 6, 5, pad_mode="valid"), nn.Conv2d(6, 16, 5, pad_mode="valid")
            self.wide, self.narrow, self.scores = nn.Dense(400, 120), nn.Dense(120, 84), nn.Dense(84, 10)
            self.relu, self.pool, self.flatten = nn.ReLU(), nn.MaxPool2d(2, 2), nn.Flatten()

        def construct(self, x):
            x = self.pool(self.relu(self.first(x)))
            x = self.flatten(self.pool(self.relu(self.second(x))))
            return self.scores(self.relu(self.narrow(self.relu(self.wide(x)))))

    return LeNet5()


def trial(mode, sinks):
    """Make the model that `epoch` trains, and give the median seconds of its first steps."""
    import mindspore as ms
    from mindspore import nn

    class Stopwatch(ms.train.Callback):
        def on_train_step_end(self, run):
            ends.append((time.perf_counter(), run.original_args().cur_step_num))
            if len(ends) > 2 and ends[-1][0] - ends[0][0] > TRIAL_SECONDS:
                run.request_stop()

    ms.set_context(mode=getattr(ms, mode), device_target="CPU")
    network, loss, ends = lenet(nn), nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean"), []
    model = ms.train.Model(network, loss, nn.Momentum(network.trainable_params(), 0.01, 0.9))
    training.update(model=model, data=digits(ms), sinks=sinks)
    model.train(1000, training["data"], Stopwatch(), dataset_sink_mode=sinks)
    return statistics.median((b - a) / (n - m) for (a, m), (b, n) in zip(ends, ends[1:]))


def epoch():
    from mindspore import train

    steps = training["data"].get_dataset_size()
    with tempfile.TemporaryDirectory(dir=".") as folder:
        start = time.perf_counter()
        saver = train.ModelCheckpoint("lenet", folder, train.CheckpointConfig(save_checkpoint_steps=steps))
        callbacks = [train.TimeMonitor(), saver, train.LossMonitor()]
        training["model"].train(1, training["data"], callbacks, dataset_sink_mode=training["sinks"])
        return time.perf_counter() - start


def compare_epoch(sides, turns):
    trials = {}
    for setting in itertools.product(list(sides)[1:], ("GRAPH_MODE", "PYNATIVE_MODE"), (False, True)):
        trials[setting] = sides[setting[0]].call(trial, *setting[1:])
        print("{}, {}, dataset_sink_mode={}: {:.1f} ms a step".format(*setting, 1e3 * trials[setting]), flush=True)
    settings = [(_turns.OURS, "GRAPH_MODE", False), *sorted(trials, key=trials.get)[:1]]
    for name, *setting in settings:
        sides[name].call(trial, *setting)
    seconds = _turns.in_turns({name: sides[name] for name, *_ in settings}, epoch, turns)
    medians = ", ".join(f"{name} {statistics.median(found):.2f} s" for name, found in seconds.items())
    ratio = (
        "; {} of {}, {}, dataset_sink_mode={}".format(_turns.paired(*seconds.values()), *settings[1]) if trials else ""
    )
    print(f"epoch: {medians}{ratio}", flush=True)


def compare_model(name, layers, shape):
    import ms_compat as ms
    from ms_compat import nn

    random = np.random.RandomState(0)
    columns = random.rand(50 * BATCH, *shape).astype(np.float32), random.randint(10, size=50 * BATCH, dtype=np.int32)
    dataset, network = ms.dataset.NumpySlicesDataset(columns).batch(BATCH), nn.SequentialCell(layers(nn))
    loss, optimizer = nn.CrossEntropyLoss(), nn.Momentum(network.trainable_params(), 0.01, 0.9)
    model = ms.Model(network, loss, optimizer)
    gradient = ms.value_and_grad(lambda x, y: loss(network(x), y), None, optimizer.parameters)

    def by_hand():
        for x, y in dataset:
            optimizer(gradient(x, y)[1])

    def seconds(function):
        start = time.process_time()
        function()
        return time.process_time() - start

    trained, looped = zip(*[(seconds(lambda: model.train(1, dataset)), seconds(by_hand)) for _ in range(10)][1:])
    ratio, step = _turns.paired(trained, looped), statistics.median(looped) / 50
    print(f"{name}: Model.train takes {ratio} of the processor time of a loop at {1e3 * step:.2f} ms a step")


def perceptron(nn):
    return [nn.Dense(64, 64), nn.ReLU(), nn.Dense(64, 10)]


def convnet(nn):
    block = [nn.Conv2d(3, 16, 3), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d(4, 4)]
    return [*block, nn.Flatten(), nn.Dense(16 * 8 * 8, 10)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--releases", nargs="*", default=["2.0", "2.10"])
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("-k", default="", metavar="REGEX", help="of epoch, perceptron and convnet")
    args = parser.parse_args()
    if re.search(args.k, "epoch"):
        with tempfile.TemporaryDirectory() as folder, _turns.sides(__file__, args.releases, folder) as sides:
            _turns.write_digits(Path(folder), args.rows)
            compare_epoch(sides, args.turns)
    for layers, shape in ((perceptron, (64,)), (convnet, (3, 32, 32))):
        if re.search(args.k, layers.__name__):
            compare_model(layers.__name__, layers, shape)


if __name__ == "__main__":
    _turns.run(main, trial, epoch)
