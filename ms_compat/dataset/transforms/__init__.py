"""Transforms of any column, and the ones that combine others."""

from ms_compat.dataset.transforms import c_transforms as c_transforms
from ms_compat.dataset.transforms import py_transforms as py_transforms
from ms_compat.dataset.transforms._arrays import Concatenate as Concatenate
from ms_compat.dataset.transforms._arrays import Duplicate as Duplicate
from ms_compat.dataset.transforms._arrays import Fill as Fill
from ms_compat.dataset.transforms._arrays import Mask as Mask
from ms_compat.dataset.transforms._arrays import OneHot as OneHot
from ms_compat.dataset.transforms._arrays import PadEnd as PadEnd
from ms_compat.dataset.transforms._arrays import Relational as Relational
from ms_compat.dataset.transforms._arrays import Slice as Slice
from ms_compat.dataset.transforms._arrays import TypeCast as TypeCast
from ms_compat.dataset.transforms._arrays import Unique as Unique
from ms_compat.dataset.transforms._base import Implementation as Implementation
from ms_compat.dataset.transforms._base import PyTensorOperation as PyTensorOperation
from ms_compat.dataset.transforms._base import TensorOperation as TensorOperation
from ms_compat.dataset.transforms._base import not_random as not_random
from ms_compat.dataset.transforms._compose import Compose as Compose
from ms_compat.dataset.transforms._compose import CompoundOperation as CompoundOperation
from ms_compat.dataset.transforms._compose import RandomApply as RandomApply
from ms_compat.dataset.transforms._compose import RandomChoice as RandomChoice
from ms_compat.dataset.transforms._compose import RandomOrder as RandomOrder
