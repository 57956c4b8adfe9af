"""`mindspore.train._utils`."""

from ms_compat._checkparam import check_value_type

__all__ = ["check_value_type"]
