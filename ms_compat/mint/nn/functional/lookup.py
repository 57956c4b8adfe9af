"""Embedding."""

from ms_compat._ops.lookup import embedding

__all__ = ["embedding"]
