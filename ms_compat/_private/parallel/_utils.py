"""`mindspore.parallel._utils`."""

from ms_compat.context import ParallelMode, get_auto_parallel_context

__all__ = ["_is_in_auto_parallel_mode"]


def _is_in_auto_parallel_mode() -> bool:
    return get_auto_parallel_context("parallel_mode") in (ParallelMode.SEMI_AUTO_PARALLEL, ParallelMode.AUTO_PARALLEL)
