"""Transforms of functions: gradients and `jit`."""

from ms_compat.autodiff._grad import grad as grad
from ms_compat.autodiff._grad import value_and_grad as value_and_grad
from ms_compat.autodiff._jit import JitConfig as JitConfig
from ms_compat.autodiff._jit import jit as jit
