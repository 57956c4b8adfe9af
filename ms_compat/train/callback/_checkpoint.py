"""Callbacks that save checkpoints."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ms_compat._core import checks, declare
from ms_compat._core.errors import api, summarize
from ms_compat.common.tensor import Tensor
from ms_compat.nn import Cell
from ms_compat.train.callback._callback import Callback, RunContext
from ms_compat.train.callback._manager import CheckpointManager, remove
from ms_compat.train.callback._monitors import step_in_epoch
from ms_compat.train.serialization import load_checkpoint, save_checkpoint

__all__ = ["BackupAndRestore", "CheckpointConfig", "ModelCheckpoint"]

_COUNTERS = ("epoch_num", "step_num")


@declare.no_effect("async_save", "The file is always written before the call returns")
@declare.no_effect("enc_mode", "It matters only with a key, and keys are refused")
class CheckpointConfig:
    """When to save, and what to keep. Steps take precedence over seconds, and a count over minutes."""

    @api
    def __init__(
        self,
        save_checkpoint_steps: int | None = 1,
        save_checkpoint_seconds: int | None = 0,
        keep_checkpoint_max: int | None = 5,
        keep_checkpoint_per_n_minutes: int | None = 0,
        integrated_save: bool = True,
        async_save: bool | str = False,
        saved_network: Cell | None = None,
        append_info: list[Any] | None = None,
        enc_key: bytes | None = None,
        enc_mode: str = "AES-GCM",
        exception_save: bool = False,
        crc_check: bool = False,
        remove_redundancy: bool = False,
        format: str = "ckpt",
    ) -> None:
        policy = {
            "save_checkpoint_steps": save_checkpoint_steps,
            "save_checkpoint_seconds": save_checkpoint_seconds,
            "keep_checkpoint_max": keep_checkpoint_max,
            "keep_checkpoint_per_n_minutes": keep_checkpoint_per_n_minutes,
        }
        if not sum(checks.integer(name, value, at_least=0) for name, value in policy.items() if value is not None):
            raise ValueError(f"one of {list(policy)} must be above 0.")
        self.save_checkpoint_steps = save_checkpoint_steps
        self.save_checkpoint_seconds = None if save_checkpoint_steps else save_checkpoint_seconds
        self.keep_checkpoint_max = keep_checkpoint_max if keep_checkpoint_max or keep_checkpoint_per_n_minutes else 1
        self.keep_checkpoint_per_n_minutes = None if keep_checkpoint_max else keep_checkpoint_per_n_minutes
        self.integrated_save = checks.flag("integrated_save", integrated_save)
        self.async_save = checks.instance("async_save", async_save, bool, str)
        self.saved_network = checks.instance("saved_network", saved_network, Cell, type(None))
        self.append_dict = (
            _appended([] if append_info is None else checks.instance("append_info", append_info, list)) or None
        )
        checks.unsupported("enc_key", checks.instance("enc_key", enc_key, bytes, type(None)))
        checks.unsupported("remove_redundancy", remove_redundancy, False)
        self.remove_redundancy = remove_redundancy
        self.enc_key, self.enc_mode = enc_key, checks.instance("enc_mode", enc_mode, str)
        self.exception_save = checks.flag("exception_save", exception_save)
        self.crc_check = checks.flag("crc_check", crc_check)
        self.format = checks.one_of("format", format, ("ckpt", "safetensors"))

    def get_checkpoint_policy(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name.startswith(("save", "keep"))}


def _appended(info: list[Any]) -> dict[str, Any]:
    """The counters that `info` names, at 0, and then its dict of values."""
    values: dict[str, Any] = {name: 0 for name in _COUNTERS if name in info}
    for item in info:
        if isinstance(checks.instance("append_info", item, str, dict), str):
            checks.one_of("append_info", item, _COUNTERS)
        else:
            values.update({key: checks.instance(key, x, int, float, bool, str, Tensor) for key, x in item.items()})
    return values


def _folder(directory: str | os.PathLike[str]) -> Path:
    folder = Path(directory).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class ModelCheckpoint(Callback):
    """Save as `prefix-epoch_step.ckpt`, and once more at the end. An old file goes only once the new one is whole.

    If the folder holds an earlier run's files, the prefix gets `_1`, `_2` and so on. `prefix` and `directory` may be
    functions of `cb_params`, and such a prefix is the whole name.
    """

    __saves_on_exception = False
    __cb_params: Any = None
    __series: tuple[str, str] | None = None
    __count = 0
    """At most this many files have the folder and the prefix in `__series`."""

    @api
    def __init__(
        self,
        prefix: str | Callable[[Any], str] = "CKP",
        directory: str | os.PathLike[str] | Callable[[Any], str] | None = None,
        config: CheckpointConfig | None = None,
    ) -> None:
        self._config = checks.instance("config", config, CheckpointConfig, type(None)) or CheckpointConfig()
        self.__given_prefix, self.__given_directory = prefix, directory
        self._directory = str(_folder("." if directory is None or callable(directory) else directory))
        self._prefix = "" if callable(prefix) else _checked(prefix)
        if not (callable(prefix) or callable(directory)):
            self._prefix = self.__unused(self._prefix, r"\d+_\d+\.(ckpt|safetensors)")
        self._append_dict = dict(self._config.append_dict or {})
        self._last_triggered_step, self._last_time = 0, time.time()
        self._latest_ckpt_file_name = ""
        self.__saves_on_exception = self._config.exception_save
        # For a subclass with a `_save_ckpt` of its own.
        self._manager = CheckpointManager(self._config.format)
        self._append_epoch_num, self._append_step_num = (self._append_dict.get(name, 0) for name in _COUNTERS)
        self._last_time_for_keep = self._last_time
        self._need_flush_from_cache = False

    @property
    def latest_ckpt_file_name(self) -> str:
        return self._latest_ckpt_file_name

    def step_end(self, run_context: RunContext) -> None:
        self._save_ckpt(run_context.original_args())

    def end(self, run_context: RunContext) -> None:
        self._save_ckpt(run_context.original_args(), force_to_save=True)

    def on_train_begin(self, run_context: RunContext) -> None:
        self.__cb_params = run_context.original_args()
        super().on_train_begin(run_context)

    def __exit__(self, *err: Any) -> None:
        cb_params, self.__cb_params = self.__cb_params, None
        if err[0] is not None and self.__saves_on_exception and cb_params is not None:
            given = self._prefix if callable(self.__given_prefix) else self.__given_prefix
            step = step_in_epoch(cb_params) if cb_params.cur_step_num else 0
            prefix = self.__unused(given, r"\d+_\d+_breakpoint\.ckpt")
            self.__write(f"{prefix}-{cb_params.get('cur_epoch_num', 0)}_{step}_breakpoint", cb_params)

    def __unused(self, prefix: str, tail: str) -> str:
        runs = (re.fullmatch(rf"{re.escape(prefix)}(?:_(\d+))?-{tail}", name) for name in os.listdir(self._directory))
        latest = max((int(run[1] or 0) for run in runs if run), default=None)
        return prefix if latest is None else f"{prefix}_{latest + 1}"

    def _check_save_ckpt(self, cb_params: Any, force_to_save: bool) -> bool:
        steps, seconds = self._config.save_checkpoint_steps, self._config.save_checkpoint_seconds or 0
        taken, waited = cb_params.cur_step_num - self._last_triggered_step, time.time() - self._last_time
        is_due = bool(steps or seconds) and (force_to_save or (taken >= steps if steps else waited > seconds))
        if is_due:
            self._last_time = time.time()
        return is_due

    def _save_ckpt(self, cb_params: Any, force_to_save: bool = False) -> None:
        if cb_params.cur_step_num == self._last_triggered_step or not self._check_save_ckpt(cb_params, force_to_save):
            return
        if callable(self.__given_directory):
            self._directory = str(_folder(self.__given_directory(cb_params)))
        if callable(self.__given_prefix):
            name = self._prefix = _checked(self.__given_prefix(cb_params))
        else:
            name = f"{self._prefix}-{cb_params.cur_epoch_num}_{step_in_epoch(cb_params)}"
        self.__write(name, cb_params)
        self._last_triggered_step, self._last_time = cb_params.cur_step_num, time.time()
        if not callable(self.__given_prefix):
            self.__remove_old_files()

    def __write(self, name: str, cb_params: Any) -> None:
        config, path = self._config, os.path.join(self._directory, f"{name}.{self._config.format}")
        progress = {"epoch_num": cb_params.get("cur_epoch_num", 0), "step_num": cb_params.cur_step_num}
        appended = {
            key: value + progress[key] if key in progress else value for key, value in self._append_dict.items()
        }
        network = cb_params.train_network if config.saved_network is None else config.saved_network
        save_checkpoint(
            network,
            path,
            config.integrated_save,
            append_dict=appended,
            crc_check=config.crc_check,
            format=config.format,
        )
        self._latest_ckpt_file_name = path

    def __remove_old_files(self) -> None:
        """The folder is listed only if a file may have to go, so keeping them all costs nothing."""
        self.__count += 1
        if self.__series == (self._directory, self._prefix) and self.__count <= (self._config.keep_checkpoint_max or 0):
            return
        pattern = re.compile(rf"{re.escape(self._prefix)}-(\d+)_(\d+)\.{self._config.format}")
        older = sorted(
            (path.stat().st_mtime, int(match[1]), int(match[2]), path)
            for path in Path(self._directory).iterdir()
            if (match := pattern.fullmatch(path.name)) and str(path) != self._latest_ckpt_file_name
        )
        if kept := self._config.keep_checkpoint_max:
            surplus = older[: max(len(older) + 1 - kept, 0)]
        else:  # of those within the period, the first stays
            since = time.time() - 60 * (self._config.keep_checkpoint_per_n_minutes or 0)
            surplus = [entry for entry in older if entry[0] > since][1:]
        for *_, path in surplus:
            remove(path)
        self.__series, self.__count = (self._directory, self._prefix), len(older) + 1 - len(surplus)


def _checked(prefix: str) -> str:
    if not isinstance(prefix, str) or "/" in prefix or os.sep in prefix:
        raise ValueError(f"'prefix' must be a str with no '/', but got {summarize(prefix)}.")
    return prefix


class BackupAndRestore(Callback):
    """Keep `backup.ckpt` up to date every `save_freq` epochs, and begin from it if an earlier run left one."""

    @api
    def __init__(
        self, backup_dir: str | os.PathLike[str], save_freq: int | str = "epoch", delete_checkpoint: bool = True
    ) -> None:
        self.backup_file = str(_folder(backup_dir) / "backup.ckpt")
        self.save_freq = 1 if save_freq == "epoch" else checks.integer("save_freq", save_freq, at_least=1)
        self.delete_checkpoint = checks.flag("delete_checkpoint", delete_checkpoint)

    def on_train_begin(self, run_context: RunContext) -> None:
        if os.path.exists(self.backup_file):
            load_checkpoint(self.backup_file, run_context.original_args().train_network)

    def on_train_epoch_end(self, run_context: RunContext) -> None:
        cb_params = run_context.original_args()
        if not cb_params.cur_epoch_num % self.save_freq:
            save_checkpoint(cb_params.train_network, self.backup_file)

    def on_train_end(self, run_context: RunContext) -> None:
        if self.delete_checkpoint:
            remove(Path(self.backup_file))
