"""What the tests of `prim` share."""

import numpy as np

import ms_compat as ms
from ms_compat import prim


def normal(*shape, seed=0, dtype=np.float64):
    return ms.Tensor(np.asarray(np.random.default_rng(seed).normal(size=shape), dtype))


def like(variables, seed):
    """A random Tensor for each variable or Tensor."""
    return [normal(*v.shape, seed=seed + place).astype(v.dtype) for place, v in enumerate(variables)]


def assert_close(actual, expected, tolerance=1e-9):
    for ours, theirs in zip(actual, expected, strict=True):
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        np.testing.assert_allclose(ours.asnumpy(), theirs.asnumpy(), rtol=tolerance, atol=tolerance)


def constants(block, tensors):
    """A variable of `block` for each Tensor."""
    return [prim.apply(lambda _, t=t: t.copy(), block.inputs[0]) for t in tensors]


def types(block):
    return [op.type for op in block.ops]
