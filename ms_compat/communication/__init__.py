"""`mindspore.communication`: groups of processes, on `torch.distributed`."""

import typing as _typing

from ms_compat.communication.management import *

if _typing.TYPE_CHECKING:  # `_imports` serves these
    from ms_compat.communication import comm_func as comm_func
