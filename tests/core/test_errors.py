"""An error names the API, the argument and the value."""

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Tensor, nn, ops


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda x: ops.softmax(x, 5), ValueError, "For 'softmax', 'axis' must be in [-2, 2), but got 5."),
        (lambda x: ops.add(x, None), TypeError, "For 'add', 'other' must be a Tensor, but got None."),
        (lambda x: ops.concat([x, 1]), TypeError, "For 'concat', each input must be a Tensor, but got 1."),
        (lambda x: x @ x, ValueError, "For 'matmul', the kernel refused (input=Float32[2, 3], other=Float32[2, 3])"),
        (lambda x: x & x, TypeError, "For 'bitwise_and', the types in (input=Float32[2, 3], other=Float32[2, 3])"),
        (lambda x: nn.Conv2d(1, 1, 3, stride=0), ValueError, "For 'Conv2d', 'stride' must be at least 1, but got 0."),
        (lambda x: nn.Adam([ms.Parameter(x)], -1), ValueError, "For 'Adam', 'learning_rate' must be in [0, inf], but"),
        (lambda x: ops.sqrt(x=x, input=x), TypeError, "For 'sqrt', ['x', 'input'] give one argument twice."),
        (lambda x: Tensor("text"), TypeError, "For 'Tensor', a Tensor is made from a number, a list, an array or a"),
        (
            lambda x: x + Tensor(shape=[None], dtype=ms.int8),
            TypeError,
            "For 'add', a Tensor of shape (-1,) only describes",
        ),
        (
            lambda x: ops.MatMul().add_prim_attr("transpose_x1", True),
            NotImplementedError,
            "For 'MatMul', ms_compat cannot",
        ),
        (lambda x: nn.ReLU().set_boost("less_bn"), NotImplementedError, "For 'set_boost', ms_compat does not support"),
        (lambda x: ms.set_api(2.1), ValueError, "For 'set_api', 'release' must be a string from '1.10' to '2.10'"),
    ],
)
def test_message(call, kind, message):
    with pytest.raises(kind) as caught:
        call(ops.ones((2, 3)))
    assert str(caught.value).startswith(message)


def test_tensors_on_two_devices_are_no_error_of_shape():
    with pytest.raises(RuntimeError, match=r"For 'concat', the tensors in .* are on cpu and meta"):
        ops.concat([ms.from_torch(torch.ones(2, device=place)) for place in ("cpu", "meta")])


def test_old_keyword_names():
    x = Tensor([[4.0, 9.0]])
    assert ops.sqrt(x=x).tolist() == [[2, 3]]
    assert ops.transpose(x, input_perm=(1, 0)).shape == ops.tile(x[0, :1], multiples=(2, 1)).shape == (2, 1)


@pytest.mark.parametrize("array", [np.arange(3, dtype=">i4"), np.broadcast_to(np.arange(3, dtype="i4"), 3)])
def test_big_endian_and_read_only_arrays_are_no_error(array):
    assert Tensor(array).tolist() == Tensor.from_numpy(array).tolist() == [0, 1, 2]
