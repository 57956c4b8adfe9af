"""`mindspore.ops.operations.manually_defined.ops_def`: the operators that MindSpore does not generate.

MindNLP puts a rule for folding constants here, which nothing here needs.
"""

from ms_compat.ops.primitives import Cast, FlashAttentionScore, Ones, Rank, Shape, Tile, Zeros

__all__ = ["Cast", "FlashAttentionScore", "Ones", "Rank", "Shape", "Tile", "Zeros"]
