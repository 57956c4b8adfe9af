"""The shared GradOperations of the oldest releases."""

from typing import Any

from ms_compat._core import release
from ms_compat.autodiff import GradOperation


class _ReadyMade(GradOperation):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        release.note_removed("ops.composite.grad")
        return super().__call__(*args, **kwargs)


grad = _ReadyMade()
grad_all = _ReadyMade(get_all=True)
grad_by_list = _ReadyMade(get_by_list=True)
grad_with_sens = _ReadyMade(sens_param=True)
grad_all_with_sens = _ReadyMade(get_all=True, sens_param=True)
grad_by_list_with_sens = _ReadyMade(get_by_list=True, sens_param=True)
