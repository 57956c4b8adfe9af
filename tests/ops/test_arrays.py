"""The array operators against NumPy, on random input and where no release has a working CPU kernel."""

import random

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import Tensor, mint, nn, ops

SEEDS = range(40)
TYPES = ["bool", "int8", "uint8", "uint16", "uint32", "uint64", "int64", "float16", "float64", "complex64"]


def some_array(dice, ndim, dtype="float32"):
    shape = [dice.randint(2, 4) for _ in range(ndim)]
    return np.arange(1, np.prod(shape) + 1).reshape(shape).astype(dtype)


def check(actual, expected):
    np.testing.assert_array_equal(actual.asnumpy(), expected, strict=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_strided_slice_is_numpy_indexing(seed):
    dice = random.Random(seed)
    x = some_array(dice, 4)
    kinds = dice.sample(["slice", "slice", "shrink_axis", "new_axis", "new_axis", "ellipsis"], dice.randint(1, 5))
    masks = dict.fromkeys(["begin", "end", "shrink_axis", "new_axis", "ellipsis"], 0)
    index, bounds = [], []
    for bit, kind in enumerate(kinds):
        start, stop, step = dice.randint(-2, 1), dice.randint(-6, 6), dice.choice([-2, -1, 1, 3])
        dropped = [name for name in ("begin", "end") if dice.random() < 0.4] if kind == "slice" else [kind]
        for name in dropped:
            masks[name] |= 1 << bit
        span = slice(None if "begin" in dropped else start, None if "end" in dropped else stop, step)
        index.append({"slice": span, "shrink_axis": start, "new_axis": None, "ellipsis": ...}[kind])
        bounds.append((start, stop, step))
    sliced = ops.StridedSlice(**{f"{name}_mask": mask for name, mask in masks.items()})
    check(sliced(Tensor(x), *zip(*bounds, strict=True)), x[tuple(index)])
    taken = np.isin(x, x[tuple(index)]).astype("float32")
    check(ms.grad(lambda x: sliced(x, *zip(*bounds, strict=True)))(Tensor(x)), taken)


@pytest.mark.parametrize("seed", SEEDS)
def test_padding_is_numpy_padding(seed):
    dice = random.Random(seed)
    x = some_array(dice, dice.randint(3, 4), dice.choice([*TYPES, *["float32"] * 5]))
    widths = tuple((dice.randrange(n), dice.randrange(n)) for n in x.shape)
    for mode in ("CONSTANT", "REFLECT", "SYMMETRIC"):
        check(nn.Pad(widths, mode)(Tensor(x)), np.pad(x, widths, mode.lower()))
    widths = ((0, 0),) * (x.ndim - 2) + widths[-2:]
    for ours, theirs in (("reflect", "reflect"), ("replicate", "edge"), ("circular", "wrap")):
        check(ops.pad(Tensor(x), widths[-1] + widths[-2], ours), np.pad(x, widths, theirs))
    check(ops.pad(Tensor(x), widths[-1] + widths[-2], value=3), np.pad(x, widths, constant_values=3))


@pytest.mark.parametrize("dtype", TYPES)
def test_moving_values_keeps_every_type(dtype):
    x = some_array(random.Random(0), 2, dtype)
    t = Tensor(x)
    check(ops.roll(t, 2), np.roll(x, 2))
    check(ops.roll(t, (1, -4, 1), (0, 1, 0)), np.roll(x, (1, -4, 1), (0, 1, 0)))
    check(ops.flip(t, (1,)), x[:, ::-1])
    check(ops.rot90(t, 1, (0, 1)), np.rot90(x))
    check(ops.strided_slice(t, (2,), (0,), (-1,)), x[2:0:-1])
    check(ops.tril(t, 1), np.tril(x, 1))
    check(ops.matrix_band_part(t, 0, -1), np.triu(x))
    check(ops.diag(t[0]), np.diag(x[0]))
    check(mint.diag(t, 1), np.diag(x, 1))
    check(ops.matrix_diag_part(t, 1), np.diag(x, 1))
    check(ops.matrix_diag(t[0], -1), np.diag(x[0], -1))
    check(ops.repeat_elements(t, 2, -1), np.repeat(x, 2, -1))
    check(ops.meshgrid(t[0], t[1])[0], np.meshgrid(x[0], x[1])[0])
    check(ops.dstack([t, t]), np.dstack([x, x]))
    check(ops.slice_scatter(t, t[:1], 0, 1, 2)[1], x[0])
    check(ops.reverse_sequence(t, Tensor([x.shape[1]] * len(x)), 1), x[:, ::-1])
    check(ops.full_like(t, 1), np.ones_like(x))


@pytest.mark.parametrize("align", ["RIGHT_LEFT", "LEFT_RIGHT", "LEFT_LEFT", "RIGHT_RIGHT"])
@pytest.mark.parametrize("seed", SEEDS[:10])
def test_a_packed_band_unpacks_to_itself(seed, align):
    dice = random.Random(seed)
    x = some_array(dice, 3)
    low, high = sorted(dice.randint(1 - x.shape[1], x.shape[2] - 1) for _ in range(2))
    packed = ops.matrix_diag_part(Tensor(x), (low, high), -1, align)
    band = np.triu(np.tril(x, high), low)
    check(ops.matrix_diag(packed, (low, high), *x.shape[1:], 0, align), band)
    check(ops.matrix_set_diag(Tensor(-x), packed, (low, high), align), 2 * band - x)


@pytest.mark.parametrize("length", [-1, 4])
@pytest.mark.device_assert
def test_reverse_sequence_refuses_a_length_outside_the_axis(length):
    with pytest.raises(ValueError, match="reverse_sequence"):
        ops.reverse_sequence(ops.ones((2, 3)), Tensor([1, length]), 1)


def test_unravel_index_refuses_an_index_past_the_end():
    with pytest.raises(ValueError, match=r"'indices' must be in \[0, 6\)"):
        ops.UnravelIndex()(Tensor([6]), Tensor([2, 3]))


def test_filling_in_place_returns_the_tensor_and_reaches_its_views():
    x = ops.ones((2, 2))
    row = x[0]
    assert x.fill_(3) is x and x.fill_diagonal_(5) is x
    check(row, np.float32([5, 3]))
    weight = ms.Parameter(x.copy())
    assert weight.zero_() is weight
    check(weight, np.zeros((2, 2), "float32"))


def test_arange_of_mint_keeps_double_precision():
    np.testing.assert_allclose(mint.arange(0, 1, 0.1, dtype=ms.float64).asnumpy(), np.arange(0, 1, 0.1), rtol=1e-15)
