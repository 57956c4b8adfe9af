"""`mindspore.numpy` against NumPy on seeded random input, and where MindSpore's own results are plainly wrong."""

import numpy as np
import pytest
import torch

import ms_compat as ms
import ms_compat.numpy as mnp

SEEDS = range(8)


def draw(rng, ndim=None, shortest=1):
    shape = rng.integers(shortest, 5, ndim or rng.integers(1, 4))
    return rng.standard_normal(shape).astype(np.float32)


def assert_same(actual, expected):
    if isinstance(expected, tuple | list):
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair)
    else:
        assert actual.shape == np.shape(expected)
        np.testing.assert_allclose(actual.asnumpy(), expected, rtol=1e-4, atol=1e-5)


def check(name, *args, **kwargs):
    ours = [ms.Tensor(arg) if isinstance(arg, np.ndarray) else arg for arg in args]
    assert_same(getattr(mnp, name)(*ours, **kwargs), getattr(np, name)(*args, **kwargs))


@pytest.fixture(params=SEEDS)
def rng(request):
    return np.random.default_rng(request.param)


def test_pad(rng):
    x = draw(rng)
    widths = rng.integers(0, 10, (x.ndim, 2)).tolist()
    values = rng.integers(1, 4, (x.ndim, 2)).tolist()
    check("pad", x, widths, "constant", constant_values=values)
    check("pad", x, widths, "linear_ramp", end_values=values)
    check("pad", x, widths, "edge")
    for mode in ("mean", "maximum", "minimum"):
        check("pad", x, widths, mode, stat_length=values)
    # Older NumPy breaks the period when it pads unevenly by more than the axis.
    for mode in ("reflect", "symmetric"):
        for kind in ("even", "odd"):
            check("pad", x, widths[0][0], mode, reflect_type=kind)
    check("pad", x, widths[0][0], "wrap")


def test_rearranging(rng):
    x = draw(rng, 3)
    a, b, _ = (rng.permutation(3) - rng.choice([0, 3])).tolist()
    shift = int(rng.integers(-9, 9))
    check("rollaxis", x, a, int(rng.integers(-3, 4)))
    check("moveaxis", x, a, b)
    check("roll", x, (shift, 1), (a, b))
    check("rot90", x, shift, (a, b))
    check("flip", x, (a, b))
    check("expand_dims", x, (a, 4) if a >= 0 else (a, 0))
    check("array_split", x, int(rng.integers(1, x.shape[a] + 1)), a)
    check("take_along_axis", x, np.argsort(x, a), a)
    check("diagonal", x, shift % 3 - 1, a, b)
    check("trace", x, shift % 3 - 1, a, b)


def test_products(rng):
    a, b = draw(rng), draw(rng)
    check("kron", a, b)
    check("outer", a, b)
    check("inner", a, np.resize(b, (*b.shape[:-1], a.shape[-1])))
    check("dot", a, np.resize(b, (*b.shape[:-1], a.shape[-1], 2)))
    for mode in ("full", "same", "valid"):
        check("convolve", a.ravel(), b.ravel(), mode)
        check("correlate", a.ravel(), b.ravel(), mode)


def test_norm(rng):
    x = draw(rng, 3)
    axes, keep = tuple(rng.permutation(3)[:2].tolist()), bool(rng.integers(2))
    for order in (None, 1, -1, np.inf, -np.inf):
        assert_same(mnp.norm(ms.Tensor(x), order, axes, keep), np.linalg.norm(x, order, axes, keep))
        assert_same(mnp.norm(ms.Tensor(x), order, axes[0], keep), np.linalg.norm(x, order, axes[0], keep))


def test_sampled_values(rng):
    x, points = draw(rng, 2, shortest=3), np.sort(rng.standard_normal(5)).astype(np.float32)
    check("gradient", x, 2, 0.5)
    check("diff", x, 2, 0, 1.0, x)
    check("unwrap", x * 9, axis=0)
    check("interp", x, points, np.cos(points))
    check("cov", x, x[::-1].copy(), fweights=rng.integers(1, 4, x.shape[1]).tolist(), aweights=abs(x[0]).tolist())
    check("corrcoef", x)
    check("polyval", points, x)
    check("polyint", points, 2, [1, 2])


def test_binning(rng):
    points, weights = rng.standard_normal((40, 2)).astype(np.float32), rng.random(40).tolist()
    edges = np.sort(points[:6, 0])
    for side in ("left", "right"):
        check("searchsorted", edges, points, side)
        check("digitize", points, edges[::-1].copy(), side == "right")
    check("histogram", points[:, 0], edges, weights=weights, density=True)
    check("histogram", points.astype(np.float64) / 3, 7)
    check("histogramdd", points, [3, 4], [(-1, 1), (-2, 0.5)], weights=weights)
    check("bincount", rng.integers(0, 9, 40), weights, 12)


