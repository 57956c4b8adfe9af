"""`mindspore.ops.auto_generate`: `mint`'s operators as classes. It also answers for all that is in `ops`.

`AddExt` is a class, `add_ext_op` an instance of it, and `add_ext` its function.
"""

from ms_compat import ops as _ops
from ms_compat._core import left_out as _left_out
from ms_compat.mint.auto_generate import (
    _arrays,
    _declaring,
    _elementwise,
    _functions,
    _language,
    _math,
    _nn,
    _optim,
    _random,
)
from ms_compat.ops._left_out import primitive as _refusing
from ms_compat.ops.primitive import Primitive

_TABLE = _arrays.TABLE | _elementwise.TABLE | _language.TABLE | _math.TABLE | _nn.TABLE | _optim.TABLE | _random.TABLE

CLASSES: dict[str, type[Primitive]] = {
    **{name: getattr(_ops, name) for name in _functions.OLDER_CLASSES.split()},
    **{name: _declaring.primitive(name, row) for name, row in _TABLE.items()},
}
"""Each class that has an instance or a row here, by its name."""

globals().update(
    {name: value for name, value in vars(_ops).items() if name[0] != "_" and callable(value)}
    | CLASSES
    | {
        _declaring.instance_name(name): kind()
        for name, kind in CLASSES.items()
        if not isinstance(_TABLE.get(name), _declaring.Configured)
    }
    | {function: _declaring.body_of(_TABLE[name]) for function, name in _functions.FUNCTIONS.items()}
    | _language.FUNCTIONS
    | {name: _refusing(name) for name in _language.LEFT_OUT.split()}
    | {name: _left_out.function(name, _left_out.ASCEND) for name in ("inner_comm_irecv_op", "inner_comm_isend_op")}
)
