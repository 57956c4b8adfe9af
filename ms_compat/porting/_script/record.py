"""The reference's side: saving what a script does, for `_follow` to compare."""

from __future__ import annotations

import hashlib
import itertools
from pathlib import Path
from typing import Any

import numpy as np

from .._probe import array_of, tensors_in
from . import machine
from .patches import around
from .watch import Watcher, ms

_CALLS_KEPT = 16
"""Of each Cell or function in a step. An evaluation may come between two updates."""
_ROW_BYTES_KEPT = 4 << 30


def is_array(column: Any) -> bool:
    return isinstance(column, ms.Tensor) or (isinstance(column, np.ndarray) and not column.dtype.hasobject)


def described(value: Any) -> tuple[str, np.ndarray]:
    """The type and the values of a tensor or an array."""
    return str(value.dtype), value if isinstance(value, np.ndarray) else array_of(value)


class Recorder(Watcher):
    """Arrays go to files. The reply lists each as [type, file]."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.reply.update(rows={}, record=[_new_step()], loaded=[], refused=[])
        self._numbers = itertools.count()
        self._row_bytes = 0
        self._saved: dict[str, tuple[np.ndarray, list[str]]] = {}
        self._loaded: set[bytes] = set()
        self._last_outputs: list[tuple[str, np.ndarray]] = []

    def install(self) -> None:
        def load(original: Any, *args: Any, **kwargs: Any) -> Any:
            parameters = original(*args, **kwargs)
            self._loaded.update(_digest(array_of(tensor)) for tensor in tensors_in(parameters))
            return parameters

        super().install()
        around(ms, "load_checkpoint", load)
        machine.fall_back_to_cpu(self.reply["refused"])

    def on_row(self, place: str, columns: dict[str, Any]) -> dict[str, Any]:
        if self._row_bytes < _ROW_BYTES_KEPT:
            arrays = {name: described(column) for name, column in columns.items() if is_array(column)}
            self._row_bytes += sum(array.nbytes for _, array in arrays.values())
            self.reply["rows"][place] = {name: self._save(*item) for name, item in arrays.items()}
        return columns

    def on_set(self, call: str, values: dict[str, np.ndarray]) -> None:
        step = self.reply["record"][-1]
        for key, value in values.items():
            step["set"].setdefault(key, []).append([len(step["calls"]), self._save_parameter(key, value)])
            if self._loaded and _digest(value) in self._loaded:
                self.reply["loaded"].append(key)

    def on_call(self, call: str, side: str, tensors: Any) -> None:
        step, arrays = self.reply["record"][-1], [described(tensor) for tensor in tensors_in(tensors)]
        if side == "outputs":
            step["calls"].append(call)
            self._last_outputs = arrays
        if int(call.rpartition("#")[2]) <= _CALLS_KEPT:
            step[side][call] = [self._save(*item) for item in arrays]

    def on_step(self, call: str, values: dict[str, np.ndarray]) -> None:
        step = self.reply["record"][-1]
        if step["calls"][-1:] == [call] and call not in step["outputs"]:
            step["outputs"][call] = [self._save(*item) for item in self._last_outputs]
        step.update(last_call=call, values={key: self._save_parameter(key, value) for key, value in values.items()})
        step["trained"] = [self.key(parameter) for optimizer in self.optimizers for parameter in optimizer.parameters]
        self.reply["record"].append(_new_step())

    def _save_parameter(self, key: str, value: np.ndarray) -> list[str]:
        """One that has not changed keeps its file."""
        if key not in self._saved or self._saved[key][0] is not value:
            self._saved[key] = value, self._save(str(self.parameters[key].dtype), value)
        return self._saved[key][1]

    def _save(self, dtype: str, array: np.ndarray) -> list[str]:
        path = self.folder / f"{next(self._numbers)}.npy"
        np.save(path, array, allow_pickle=False)
        return [dtype, str(path)]


def _new_step() -> dict[str, Any]:
    return {"calls": [], "set": {}, "inputs": {}, "outputs": {}}


def _digest(array: np.ndarray) -> bytes:
    return hashlib.sha256(array.tobytes()).digest()
