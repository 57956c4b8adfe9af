"""What a graph says of a value that it ignores, and what it must not take for a constant."""

import copy
import pickle
import threading

import mindspore as ms
import numpy as np
import pytest
import torch
from mindspore import nn

from tests.graph._tools import cell, tensor


def values(x):
    return x.asnumpy().tolist()


class Scaled(nn.Cell):
    def __init__(self):
        super().__init__()
        self.scale, self.unread = 1, 0

    def construct(self, x):
        return x * self.scale


def test_an_ignored_attribute_is_named_once_at_the_users_line(recwarn):
    net = Scaled()
    for net.scale in (1, 2, 3):
        assert values(net(tensor(1))) == [1]
    (warning,) = recwarn
    assert "'scale' of Scaled has changed" in str(warning.message)
    assert (warning.filename, warning.lineno) == (__file__, Scaled.construct.__code__.co_firstlineno + 1)


def test_the_mode_of_our_own_layers_is_named_once(recwarn):
    net = nn.SequentialCell(nn.BatchNorm1d(1), nn.BatchNorm1d(1)).set_train()
    step = ms.jit(lambda x: net(x))
    for mode in (True, False, False):
        net.set_train(mode)
        np.testing.assert_allclose(values(step(tensor([1], [3]))), [[-1], [1]], atol=1e-4)
    assert [str(warning.message)[:25] for warning in recwarn] == ["'training' of BatchNorm1d"]
    assert not net[0].training


def test_nothing_is_said_of_what_is_unread_or_equal():
    net = Scaled()
    for net.unread in range(3):
        net.scale = int("1")
        assert values(net(tensor(1))) == [1]


def test_a_cell_that_ran_before_set_train_trains():
    net = nn.BatchNorm1d(1, momentum=0.5)
    net(tensor([1], [3]))
    net.set_train()(tensor([1], [3]))
    assert values(net.moving_mean) == [1]


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))])
def test_a_copy_has_its_own_graphs(duplicate):
    net = Scaled()
    net(tensor(1))
    twin = duplicate(net)
    twin.scale = 2
    assert (values(twin(tensor(1))), values(net(tensor(1)))) == ([2], [1])


def test_a_failed_call_fixes_nothing():
    net = Scaled()
    net.scale = "wrong"
    with pytest.raises(TypeError):
        net(tensor(1))
    net.scale = 2
    assert values(net(tensor(1))) == [2]


def test_what_the_call_itself_changes_is_no_constant():
    def construct(self, x):
        setattr(self, "count", self.count + 1)  # noqa: B010
        return x * self.count

    net = cell(construct, count=0)
    assert [values(net(tensor(1))) for _ in range(3)] == [[1], [2], [3]]


def test_each_object_that_is_an_argument_has_its_own_values():
    class Options:
        def __init__(self, k):
            self.k = k

    function = ms.jit(lambda x, options: x * options.k)
    assert [values(function(tensor(1), Options(k))) for k in range(4)] == [[0], [1], [2], [3]]


def test_a_configuration_that_is_a_dict():
    class Config(dict):
        __getattr__ = dict.__getitem__

    def construct(self, x):
        return x * self.config.model.k

    net = cell(construct, config=Config(model=Config(k=2)))
    net(tensor(1))
    net.config.model["k"] = 3
    with pytest.warns(UserWarning, match="'k' of Config"):
        assert values(net(tensor(1))) == [2]


def test_a_write_in_place_is_seen_by_another_graph():
    def reads(self, x):
        return x * self.caches[0]

    def writes(self, x):
        self.caches[0].add_(x)
        self.caches[0] += x
        return x

    caches = [tensor(1)]
    reader, writer = cell(reads, caches=caches), cell(writes, caches=caches)
    assert [values((reader(tensor(1)), writer(tensor(1)))[0]) for _ in range(3)] == [[1], [3], [5]]


def test_a_buffer_follows_torch_to_another_type():
    def construct(self, x):
        return self.table * 1

    net = cell(construct)
    net.register_buffer("table", tensor(1))
    net(tensor(1))
    assert net.to(torch.float64)(tensor(1)).dtype == ms.float64


def test_an_export_takes_the_present_values():
    net = Scaled()
    net(tensor(1))
    net.scale = 3
    ms.export(net, tensor(1), file_name="net", file_format="PT2")
    assert torch.export.load("net.pt2").module()(torch.ones(1)).tolist() == [3]


def test_threads_share_a_graph():
    def construct(self, x):
        items = self.items
        items.append(x)
        return x * len(items)

    net, found = cell(construct, items=[0]), []
    threads = [
        threading.Thread(target=lambda: found.extend(values(net(tensor(1)))[0] for _ in range(50))) for _ in "abc"
    ]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert found == [2] * 150
