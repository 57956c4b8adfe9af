import mindspore as ms
import pytest
from mindspore import _c_expression, ops


def test_blank_tensors():
    blanks = _c_expression.Tensor(ms.int8, (2, 3)), _c_expression.pyboost_empty([(2, 3), ms.int8, None])
    assert [(type(x), x.shape, x.dtype) for x in blanks] == [(ms.Tensor, (2, 3), ms.int8)] * 2


@pytest.mark.parametrize(
    ("to_host", "expected"), [(True, ([12, 1, 10], [10, 11, 12])), (False, ([0, 1, 2], [2, 11, 0]))]
)
def test_swap_cache_copies_blocks_one_way(to_host, expected):
    host, device = ops.arange(3.0).reshape(3, 1), ms.Parameter(ops.arange(10.0, 13).reshape(3, 1))
    _c_expression.swap_cache(host, device, ms.Tensor([[0, 2], [2, 0]]), to_host)
    assert (host[:, 0].tolist(), device[:, 0].tolist()) == expected
