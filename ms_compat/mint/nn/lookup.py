"""Embedding."""

from ms_compat.nn.layer.embedding import EmbeddingExt as Embedding

__all__ = ["Embedding"]
