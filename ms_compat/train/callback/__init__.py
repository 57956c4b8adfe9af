"""What `Model` calls before and after each run, epoch and step."""

from ms_compat.train.callback._callback import *
from ms_compat.train.callback._callback import CallbackManager as _CallbackManager  # noqa: F401
from ms_compat.train.callback._callback import InternalCallbackParam as _InternalCallbackParam  # noqa: F401
from ms_compat.train.callback._callback import _set_cur_net as _set_cur_net
from ms_compat.train.callback._checkpoint import *
from ms_compat.train.callback._monitors import *
from ms_compat.train.callback._schedules import *
from ms_compat.train.callback._summary_collector import *
