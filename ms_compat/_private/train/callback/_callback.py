"""`mindspore.train.callback._callback`."""

from ms_compat.train.callback import _set_cur_net as set_cur_net

__all__ = ["set_cur_net"]
