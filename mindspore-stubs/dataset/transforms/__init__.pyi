# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from typing import Any, overload
from . import c_transforms as c_transforms
from . import py_transforms as py_transforms
from . import py_transforms_util as py_transforms_util
from . import transforms as transforms
from . import validators as validators
from . import vision as vision
@overload
def not_random(func: Any) -> Any: 'Declare that `func` draws no random numbers.'
@overload
def not_random(func: Any = ..., *, function: Any = ...) -> Any: ...
from ms_compat.dataset.transforms import *
