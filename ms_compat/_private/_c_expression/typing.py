"""`mindspore._c_expression.typing`: the classes of the data types."""

from ms_compat._core.dtypes import BFloat, Bool, Complex, Float, Int, Number, TensorType, Type, UInt

__all__ = ["BFloat", "Bool", "Complex", "Float", "Int", "Number", "TensorType", "Type", "UInt"]
