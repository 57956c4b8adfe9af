"""Tensors on other devices than the program's. The tests that need two real devices run where there is a GPU."""

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Parameter, Tensor, mint, nn, ops
from ms_compat.experimental import optim

with_a_gpu = pytest.mark.skipif(not torch.cuda.device_count(), reason="it needs a GPU beside the CPU")


def place(x):
    return ms.to_torch(x).device.type


class Masked(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(2, 2, "ones", "zeros")
        self.mask, self.shifts = Tensor([1.0, 0.0]), [Tensor([1.0, 2.0])]

    def construct(self, x):
        return self.dense(x) * self.mask + self.shifts[0] + ops.ones(2)


@pytest.mark.parametrize(
    "make",
    [
        lambda name: Tensor([1.0, 2.0]).to(name),
        lambda name: Tensor([1, 2]).to(name, ms.float32),
        lambda name: Tensor([1, 2]).to(device=torch.device(name.lower()), dtype=ms.float32),
        lambda name: Tensor([1, 2]).to(Tensor(0.0, device=name)),
        lambda name: Tensor([1.0, 2.0], device=name),
        lambda name: ms.tensor(ops.ones(2), device=name),
        lambda name: Tensor(shape=2, dtype=ms.float32, init=ms.common.initializer.One(), device=name),
        lambda name: mint.empty(2, device=name),
        lambda name: mint.empty_like(ops.ones(2), device=name),
        lambda name: ops.ones(1).new_empty(2, device=name),
        lambda name: mint.rand(2, device=name),
        lambda name: mint.randn(2, device=name),
        lambda name: mint.randint(3, (2,), dtype=ms.int32, device=name).float(),
        lambda name: mint.rand_like(ops.ones(2), device=name),
        lambda name: mint.randn_like(ops.ones(2), device=name),
        lambda name: mint.randint_like(ops.ones(2), 3, device=name),
        lambda name: Parameter(ops.ones(2).to(name)).clone("zeros"),
    ],
)
def test_a_device_argument_places_the_result(make):
    for name in ("meta", "CPU"):
        x = make(name)
        assert (x.device, place(x), x.shape, x.dtype) == (name, name.lower(), (2,), ms.float32)
        assert place(ops.pad(1 - x, (0, 1))) == name.lower()


@pytest.mark.parametrize("name", ["nonsense", "Meta", "CPU:first", "cuda:99"])
def test_an_unknown_device_is_refused(name):
    with pytest.raises(ValueError, match=f"'device'.*{name}"):
        Tensor([1.0], device=name)


def test_a_meta_tensor_has_no_values():
    x = Tensor([1.0, 2.0]).to("meta")
    assert repr(x) == "Tensor(shape=[2], dtype=Float32, value= <meta>)"
    with pytest.raises(RuntimeError, match="meta device"):
        x.asnumpy()


def test_a_scope_sets_the_default_and_ends():
    outside = Tensor([1.0])
    with ms.DeviceCtx("meta"):
        made = Tensor(np.ones(2)), ops.zeros(2), nn.Dense(2, 2).weight, Parameter(outside), Tensor(outside)
        assert ms.get_context("device_target") == "meta"
    assert [x.is_meta for x in (*made, outside, ops.zeros(2))] == [True] * 5 + [False] * 2


def test_a_network_from_the_meta_device_takes_a_checkpoint():
    ms.save_checkpoint(nn.Dense(2, 2, "ones", "ones"), "net.ckpt")
    for is_read in (False, True):
        with ms.DeviceCtx("meta"):
            net = nn.Dense(2, 2)
        if is_read:
            assert all(t.is_meta for t in net.parameters())
        ms.load_checkpoint("net.ckpt", net)
        assert net(ops.ones((1, 2))).tolist() == [[3, 3]]


@pytest.mark.parametrize("mode", [ms.PYNATIVE_MODE, ms.GRAPH_MODE])
def test_a_cell_takes_its_tensors_along_and_is_the_default_while_it_runs(mode):
    ms.set_context(mode=mode)
    net, home = Masked().to("meta"), ms.to_torch(ops.ones(1)).device
    assert net(ops.ones((3, 2)).to("meta")).is_meta
    assert net(torch.ones(3, 2, device="meta")).is_meta
    assert all(x.is_meta for x in (net.mask, net.shifts[0], *nn.Adam(net.trainable_params()).moment1))
    net.to_empty(device=home)
    net.load_state_dict(Masked().state_dict())
    assert net(ops.ones((1, 2))).tolist() == [[4, 3]]


@with_a_gpu
def test_operands_on_two_devices_meet_and_a_write_stays_with_its_target():
    host, gpu = Tensor([1.0, 2.0]).move_to("CPU"), Tensor([10.0, 20.0])
    results = (
        host + gpu,
        gpu * host,
        ops.concat((host, gpu))[1:3],
        ops.gather(gpu, host.int() - 1, 0),
        host @ ops.eye(2),
    )
    assert [(place(x), x.tolist()) for x in results] == [
        ("cuda", values) for values in ([11, 22], [10, 40], [2, 10], [10, 20], [1, 2])
    ]
    host.add_(gpu)  # in eager code `+=` only rebinds the name
    host[0] = gpu[1]
    assert host.tolist() == [20, 22]
    assert (host.device, gpu.device, host.to(gpu.device).device) == ("CPU", "GPU:0", "GPU:0")
    gradient = ms.grad(lambda x: (x * gpu).sum())(host)
    assert (place(gradient), gradient.tolist()) == ("cpu", [10, 20])


@with_a_gpu
@pytest.mark.parametrize("is_moved_first", [True, False])
@pytest.mark.parametrize("kind", [nn.Adam, nn.SGD, nn.RMSProp, optim.AdamW, mint.optim.Adam])
def test_a_moved_network_trains_as_one_that_stayed(kind, is_moved_first):
    def train(move):
        net = move(Masked()) if is_moved_first else Masked()
        optimizer = kind(net.trainable_params(), 0.1)
        gradients = ms.grad(lambda x: net(x).square().sum(), None, net.trainable_params())
        for step in range(3):
            optimizer(gradients(ops.ones((1, 2))))
            if step == 0:
                move(net)
        return net.dense.weight, {place(p) for p in optimizer.get_parameters()}

    (moved, places), (stayed, _) = train(lambda net: net.to("CPU")), train(lambda net: net)
    assert places == {"cpu"}
    np.testing.assert_allclose(moved.asnumpy(), stayed.asnumpy(), rtol=1e-5)


@with_a_gpu
@pytest.mark.parametrize(("first", "then"), [("GPU", "CPU"), ("CPU", "GPU")])
def test_tensors_follow_the_program_to_another_device(first, then):
    ms.set_context(device_target=first)
    base, net, undrawn = ops.arange(4.0), Masked(), Masked()
    view, weight = base[2:], next(net.parameters())
    ms.set_context(device_target=then)
    base.add_(ops.ones(4))
    assert (view + ops.ones(2)).tolist() == [4, 5]
    assert [each(ops.ones((1, 2))).tolist() for each in (net, undrawn)] == [[[4, 3]]] * 2
    assert {place(x) for x in (view, net.mask, undrawn.dense.bias)} == {weight.device.type} == {place(ops.ones(1))}
