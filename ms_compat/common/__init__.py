"""Tensor, Parameter, their types and their initializers."""

from ms_compat._core.rng import get_seed as get_seed
from ms_compat._core.rng import set_seed as set_seed
from ms_compat.common import _forks as _forks
from ms_compat.common import dtype as dtype
from ms_compat.common import initializer as initializer
from ms_compat.common._mutable import mutable as mutable
from ms_compat.common.dtype import *
from ms_compat.common.generator import Generator as Generator
from ms_compat.common.generator import default_generator as default_generator
from ms_compat.common.parameter import Parameter as Parameter
from ms_compat.common.parameter import ParameterTuple as ParameterTuple
from ms_compat.common.sparse_tensor import COOTensor as COOTensor
from ms_compat.common.sparse_tensor import CSRTensor as CSRTensor
from ms_compat.common.sparse_tensor import RowTensor as RowTensor
from ms_compat.common.sparse_tensor import SparseTensor as SparseTensor
from ms_compat.common.tensor import Tensor as Tensor
