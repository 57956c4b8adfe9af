"""Unmodified MindSpore code, running on PyTorch.

Use it as `import ms_compat as ms`, or call `install()` to make `import mindspore` give this package.
"""

import os as _os
from typing import TYPE_CHECKING

from ms_compat import _imports
from ms_compat import amp as amp
from ms_compat import common as common
from ms_compat import communication as communication
from ms_compat import context as context
from ms_compat import log as log
from ms_compat import nn as nn
from ms_compat import ops as ops
from ms_compat import parallel as parallel
from ms_compat import profiler as profiler
from ms_compat import runtime as runtime
from ms_compat import train as train
from ms_compat._core import release as _release
from ms_compat._core.base import from_torch as from_torch
from ms_compat._core.base import to_torch as to_torch
from ms_compat._core.state import set_compile as set_compile
from ms_compat._imports import install as install
from ms_compat._imports import load_ipython_extension as load_ipython_extension
from ms_compat._project import set_api as set_api
from ms_compat.autodiff import JitConfig as JitConfig
from ms_compat.autodiff import _no_grad as _no_grad
from ms_compat.autodiff import constexpr as constexpr
from ms_compat.autodiff import enable_dynamic as enable_dynamic
from ms_compat.autodiff import get_grad as get_grad
from ms_compat.autodiff import grad as grad
from ms_compat.autodiff import jacfwd as jacfwd
from ms_compat.autodiff import jacrev as jacrev
from ms_compat.autodiff import jit as jit
from ms_compat.autodiff import jit_class as jit_class
from ms_compat.autodiff import jvp as jvp
from ms_compat.autodiff import lazy_inline as lazy_inline
from ms_compat.autodiff import ms_class as ms_class
from ms_compat.autodiff import ms_function as ms_function
from ms_compat.autodiff import no_inline as no_inline
from ms_compat.autodiff import recompute as recompute
from ms_compat.autodiff import register_saved_tensors_hooks as register_saved_tensors_hooks
from ms_compat.autodiff import saved_tensors_hooks as saved_tensors_hooks
from ms_compat.autodiff import value_and_grad as value_and_grad
from ms_compat.autodiff import vjp as vjp
from ms_compat.autodiff import vmap as vmap
from ms_compat.common import COOTensor as COOTensor
from ms_compat.common import CSRTensor as CSRTensor
from ms_compat.common import Parameter as Parameter
from ms_compat.common import ParameterTuple as ParameterTuple
from ms_compat.common import RowTensor as RowTensor
from ms_compat.common import SparseTensor as SparseTensor
from ms_compat.common import Tensor as Tensor
from ms_compat.common import dtype as dtype
from ms_compat.common import get_seed as get_seed
from ms_compat.common import mutable as mutable
from ms_compat.common import set_seed as set_seed
from ms_compat.common.device import DeviceCtx as DeviceCtx
from ms_compat.common.dtype import *
from ms_compat.common.dtype import issubclass_ as issubclass_
from ms_compat.common.generator import *
from ms_compat.common.symbol import Symbol as Symbol
from ms_compat.common.tensor import tensor as tensor
from ms_compat.common.tensor._storage import frombuffer as frombuffer
from ms_compat.context import COMPATIBLE as COMPATIBLE
from ms_compat.context import GRAPH_MODE as GRAPH_MODE
from ms_compat.context import LAX as LAX
from ms_compat.context import PYNATIVE_MODE as PYNATIVE_MODE
from ms_compat.context import STRICT as STRICT
from ms_compat.context import ParallelMode as ParallelMode
from ms_compat.context import get_auto_parallel_context as get_auto_parallel_context
from ms_compat.context import get_context as get_context
from ms_compat.context import get_offload_context as get_offload_context
from ms_compat.context import get_ps_context as get_ps_context
from ms_compat.context import reset_auto_parallel_context as reset_auto_parallel_context
from ms_compat.context import reset_ps_context as reset_ps_context
from ms_compat.context import set_auto_parallel_context as set_auto_parallel_context
from ms_compat.context import set_context as set_context
from ms_compat.context import set_device as set_device
from ms_compat.context import set_offload_context as set_offload_context
from ms_compat.context import set_ps_context as set_ps_context
from ms_compat.log import get_level as get_level
from ms_compat.log import get_log_config as get_log_config
from ms_compat.nn._adapter import as_module as as_module
from ms_compat.ops import is_tensor as is_tensor
from ms_compat.parallel import get_algo_parameters as get_algo_parameters
from ms_compat.parallel import reset_algo_parameters as reset_algo_parameters
from ms_compat.parallel import set_algo_parameters as set_algo_parameters
from ms_compat.profiler import Profiler as Profiler
from ms_compat.runtime import dispatch_threads_num as dispatch_threads_num
from ms_compat.runtime import empty_cache as empty_cache
from ms_compat.runtime import get_current_device as get_current_device
from ms_compat.runtime import launch_blocking as launch_blocking
from ms_compat.runtime import max_memory_allocated as max_memory_allocated
from ms_compat.runtime import max_memory_reserved as max_memory_reserved
from ms_compat.runtime import memory_allocated as memory_allocated
from ms_compat.runtime import memory_reserved as memory_reserved
from ms_compat.runtime import set_cpu_affinity as set_cpu_affinity
from ms_compat.runtime import set_deterministic as set_deterministic
from ms_compat.runtime import set_kernel_launch_capture as set_kernel_launch_capture
from ms_compat.runtime import set_kernel_launch_group as set_kernel_launch_group
from ms_compat.runtime import set_memory as set_memory
from ms_compat.runtime import set_recursion_limit as set_recursion_limit
from ms_compat.runtime import synchronize as synchronize
from ms_compat.train import *
from ms_compat.train.summary._automatic import Collector as _Collector
from ms_compat.utils import from_dlpack as from_dlpack
from ms_compat.utils import to_dlpack as to_dlpack

from_numpy = Tensor.from_numpy

if TYPE_CHECKING:
    from ms_compat import boost as boost
    from ms_compat import dataset as dataset
    from ms_compat import device_context as device_context
    from ms_compat import experimental as experimental
    from ms_compat import mindrecord as mindrecord
    from ms_compat import mint as mint
    from ms_compat import multiprocessing as multiprocessing
    from ms_compat import numpy as numpy
    from ms_compat import porting as porting
    from ms_compat import prim as prim
    from ms_compat import rewrite as rewrite
    from ms_compat import scipy as scipy
    from ms_compat import version as version

    hal = runtime
    __version__: str
else:

    def __getattr__(name: str) -> object:
        if name == "__version__":  # that of the MindSpore release in force
            return _release.version()
        if name in ("bool", "int", "float"):  # not globals, so that `from mindspore import *` leaves Python's alone
            return getattr(dtype, name)
        return _imports.load_or_refuse(name)


_imports.set_up()
if _os.environ.get("MS_COMPAT_LOGDIR"):
    _Collector(_os.environ["MS_COMPAT_LOGDIR"])
