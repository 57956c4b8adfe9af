# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.common.dtype import Bool as Bool
from ms_compat.common.dtype import Float as Float
from ms_compat.common.dtype import all_types as all_types
from ms_compat.common.dtype import bool as bool
from ms_compat.common.dtype import complex_type as complex_type
from ms_compat.common.dtype import float as float
from ms_compat.common.dtype import float_type as float_type
from ms_compat.common.dtype import function as function
from ms_compat.common.dtype import int as int
from ms_compat.common.dtype import int_type as int_type
from ms_compat.common.dtype import issubclass_ as issubclass_
from ms_compat.common.dtype import number_type as number_type
from ms_compat.common.dtype import signed_type as signed_type
from ms_compat.common.dtype import tensor as tensor
from ms_compat.common.dtype import type_size_in_bytes as type_size_in_bytes
from ms_compat.common.dtype import uint_type as uint_type
from ms_compat.common.dtype import *
