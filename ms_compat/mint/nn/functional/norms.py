"""The `mint` function that rescales vectors."""

from ms_compat._ops.norms import normalize

__all__ = ["normalize"]
