"""`mindspore.dataset.core.datatypes`."""

from ms_compat._core import checks, dtypes
from ms_compat._core.errors import api

__all__ = ["mstype_to_detype"]


@api
def mstype_to_detype(type_: dtypes.Type) -> str:
    """The name that the data engine has for a type."""
    return str(checks.instance("type_", type_, dtypes.Type)).lower()
