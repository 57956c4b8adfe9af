"""The methods of Tensor, gathered from a mixin per topic."""

from ms_compat.common.tensor._conversion import ConversionMethods
from ms_compat.common.tensor._creation import CreationMethods
from ms_compat.common.tensor._description import Description
from ms_compat.common.tensor._elementwise.arithmetic import ArithmeticMethods
from ms_compat.common.tensor._elementwise.comparison import ComparisonMethods
from ms_compat.common.tensor._elementwise.in_place import InPlaceMethods
from ms_compat.common.tensor._elementwise.unary import UnaryMethods
from ms_compat.common.tensor._gradients import GradientMethods
from ms_compat.common.tensor._indexing.indexing import IndexingMethods
from ms_compat.common.tensor._indexing.scattering import ScatteringMethods
from ms_compat.common.tensor._linalg.diagonals import DiagonalsMethods
from ms_compat.common.tensor._linalg.linalg import LinalgMethods
from ms_compat.common.tensor._nn import PatchesMethods
from ms_compat.common.tensor._random import RandomMethods
from ms_compat.common.tensor._reduction import ReductionMethods
from ms_compat.common.tensor._shape import ShapingMethods
from ms_compat.common.tensor._sorting import SortingMethods
from ms_compat.common.tensor._sparse import SparseMethods
from ms_compat.common.tensor._storage import StorageMethods


class Methods(
    ArithmeticMethods,
    ComparisonMethods,
    ConversionMethods,
    CreationMethods,
    Description,
    DiagonalsMethods,
    GradientMethods,
    InPlaceMethods,
    IndexingMethods,
    LinalgMethods,
    PatchesMethods,
    RandomMethods,
    ReductionMethods,
    ScatteringMethods,
    ShapingMethods,
    SortingMethods,
    SparseMethods,
    StorageMethods,
    UnaryMethods,
):
    __slots__ = ()
