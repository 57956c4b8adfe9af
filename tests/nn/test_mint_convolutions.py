"""The members of `mint`'s convolution layers, which MindSpore cannot run on a CPU. torch's layers are the oracle."""

import pytest
import torch
from numpy.testing import assert_allclose

from ms_compat import Tensor, mint
from tests.oracle import floats


def twins(name, **settings):
    ours, theirs = getattr(mint.nn, name)(2, 2, 3, **settings), getattr(torch.nn, name)(2, 2, 3, **settings)
    theirs.load_state_dict({path: torch.tensor(p.asnumpy()) for path, p in ours.parameters_and_names()})
    return ours, theirs, floats(1, 2, *[7] * int(name[-2]))


@pytest.mark.parametrize(
    "name, given, later",
    [
        ("Conv1d", {}, {"stride": (2,)}),
        ("Conv2d", {"padding": 1}, {"padding": (0, 2)}),
        ("Conv2d", {"padding": "same"}, {"dilation": (2, 2)}),
        ("Conv2d", {"padding": (1, 2)}, {"padding_mode": "circular"}),
        ("Conv2d", {"padding": "same", "dilation": (1, 2), "padding_mode": "reflect"}, {"stride": (2, 1)}),
        ("Conv3d", {}, {"padding": (1, 0, 1), "stride": (1, 2, 2)}),
        ("ConvTranspose2d", {}, {"stride": (2, 2), "padding": (1, 0)}),
        ("ConvTranspose2d", {"stride": 2}, {"output_padding": (1, 0)}),
    ],
)
def test_a_setting_that_is_changed_later(name, given, later):
    ours, theirs, x = twins(name, **given)
    ours(x)
    for layer in (ours, theirs):
        for key, value in later.items():
            setattr(layer, key, value)
    assert_allclose(ours(x).asnumpy(), theirs(torch.tensor(x.asnumpy())).detach(), atol=1e-5)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_the_operator_can_be_called_and_replaced(rank):
    ours, theirs, x = twins(f"Conv{rank}d", padding=1)
    convolve, expected = getattr(ours, f"conv{rank}d"), theirs(torch.tensor(x.asnumpy())).detach()
    setattr(ours, f"conv{rank}d", lambda x, *rest: convolve(x, *rest) + Tensor(1.0))
    assert_allclose(ours(x).asnumpy(), expected + 1, atol=1e-5)


def test_a_subclass_can_ask_for_the_output_padding():
    """With a stride of 3, a kernel of 2 turns 4 rows into 11."""
    layer, x = mint.nn.ConvTranspose2d(1, 1, 2, 3, output_padding=(1, 0)), mint.ones((1, 1, 4, 4))
    window = layer.stride, layer.padding, layer.kernel_size, 2, layer.dilation
    assert [layer._output_padding(x, size, *window) for size in (None, (11, 13))] == [(1, 0), (0, 2)]
