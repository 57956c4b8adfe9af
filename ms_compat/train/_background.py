"""Checkpoints in the background."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ms_compat.nn.cell import Cell
from ms_compat.train.serialization import load_checkpoint


def async_ckpt_thread_status() -> bool:
    """Whether a save is under way. None ever is: `save_checkpoint` returns once the file is whole."""
    return False


def load_checkpoint_async(
    ckpt_file_name: str | os.PathLike[str],
    net: Cell | None = None,
    strict_load: bool = False,
    filter_prefix: str | Sequence[str] | None = None,
    dec_key: bytes | None = None,
    dec_mode: str = "AES-GCM",
    specify_prefix: str | Sequence[str] | None = None,
    choice_func: Callable[[str], bool] | None = None,
) -> Future[dict[str, Any]]:
    """`load_checkpoint` on a thread, in the format that the suffix names. `result()` waits for it."""
    format = "safetensors" if os.fspath(ckpt_file_name).endswith(".safetensors") else "ckpt"
    arguments = ckpt_file_name, net, strict_load, filter_prefix, dec_key, dec_mode, specify_prefix, choice_func
    executor = ThreadPoolExecutor(1)
    future = executor.submit(lambda: load_checkpoint(*arguments, format=format))
    executor.shutdown(wait=False)
    return future
