"""Losses."""

from __future__ import annotations

from ms_compat._ops.loss import cross_entropy, mse_loss

__all__ = ["cross_entropy", "mse_loss"]
