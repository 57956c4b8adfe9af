"""The random operators. Each draws from the place that a `seed` and an `offset` name, as `Generator._step` gives."""

from __future__ import annotations

import torch

from ms_compat import mint
from ms_compat._core import checks, rng
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.dtypes import int64
from ms_compat._core.errors import op
from ms_compat._ops._naming import known_as
from ms_compat.common.generator import Generator
from ms_compat.common.tensor import Tensor
from ms_compat.mint.auto_generate._declaring import Table


def _at(seed: Tensor | int, offset: Tensor | int) -> Generator:
    stream = rng.fixed(checks.integer("seed", seed), checks.integer("offset", offset))
    return Generator().manual_seed(stream._seed)


@op
@known_as("DropoutExt")
def _dropout(input: Tensor, p: float, seed: Tensor, offset: Tensor) -> tuple[Tensor, Tensor]:
    """The result, and what was kept: a bit for each element, lowest first, padded to a multiple of 128."""
    t, p = checks.floating("input", unwrap(input)), checks.real("p", p, 0, 1)
    size = -(-t.numel() // 128) * 128
    kept = torch.rand(size, generator=_at(seed, offset).on(t.device), device=t.device) >= p
    bits = kept.view(-1, 8).to(torch.uint8) << torch.arange(8, dtype=torch.uint8, device=t.device)
    scale = 1 / (1 - p) if p < 1 else 0.0
    return wrap(t * kept[: t.numel()].view(t.shape) * scale), wrap(bits.sum(1, dtype=torch.uint8))


def _normal(mean: Tensor | float, std: Tensor | float, seed: Tensor, offset: Tensor) -> Tensor:
    return mint.normal(mean, std, generator=_at(seed, offset))


TABLE: Table = {
    "BernoulliExt": lambda input, seed, offset: mint.bernoulli(input, generator=_at(seed, offset)),
    "DropoutExt": _dropout,
    "InplaceBernoulliScalar": lambda input, p, seed, offset: input.bernoulli_(p, generator=_at(seed, offset)),
    "InplaceBernoulliTensor": lambda input, p, seed, offset: input.bernoulli_(p, generator=_at(seed, offset)),
    "InplaceExponential": lambda input, lambd, seed, offset: input.exponential_(lambd, generator=_at(seed, offset)),
    "InplaceNormal": lambda input, mean, std, seed, offset: input.normal_(mean, std, generator=_at(seed, offset)),
    "InplaceRandom": lambda input, from_=0, to=None, seed=0, offset=0: input.random_(
        from_, to, generator=_at(seed, offset)
    ),
    "InplaceUniform": lambda input, from_, to, seed, offset: input.uniform_(from_, to, generator=_at(seed, offset)),
    "MultinomialExt": lambda input, num_samples, replacement, seed, offset: mint.multinomial(
        input, num_samples, replacement, generator=_at(seed, offset)
    ),
    "NormalFloatFloat": lambda mean, std, size, seed, offset: mint.normal(mean, std, size, _at(seed, offset)),
    "NormalFloatTensor": _normal,
    "NormalTensorFloat": _normal,
    "NormalTensorTensor": _normal,
    "RandExt": lambda shape, seed, offset, dtype=None, device=None: mint.rand(
        shape, generator=_at(seed, offset), dtype=dtype, device=device
    ),
    "RandInt": lambda low, high, shape, seed, offset, dtype=None, device=None: mint.randint(
        low, high, shape, generator=_at(seed, offset), dtype=dtype, device=device
    ),
    "RandIntLike": lambda input, low, high, seed, offset, dtype=None, device=None: mint.randint(
        low, high, input.shape, generator=_at(seed, offset), dtype=dtype or input.dtype, device=device
    ),
    "RandLikeExt": lambda tensor, seed, offset, dtype=None, device=None: mint.rand(
        tensor.shape, generator=_at(seed, offset), dtype=dtype or tensor.dtype, device=device
    ),
    "Randn": lambda shape, seed, offset, dtype=None, device=None: mint.randn(
        shape, generator=_at(seed, offset), dtype=dtype, device=device
    ),
    "RandnLike": lambda input, seed, offset, dtype=None, device=None: mint.randn(
        input.shape, generator=_at(seed, offset), dtype=dtype or input.dtype, device=device
    ),
    "RandpermExt": lambda n, seed, offset, dtype=int64: mint.randperm(n, generator=_at(seed, offset), dtype=dtype),
    "UniformExt": lambda tensor, a, b, seed, offset: mint.zeros_like(tensor).uniform_(
        a, b, generator=_at(seed, offset)
    ),
}
