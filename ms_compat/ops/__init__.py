"""`mindspore.ops`: the operators, as functions and as Primitive classes."""

import typing as _typing

from ms_compat.autodiff import GradOperation as GradOperation
from ms_compat.autodiff import add_flags as add_flags
from ms_compat.autodiff import constexpr as constexpr
from ms_compat.autodiff import core as core
from ms_compat.autodiff import custom_vjp as custom_vjp
from ms_compat.autodiff import derivative as derivative
from ms_compat.autodiff import get_grad as get_grad
from ms_compat.autodiff import grad as grad
from ms_compat.autodiff import jacfwd as jacfwd
from ms_compat.autodiff import jacrev as jacrev
from ms_compat.autodiff import jet as jet
from ms_compat.autodiff import jvp as jvp
from ms_compat.autodiff import linearize as linearize
from ms_compat.autodiff import value_and_grad as value_and_grad
from ms_compat.autodiff import vmap as vmap
from ms_compat.common.tensor import Tensor as Tensor
from ms_compat.ops._registries import get_vm_impl_fn as get_vm_impl_fn
from ms_compat.ops._registries import vm_impl_registry as vm_impl_registry
from ms_compat.ops.composite import HyperMap as HyperMap
from ms_compat.ops.composite import Map as Map
from ms_compat.ops.composite import MultitypeFuncGraph as MultitypeFuncGraph
from ms_compat.ops.function import *
from ms_compat.ops.op_info_register import *
from ms_compat.ops.primitive import prim_arg_register as prim_arg_register
from ms_compat.ops.primitives import *

if _typing.TYPE_CHECKING:  # `_imports` serves these
    from ms_compat import ops as _ops
    from ms_compat.ops import communication as communication
    from ms_compat.ops import primitives as _primitives

    functional = _ops
    operations = _primitives
