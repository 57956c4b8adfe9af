"""How each of ATen's operators is written in primitives. The slopes at kinks and ties are those of torch's autograd."""

from ms_compat.prim._lowering import activations, arithmetic, indexing, layers, reductions, shapes  # noqa: F401
from ms_compat.prim._lowering._table import has_rule as has_rule
from ms_compat.prim._lowering._table import lower as lower
