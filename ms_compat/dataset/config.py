"""Settings that all pipelines share. An iterator reads them when it is made."""

from __future__ import annotations

import enum
import json
import os
import random
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ms_compat._core import checks, rng
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments, _random


class ErrorSamplesMode(enum.IntEnum):
    """What `map` does with a row on which an operation fails."""

    RETURN = 0
    REPLACE = 1
    SKIP = 2


_NO_SEED = 5489
_DEFAULTS: dict[str, Any] = {
    "seed": _NO_SEED,
    "num_parallel_workers": None,
    "prefetch_size": 16,
    "enable_shared_mem": True,
    "debug_mode": False,
    "error_samples_mode": ErrorSamplesMode.RETURN,
    "multiprocessing_start_method": "fork",
    "auto_num_workers": False,
    "auto_offload": False,
    "autotune_interval": 0,
    "callback_timeout": 60,
    "dynamic_shape": False,
    "enable_autotune": False,
    "enable_watchdog": True,
    "fast_recovery": True,
    "iterator_mode": {"do_copy": False, "parallel_convert": False},
    "monitor_sampling_interval": 1000,
    "multiprocessing_timeout_interval": 300,
    "numa_enable": False,
    "sending_batches": 0,
}
_values = dict(_DEFAULTS)


def _getter(name: str) -> Callable[[], Any]:
    return lambda: _values[name]


get_seed = _getter("seed")
get_prefetch_size = _getter("prefetch_size")
get_enable_shared_mem = _getter("enable_shared_mem")
get_debug_mode = _getter("debug_mode")
get_error_samples_mode = _getter("error_samples_mode")
get_multiprocessing_start_method = _getter("multiprocessing_start_method")
get_auto_num_workers = _getter("auto_num_workers")
get_auto_offload = _getter("auto_offload")
get_autotune_interval = _getter("autotune_interval")
get_callback_timeout = _getter("callback_timeout")
get_dynamic_shape = _getter("dynamic_shape")
get_enable_autotune = _getter("enable_autotune")
get_enable_watchdog = _getter("enable_watchdog")
get_fast_recovery = _getter("fast_recovery")
get_iterator_mode = _getter("iterator_mode")
get_monitor_sampling_interval = _getter("monitor_sampling_interval")
get_multiprocessing_timeout_interval = _getter("multiprocessing_timeout_interval")
get_numa_enable = _getter("numa_enable")


@api
def set_seed(seed: int) -> None:
    """Seed the shuffles and the random transforms and, as MindSpore does, `random` and `numpy.random`."""
    _values["seed"] = seed = _arguments.bounded("seed", seed, 0, 2**32 - 1)
    random.seed(seed)
    np.random.seed(seed)
    _random.restart(seed)


def _is_seeded() -> bool:
    return get_seed() != _NO_SEED


def _seed_or_entropy() -> int:
    return get_seed() if _is_seeded() else secrets.randbits(32)


@api
def set_num_parallel_workers(num: int) -> None:
    """The workers of an operation that names no number of its own."""
    _values["num_parallel_workers"] = _arguments.bounded("num", num, 1)


def get_num_parallel_workers() -> int:
    return _values["num_parallel_workers"] or min(8, os.cpu_count() or 1)


@api
def set_prefetch_size(size: int) -> None:
    """At most so many batches wait for the program, but never fewer than one or more than two for each worker."""
    _values["prefetch_size"] = _arguments.bounded("size", size, 1)


@api
def set_enable_shared_mem(enable: bool) -> None:
    """Whether large arrays come from workers through shared memory, rather than a pipe."""
    _values["enable_shared_mem"] = checks.flag("enable", enable)


@api
def set_debug_mode(debug_mode_flag: bool, debug_hook_list: list[Any] | None = None) -> None:
    """Run pipelines in this process alone, and seed them with 1 if there is no seed."""
    checks.unsupported("debug_hook_list", _arguments.optional("debug_hook_list", debug_hook_list, list) or None)
    _values["debug_mode"] = checks.flag("debug_mode_flag", debug_mode_flag)
    if debug_mode_flag and not _is_seeded():
        set_seed(1)


@api
def set_error_samples_mode(error_samples_mode: ErrorSamplesMode) -> None:
    _values["error_samples_mode"] = checks.instance("error_samples_mode", error_samples_mode, ErrorSamplesMode)


@api
def load(file: str) -> None:
    """Take the settings from a JSON file."""
    found = json.loads(Path(file).read_bytes())
    setters = {"seed": set_seed, "numParallelWorkers": set_num_parallel_workers, "opConnectorSize": set_prefetch_size}
    for key, setter in {**setters, "monitorSamplingInterval": set_monitor_sampling_interval}.items():
        if key in found:
            setter(found[key])


# These tune MindSpore's engine. They are checked and kept, and have no effect.


@api
def set_auto_num_workers(enable: bool) -> None:
    _values["auto_num_workers"] = checks.flag("enable", enable)


@api
def set_auto_offload(offload: bool) -> None:
    _values["auto_offload"] = checks.flag("offload", offload)


@api
def set_dynamic_shape(is_dynamic: bool) -> None:
    _values["dynamic_shape"] = checks.flag("is_dynamic", is_dynamic)


@api
def set_enable_watchdog(enable: bool) -> None:
    _values["enable_watchdog"] = checks.flag("enable", enable)


@api
def set_fast_recovery(fast_recovery: bool) -> None:
    _values["fast_recovery"] = checks.flag("fast_recovery", fast_recovery)


@api
def set_numa_enable(numa_enable: bool) -> None:
    _values["numa_enable"] = checks.flag("numa_enable", numa_enable)


@api
def set_autotune_interval(interval: int) -> None:
    _values["autotune_interval"] = _arguments.bounded("interval", interval, 0)


@api
def set_callback_timeout(timeout: int) -> None:
    _values["callback_timeout"] = _arguments.bounded("timeout", timeout, 1)


@api
def set_monitor_sampling_interval(interval: int) -> None:
    _values["monitor_sampling_interval"] = _arguments.bounded("interval", interval, 1)


@api
def set_multiprocessing_timeout_interval(interval: int) -> None:
    _values["multiprocessing_timeout_interval"] = _arguments.bounded("interval", interval, 1)


@api
def set_sending_batches(batch_num: int) -> None:
    _values["sending_batches"] = _arguments.bounded("batch_num", batch_num, 0)


@api
def set_enable_autotune(enable: bool, filepath_prefix: str | None = None) -> None:
    _arguments.optional("filepath_prefix", filepath_prefix, str)
    _values["enable_autotune"] = checks.flag("enable", enable)


@api
def set_iterator_mode(do_copy: bool = False, parallel_convert: bool = False) -> None:
    mode = {"do_copy": do_copy, "parallel_convert": parallel_convert}
    _values["iterator_mode"] = {name: checks.flag(name, value) for name, value in mode.items()}


@api
def set_multiprocessing_start_method(start_method: str = "fork") -> None:
    _values["multiprocessing_start_method"] = _arguments.choice("start_method", start_method, "fork spawn")


def _follow_global_seed(seed: int) -> None:
    _values["seed"] = seed
    _random.restart(seed)


rng.followers.append(set_seed)
if (_earlier := rng.get_seed()) is not None:  # this package loads on first use
    _follow_global_seed(_earlier)
