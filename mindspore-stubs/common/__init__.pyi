# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import api as api
from . import device as device
from . import dtype as dtype
from . import generator as generator
from . import initializer as initializer
from . import jit_config as jit_config
from . import np_dtype as np_dtype
from . import parameter as parameter
from . import seed as seed
from . import sparse_tensor as sparse_tensor
from . import symbol as symbol
from . import tensor as tensor
from ms_compat.autodiff import JitConfig as JitConfig
from ms_compat.autodiff import jit as jit
from ms_compat.autodiff import lazy_inline as lazy_inline
from ms_compat.autodiff import no_inline as no_inline
from ms_compat.autodiff import recompute as recompute
from ms_compat.common import *
from ms_compat._private.common import *
