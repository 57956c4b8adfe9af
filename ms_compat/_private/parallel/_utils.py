"""`mindspore.parallel._utils`."""

from ms_compat.context import ParallelMode, get_auto_parallel_context

__all__ = ["_device_number_check", "_is_in_auto_parallel_mode"]


def _device_number_check(parallel_mode: str, device_number: int) -> None:
    if parallel_mode == ParallelMode.STAND_ALONE and device_number != 1:
        raise ValueError(f"'device_num' must be 1 when 'parallel_mode' is 'stand_alone', but got {device_number}.")


def _is_in_auto_parallel_mode() -> bool:
    return get_auto_parallel_context("parallel_mode") in (ParallelMode.SEMI_AUTO_PARALLEL, ParallelMode.AUTO_PARALLEL)
