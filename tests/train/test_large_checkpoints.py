"""The values of a large checkpoint stay in its file until they are used, which a program cannot tell."""

import copy
import multiprocessing
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn, ops
from ms_compat.formats.stored import Stored
from ms_compat.train import _unread

WEIGHT = np.arange(6, dtype=np.float32).reshape(2, 3)


@pytest.fixture(params=["ckpt", "safetensors"])
def path(request, monkeypatch):
    monkeypatch.setattr(_unread, "MIN_BYTES", 0)
    ms.save_checkpoint({"weight": Tensor(WEIGHT), "bias": Tensor([7.0, 8.0])}, "net", format=request.param)
    return Path(f"net.{request.param}")


def load(path, *net):
    return ms.load_checkpoint(path, *net, format=path.suffix[1:])


@pytest.mark.parametrize(
    "use",
    [
        lambda p: p,
        lambda p: p + 0,
        lambda p: p.clone(),
        copy.copy,
        copy.deepcopy,
        lambda p: pickle.loads(pickle.dumps(p)),
        Parameter,
        Tensor,
        lambda p: nn.Dense(3, 2, p).weight,
        lambda p: ms.from_torch(ms.to_torch(p)),
        lambda p: ms.vmap(ms.grad(lambda x: (x * p).sum()))(ops.ones((1, 2, 3)))[0],
    ],
)
def test_any_use_finds_the_values(path, use):
    weight = load(path)["weight"]
    np.testing.assert_array_equal(use(weight).asnumpy(), WEIGHT)
    assert (type(weight), weight.name, weight.requires_grad) == (Parameter, "weight", True)
    assert ms.to_torch(weight).is_leaf and weight.tolist() == WEIGHT.tolist()


def test_describing_reads_nothing(path, monkeypatch):
    monkeypatch.delattr(Stored, "array")
    weight = load(path)["weight"]
    assert (weight.name, weight.shape, weight.dtype, weight.ndim, weight.size) == ("weight", (2, 3), ms.float32, 2, 6)


def test_a_network_takes_values_that_the_dict_does_not_keep(path):
    loaded = load(path, net := nn.Dense(3, 2))
    assert net.weight.tolist() == WEIGHT.tolist() and {type(p) for p in loaded.values()} == {_unread.Unread}
    ops.assign_add(net.bias, ops.ones(2))
    assert loaded["bias"].tolist() == [7, 8]


def test_a_value_that_was_changed_is_loaded_as_changed(path):
    loaded, net = load(path), nn.Dense(3, 2)
    loaded["bias"].set_data(Tensor([1.0, 2.0]))
    loaded["weight"].asnumpy()[:] = 5
    ms.load_param_into_net(net, loaded)
    assert (net.bias.tolist(), net.weight.tolist()) == ([1, 2], [[5] * 3] * 2)


def test_the_file_may_be_saved_over_or_deleted(path):
    loaded = load(path)
    ms.save_checkpoint(nn.Dense(3, 2), path, format=path.suffix[1:])
    assert loaded["bias"].tolist() == [7, 8]
    path.unlink()
    assert loaded["weight"].tolist() == WEIGHT.tolist()


@pytest.mark.parametrize("change", [lambda data: data[:-8] + bytes(8), lambda data: data[:20]])
def test_a_file_that_is_changed_in_place_is_refused(path, change):
    os.utime(path, (0, 0))
    loaded, net = load(path), nn.Dense(3, 2, "ones")
    path.chmod(0o600)
    path.write_bytes(change(path.read_bytes()))
    for use in (loaded["bias"].tolist, lambda: ms.load_param_into_net(net, loaded)):
        with pytest.raises(ValueError, match=f"{path} was changed in place"):
            use()
    assert net.weight.tolist() == [[1] * 3] * 2


def test_the_file_is_closed_once_nothing_needs_it(path):
    loaded = load(path)
    file = loaded["bias"]._origin[0].file
    loaded["bias"].asnumpy()
    assert not file.closed
    del loaded["weight"]
    assert file.closed


def test_threads_and_forked_workers_share_the_file(path):
    values = {str(n): Tensor(np.full(1000, n)) for n in range(100)}
    ms.save_checkpoint(values, path, format=path.suffix[1:])
    loaded = load(path)

    def check(_=None):
        assert all((loaded[name].asnumpy() == int(name)).all() for name in values)

    workers = [multiprocessing.get_context("fork").Process(target=check) for _ in range(2)]
    for worker in workers:
        worker.start()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(check, range(4)))
    for worker in workers:
        worker.join()
    assert [worker.exitcode for worker in workers] == [0, 0]
