"""Primitives for dropout."""

import torch

from ms_compat._core import checks, rng
from ms_compat._core.base import unwrap
from ms_compat._core.errors import api, op
from ms_compat._ops import dropping
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["Dropout"]


class Dropout(Primitive):
    """Keep each element with probability `keep_prob`. It returns the result and the mask."""

    @api
    def __init__(self, keep_prob: float = 0.5, Seed0: int = 0, Seed1: int = 0) -> None:
        super().__init__()
        self.keep_prob = checks.real("keep_prob", keep_prob, 0, 1, "(]")
        self.seed0 = checks.integer("Seed0", Seed0, at_least=0)
        self.seed1 = checks.integer("Seed1", Seed1, at_least=0)
        self._generator: torch.Generator | None = None

    @op
    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor]:
        t = unwrap(x)
        if self._generator is None and (self.seed0 or self.seed1):
            self._generator = rng.new_stream(self.seed0 << 64 | self.seed1, t.device)
        return dropping.dropout_with_mask(t, self.keep_prob, self._generator)
