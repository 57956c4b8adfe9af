"""Linear algebra that MindSpore cannot run on a CPU, or gets wrong there, against NumPy and the maths."""

import math

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Tensor, mint, ops
from ms_compat.common import COOTensor, CSRTensor
from ms_compat.scipy import linalg


def random(*shape, seed=0, dtype=np.float64):
    values = np.random.RandomState(seed).standard_normal((2, *shape))
    return (values[0] + 1j * values[1] if np.dtype(dtype).kind == "c" else values[0]).astype(dtype)


def close(actual, expected, atol=1e-9):
    np.testing.assert_allclose(actual.asnumpy(), expected, atol=atol, rtol=0)


@pytest.mark.parametrize("spelling", [ops.matrix_exp, ops.MatrixExp()])
def test_matrix_exp_is_the_power_series(spelling):
    a = random(2, 3, 3)
    close(spelling(Tensor(a)), sum(np.linalg.matrix_power(a, k) / float(math.factorial(k)) for k in range(40)))


@pytest.mark.parametrize(
    "matrix", [random(3, 4, 4, dtype=complex), 1e4 * random(3, 3), [[-1, 0], [0, 2]], [[-2, 1], [0, -2]], np.eye(2)]
)
def test_matrix_logarithm_is_the_principal_inverse_of_exp(matrix):
    a = np.array(matrix, complex)
    logarithm = ops.MatrixLogarithm()(Tensor(a))
    close(ops.matrix_exp(logarithm), a, atol=1e-8 * np.abs(a).max())
    angles = np.linalg.eigvals(logarithm.asnumpy()).imag
    assert (angles > -np.pi + 1e-6).all() and (angles < np.pi + 1e-6).all()


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
@pytest.mark.parametrize("shape", [(2, 4, 3), (3, 5)])
def test_factors_multiply_back(shape, dtype):
    a = random(*shape, dtype=dtype)
    s, u, v = (part.asnumpy() for part in ops.svd(Tensor(a)))
    np.testing.assert_allclose(u * s[..., None, :] @ v.conj().swapaxes(-1, -2), a)
    close(ops.matmul(*ops.qr(Tensor(a))), a)
    close(ops.pinv(Tensor(a)), np.linalg.pinv(a))


def test_eigenvectors_follow_their_sorted_values():
    a = random(3, 4, 4)
    values, vectors = (part.asnumpy() for part in ops.eig(Tensor(a)))
    np.testing.assert_allclose(a @ vectors, vectors * values[:, None, :], atol=1e-9)
    assert (np.diff(np.abs(values)) > -1e-9).all()
    close(Tensor(a).eigvals(), values)


def test_a_singular_matrix_gives_no_plausible_number():
    singular = Tensor([[1.0, 2.0], [2.0, 4.0]])
    assert not np.isfinite(ops.inverse(singular).asnumpy()).any()
    assert ops.cond(singular, 1) == np.inf
    assert ops.cond(singular * 0) == np.inf


def test_lstsq_is_the_shortest_solution():
    a, b = np.ones((3, 2)), random(3, 1)
    close(ops.lstsq(Tensor(a), Tensor(b)), np.linalg.lstsq(a, b, rcond=None)[0])


@pytest.mark.parametrize("trans", [0, 1, 2])
def test_scipy_solvers_transpose(trans):
    a, b = random(3, 3, dtype=complex), random(3, seed=1, dtype=complex)
    orient = [np.asarray, np.transpose, lambda m: m.conj().T][trans]
    close(linalg.lu_solve(linalg.lu_factor(Tensor(a)), Tensor(b), trans), np.linalg.solve(orient(a), b))
    batch = linalg.solve_triangular(Tensor(a[None]), Tensor(b[None]), trans)
    close(batch, np.linalg.solve(orient(np.triu(a)), b)[None])


@pytest.mark.parametrize(
    "equation", ["ii", "ii->i", "ij,kj", "...i,i...->...", "ij,jk,kl->li", "i,j->ij", "bhqd,bhkd->bhqk"]
)
def test_einsum_follows_numpy(equation):
    terms = equation.partition("->")[0].replace("...", "x").split(",")
    arrays = [random(*[3] * len(term), seed=seed) for seed, term in enumerate(terms)]
    close(ops.einsum(equation, *map(Tensor, arrays)), np.einsum(equation, *arrays))


def test_a_beta_of_zero_ignores_the_input():
    a = random(1, 2, 2)
    close(mint.baddbmm(Tensor(np.full((1, 2, 2), np.nan)), Tensor(a), Tensor(a), beta=0, alpha=2), 2 * a @ a)


def test_norms_stay_finite():
    assert ops.norm(Tensor([300, 400], ms.float16)) == 500
    assert ops.norm(Tensor(np.zeros((0, 2)))) == 0
    close(ops.L2Normalize()(Tensor([300, 400], ms.float16)), [0.6, 0.8], atol=1e-3)
    close(ms.grad(lambda x: ops.norm(x))(Tensor([0.0, 0.0])), [0, 0])


def test_an_order_needs_one_or_two_axes():
    with pytest.raises(ValueError, match="For 'norm', 'dim' must name 1 or 2 axes"):
        ops.norm(Tensor(random(2, 2, 2)), 2)


@pytest.mark.parametrize("seed", range(4))
def test_sparse_arithmetic_is_the_dense_one(seed):
    a, b = (np.where(random(4, 5, seed=s + 9) > 0.3, random(4, 5, seed=s), 0) for s in (seed, seed + 4))
    x, y = Tensor(a).to_csr(), Tensor(b).to_csr()
    close((x - y).to_dense(), a - b)
    close((x.to_coo() + y.to_coo()).to_dense(), a + b)
    close(ops.csr_mm(x, y, trans_a=True).to_dense(), a.T @ b)
    close(x.mm(Tensor(b.T)), a @ b.T)
    close(ops.coo_concat([x.to_coo(), y.to_coo()], 1).to_dense(), np.hstack([a, b]))


def test_a_sparse_matrix_may_hold_nothing():
    empty = Tensor(np.zeros((2, 3))).to_csr()
    close((empty + empty).to_dense(), np.zeros((2, 3)))
    close(ops.csr_mm(empty, empty, trans_b=True).to_dense(), np.zeros((2, 2)))


def test_blocks_of_a_csr_tensor_broadcast():
    values, other = random(3, 2), random(1, 3, 2, seed=1)
    x = CSRTensor(Tensor([0, 1, 3]), Tensor([2, 0, 1]), Tensor(values), (2, 3, 2))
    dense = np.zeros((2, 3, 2))
    dense[[0, 1, 1], [2, 0, 1]] = values
    close((x * Tensor(other)).to_dense(), dense * other)
    close(x.sum(1), dense.sum(1, keepdims=True))


def test_the_gradient_of_coalesce_follows_the_sorting():
    def merged(t):
        return ms.to_torch(COOTensor(Tensor([[1, 2], [0, 1], [1, 2]]), ms.from_torch(t), (3, 4)).coalesce().values)

    assert torch.autograd.gradcheck(merged, ms.to_torch(Tensor(random(3))).requires_grad_())


def test_mints_einsum_promotes_its_operands():
    positions, rates = np.arange(3), np.array([0.5, 0.25], np.float32)
    found = ms.mint.einsum("..., f -> ... f", ms.Tensor(positions), ms.Tensor(rates))
    assert (found.dtype, found.tolist()) == (ms.float32, np.outer(positions, rates).tolist())