def test_sets_and_indices(rng):
    a, b = rng.integers(0, 12, (2, 5)), rng.integers(0, 12, 6)
    check("isin", a, b)
    check("isin", a, b.ravel()[:1])
    check("setdiff1d", a, b)
    check("intersect1d", a, b, return_indices=True)
    for order in "CF":
        check("unravel_index", a, (2, 3, 2), order)
        check("ravel_multi_index", a, (3, 4), "wrap", order)


def test_ihfftn_inverts_hfftn(rng):
    x = draw(rng, 2, shortest=2)
    assert_same(mnp.fft.ihfftn(ms.Tensor(x)), np.fft.rfftn(x).conj() / x.size)
    assert_same(mnp.fft.hfftn(mnp.fft.ihfftn(ms.Tensor(x)), x.shape), x)


LARGE = np.array([2**24 + 1, 2**24 + 3, 5], np.int64)
EDGES = np.array([[np.inf, np.nan], [0, -np.inf]], np.float32)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("arange", (2**24, 2**24 + 4)),
        ("roll", (LARGE, 1)),
        ("flip", (LARGE,)),
        ("diff", (LARGE,)),
        ("cumprod", (LARGE,)),
        ("remainder", (LARGE, 2)),
        ("gcd", (LARGE, 2)),
        ("convolve", (LARGE, LARGE[2:])),
        ("searchsorted", (LARGE[:2], 2**24 + 1)),
    ],
)
def test_large_integers_are_exact(name, args):
    ours = getattr(mnp, name)(*[ms.Tensor(arg) if isinstance(arg, np.ndarray) else arg for arg in args])
    assert ours.tolist() == getattr(np, name)(*args).tolist()


@pytest.mark.parametrize("name", ["tril", "triu", "diag", "diagflat", "sign", "cbrt"])
def test_zero_and_infinity_make_no_nan(name):
    check(name, EDGES)


def test_extreme_values():
    check("logaddexp", np.float32([500]), np.float32([499]))
    assert_same(mnp.nanmax([[np.nan, np.nan], [1, np.nan]], 1), np.float32([np.nan, 1]))
    check("amax", np.zeros((0, 2), np.float32), 0, initial=1.5)
    assert mnp.log1p(1e-10).tolist() == pytest.approx(1e-10)


def test_dtype_is_honoured():
    assert mnp.full(2, [1, 2], "float16").dtype is ms.float16
    assert mnp.maximum([1, 3], 2.5, ms.float32).tolist() == [2.5, 3]
    assert mnp.zeros((0, 2), "int64").dtype is ms.int64
    assert mnp.promote_types(ms.uint16, ms.float64) is ms.float64


@pytest.mark.parametrize(
    "function",
    [
        lambda x: mnp.fliplr(x),
        lambda x: mnp.rot90(x),
        lambda x: mnp.pad(x, (5, 4), "reflect", reflect_type="odd"),
        lambda x: mnp.convolve(x.ravel(), x[0]),
    ],
)
def test_gradients_through_a_reversal(function):
    x = torch.arange(6, dtype=torch.float64).cos().reshape(2, 3).requires_grad_()
    assert torch.autograd.gradcheck(lambda t: ms.to_torch(function(ms.from_torch(t))), x)


def test_random_values_repeat_and_keep_their_bounds():
    def samples():
        ms.set_seed(3)
        return [x.asnumpy() for x in (mnp.rand(2000), mnp.randn(2000), mnp.randint(-2, 3, 2000))]

    uniform, normal, whole = samples()
    np.testing.assert_equal(samples(), [uniform, normal, whole])
    assert uniform.min() >= 0 and uniform.max() < 1 and abs(uniform.mean() - 0.5) < 0.05
    assert abs(normal.mean()) < 0.1 and abs(normal.std() - 1) < 0.1
    assert set(whole.tolist()) == {-2, -1, 0, 1, 2}


def test_a_star_import_brings_what_mindspore_lists():
    names = {}
    exec("from mindspore.numpy import *", names)
    assert names["sum"] is mnp.sum and names["float32"] is ms.float32
    assert not {"round", "copy", "pi", "torch", "dtypes"} & set(names)


def test_the_sum_of_nothing_is_zero():
    assert mnp.sum(ms.Tensor(np.zeros((2, 0), np.float32))).tolist() == 0
