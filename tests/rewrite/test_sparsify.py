"""`sparsify`, against NumPy on the dense matrix."""

import mindspore as ms
import numpy as np
import pytest
from mindspore import COOTensor, CSRTensor, Tensor, nn, ops
from mindspore.rewrite import ArgType, SparseFunc, sparsify

CSR, COO, DENSE = ArgType.CSR, ArgType.COO, ArgType.NONSPARSE
A = np.array([[0, 2, 0], [-1, 0, 3]], np.float32)
V = np.array([[1], [2], [-3]], np.float32)


def given(net, a=None, arg_types=(CSR, DENSE), rules=None):
    result = sparsify(net, arg_types, rules)(Tensor(A).to_csr() if a is None else a, Tensor(V))
    return (result if isinstance(result, Tensor) else result.to_dense()).asnumpy()


def cell(function):
    return type("Net", (nn.Cell,), {"construct": function})()


class Product(nn.Cell):
    def __init__(self):
        super().__init__()
        self.gain = ms.Parameter(Tensor(2.0))

    def construct(self, a, v):
        return ops.matmul(a, v) * self.gain


def rectified(a, negate=False):
    return ops.relu(-a if negate else a)


class Nested(nn.Cell):
    def __init__(self):
        super().__init__()
        self.product, self.tanh = Product(), ops.Tanh()

    def halves(self, a):
        return rectified(a), rectified(a, negate=True)

    def construct(self, a, v):
        above, below = self.halves(a)
        for _ in range(2):
            below = self.tanh(below)
        if v.ndim == 2:
            above = ops.mul(above, v.T)
        return self.product(above, v) - self.product(v=v, a=below) + ops.reduce_sum(a, 1)


DIFFERENCE = np.maximum(A, 0) * V.T - np.tanh(np.tanh(np.maximum(-A, 0)))


@pytest.mark.parametrize("arg_types", [(CSR, DENSE), {0: CSR}, {"a": CSR}])
def test_a_product(arg_types, release):
    net = Product()
    np.testing.assert_equal(given(net, arg_types=arg_types), A @ V * 2)
    np.testing.assert_equal(net(Tensor(A), Tensor(V)).asnumpy(), A @ V * 2)


def test_functions_methods_and_cells_are_followed(release):
    np.testing.assert_allclose(given(Nested()), 2 * DIFFERENCE @ V + A.sum(1, keepdims=True), 1e-6)


def test_the_result_shares_its_parameters():
    net = Nested()
    new, a = sparsify(net, {0: CSR}), Tensor(A).to_csr()
    assert [id(x) for x in new.trainable_params()] == [id(net.product.gain)]
    gradient = ms.grad(new, None, net.product.gain)(a, Tensor(V))
    np.testing.assert_allclose(gradient.asnumpy(), (DIFFERENCE @ V).sum(), 1e-6)


def test_coo():
    def construct(self, a, v):
        return ops.matmul(ops.sin(ops.abs(a)).to_csr(), v)

    np.testing.assert_allclose(given(cell(construct), Tensor(A).to_coo(), {0: COO}), np.sin(abs(A)) @ V, 1e-6)


def annotated(a: CSRTensor, v: Tensor) -> Tensor:
    return a.mv(v) + 1


def for_coo(a: COOTensor, v: Tensor) -> Tensor:
    raise AssertionError


def bare(a, v):
    return a.mv(v) + 1


@pytest.mark.parametrize(
    ("rule", "offset"),
    [
        (annotated, 1),
        ([annotated, for_coo], 1),
        (SparseFunc(bare, [CSR, DENSE], [DENSE]), 1),
        ("csr_mm", 0),
        (for_coo, 0),
    ],
)
def test_a_rule_of_the_user_comes_first(rule, offset):
    np.testing.assert_equal(given(Product(), rules={ops.matmul: rule}), (A @ V + offset) * 2)


def no_rule(self, a, v):
    return ops.cumsum(a, 0)


def two_kinds(self, a, v):
    if v.ndim:
        a = a.to_dense()
    return ops.matmul(a, v)


def endless(self, a, v):
    return self.construct(a, v)


@pytest.mark.parametrize(
    ("net", "options", "kind", "message"),
    [
        (Product(), {"arg_types": [CSR, DENSE]}, ValueError, "'arg_types'"),
        (Product(), {"arg_types": (CSR,)}, ValueError, "'arg_types'"),
        (Product(), {"arg_types": {0: CSR, "v": DENSE}}, ValueError, "'arg_types'"),
        (Product(), {"rules": {ops.matmul: bare}}, ValueError, "needs annotations"),
        (Product(), {"rules": {ops.matmul: "print(1)"}}, ValueError, r"print\(1\)"),
        (cell(no_rule), {}, ValueError, "no sparse rule for 'ops.cumsum'"),
        (cell(two_kinds), {}, ValueError, "'a'.*depends on the path"),
        (cell(endless), {}, RuntimeError, "more than 10 deep"),
    ],
)
def test_refusals(net, options, kind, message):
    with pytest.raises(kind, match=message):
        given(net, **options)
