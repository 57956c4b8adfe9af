"""The `mint` products of vectors and matrices."""

from __future__ import annotations

from ms_compat._ops.linalg import bmm, matmul, mm

__all__ = ["bmm", "matmul", "mm"]
