"""Arguments, results and unused state: what a compiled call must keep, and what must not stop it compiling."""

import itertools
import logging
import pathlib
import sys
import threading

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import Tensor, nn, ops
from tests.compile.steps import Config, Step


def test_what_a_call_does_not_use_may_change(replays):
    class Net(nn.Cell):
        def __init__(self, config):
            super().__init__()
            self.config, self.batches, self.dense = config, itertools.count(), nn.Dense(1, 1)

        def construct(self, x):
            if getattr(self.config, "is_verbose", False):
                self.config.logger.info(next(self.batches))
            return self.dense(x).sum() * self.config.scale * int(np.prod(x.shape))

    # The first traced step of a process fills caches of torch's, under locks, and so cannot confirm the next.
    nn.TrainOneStepCell(first := Net(Config(scale=1.0)), nn.SGD(first.trainable_params()))(Tensor([[1.0]]))
    net = Net(config := Config(scale=2.0, logger=logging.getLogger(), log_file=sys.stdout, lock=threading.Lock()))
    step = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params()))
    for net.iteration in range(6):
        config.iteration = np.random.rand()
        step(Tensor([[1.0]]))
    assert len(replays) == 4


def test_a_call_that_takes_a_request_back_makes_no_new_variant(replays):
    memory = Config(is_doubled=False)

    def function(x):
        factor, memory.is_doubled = 1 + memory.is_doubled, False
        return x * factor

    step, found = Step(function), []
    for memory.is_doubled in [False, False, False, True] * 3:
        found.append(step(Tensor(1.0)).item())
    assert found == [1, 1, 1, 2] * 3 and len(replays) == 7


def test_computed_names_of_layers_compile(replays):
    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            self.layer0, self.layer1 = nn.Conv2d(1, 2, 1), nn.BatchNorm2d(2)
            self.layer2, self.layer3, self.layer4 = nn.Dropout(p=0.5), nn.Flatten(), nn.Dense(8, 1)
            self.config, self.cast = Config(act="relu", dtype=ms.float32, output=pathlib.Path("out")), ops.Cast()
            self.config.logger = logging.getLogger()

        def construct(self, x):
            for i in range(5):
                x = getattr(ops, self.config.act)(getattr(self, f"layer{i}")(x))
            return self.cast(x, self.config.dtype).sum() / int(np.prod(x.shape))

    net = Net().set_train()
    step = nn.TrainOneStepCell(net, nn.Adam(net.trainable_params(), nn.CosineDecayLR(0.01, 0.1, 5)))
    for _ in range(6):
        step(Tensor(np.random.rand(2, 1, 2, 2), ms.float32))
    assert len(replays) == 4


def test_recomputing_beside_a_dropout_compiles(replays):
    dense = nn.Dense(1, 1)
    dense.recompute()
    step = Step(ms.grad(lambda x: ops.dropout(dense(x).tanh()).sum()))
    for _ in range(4):
        step(Tensor([[1.0]]))
    assert len(replays) == 2


class Batch(dict):
    scale = 2.0


@pytest.mark.parametrize("make", [Tensor, lambda x: Batch(x=Tensor(x)), type("Own", (Tensor,), {})])
def test_an_attribute_of_an_argument(make, replays):
    step, found = Step(lambda given: (given["x"] if isinstance(given, dict) else given) * given.scale), []
    for scale in [2.0] * 4 + [3.0] * 4:
        (given := make(1.0)).scale = scale
        found.append(step(given).item())
    assert found == [2] * 4 + [3] * 4 and len(replays) == 4


def test_which_arguments_are_one_object(replays):
    held = Tensor(1.0)
    step = Step(lambda a, b: a * (1 + (a is b) + 2 * (b is held)))
    a, b = Tensor(1.0), Tensor(1.0)
    assert [step(a, other).item() for other in [b] * 3 + [a] * 3 + [held] * 3] == [1] * 3 + [2] * 3 + [3] * 3
    assert len(replays) == 3


@pytest.mark.parametrize(
    "change", [lambda xs: xs.append(None), lambda xs: xs.reverse(), lambda xs: setattr(xs[0], "is_seen", True)]
)
def test_a_change_to_an_argument_is_kept(change, replays):
    def outcome(function):
        function(xs := [Tensor(1.0), Tensor(2.0)])
        return repr(xs), hasattr(xs[0], "is_seen")

    step = Step(change)
    with pytest.warns(UserWarning, match="changes an argument"):
        assert [outcome(step) for _ in range(4)] == [outcome(change)] * 4


def test_a_write_to_an_argument_reaches_what_it_was_taken_from(replays):
    def written():
        step, table = Step(lambda row: row.__setitem__(0, 7.0)), ops.zeros((2, 2))
        for row in [*(ops.zeros(2) for _ in range(4)), table[Tensor(1)]]:
            step(row)
        return table.tolist()

    with pytest.warns(UserWarning, match="two tensors share"):
        found = written()
    ms.set_compile(False)
    assert found == written() == [[0, 0], [7, 0]] and replays


def test_each_call_returns_containers_of_its_own(replays):
    held = [1]
    step = Step(lambda x: (x + 1, [], {"held": held}))
    for _ in range(5):
        _, notes, table = step(Tensor(1.0))
        assert notes == [] and table.pop("held") is held
        notes.append(None)
    assert len(replays) == 3


def test_a_result_with_an_attribute(replays):
    def function(x):
        (y := x + 1).kind = "loss"
        return y

    step = Step(function)
    with pytest.warns(UserWarning, match="a tensor with attributes"):
        assert [step(Tensor(1.0)).kind for _ in range(4)] == ["loss"] * 4
